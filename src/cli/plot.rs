//! `podsim plot`.

use std::path::PathBuf;

use super::flags::Flags;
use super::output::{
    Outcome, Verdict, failure, has_extension, picture_format, write_file, write_picture,
};
use super::source::{Inputs, Player, read, title};
use crate::input::{self, Input};
use crate::kernel::Time;
use crate::spec::Version;
use crate::trace::{Header, Timeline};
use crate::view::chart::Side;
use crate::view::page::{MOST_RECORDS, PageSide, page};
use crate::view::plot::plot;

#[derive(clap::Args)]
pub struct Args {
    /// The file to write, whose ending is its format: .svg, .png or .html
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Put this input on the same time axis
    #[arg(long, value_name = "INPUT")]
    vs: Vec<PathBuf>,
    /// Put the input with this --set on the same time axis
    #[arg(long, value_name = "[TARGET.]FIELD=YAML")]
    vs_set: Vec<String>,
    /// Put the input under this version on the same time axis
    #[arg(long, value_name = "VERSION")]
    vs_kubernetes: Option<Version>,
    #[command(flatten)]
    inputs: Inputs,
}

impl Args {
    pub fn run(self) -> Outcome {
        let format = picture_format(&self.out);
        if format.is_none() && !has_extension(&self.out, "html") {
            return Err(failure(format!(
                "{} must end in .svg, .png or .html",
                self.out.display()
            )));
        }
        let (sides, mut players): (Vec<(String, Header)>, Vec<Player>) = self
            .sides()?
            .into_iter()
            .map(|(name, (header, player))| ((name, header), player))
            .unzip();
        if let Some(format) = format {
            let mut timelines = vec![Timeline::default(); sides.len()];
            let ends = players
                .iter_mut()
                .zip(&mut timelines)
                .map(|(player, timeline)| player.play(timeline))
                .collect::<Outcome<Vec<_>>>()?;
            let sides =
                sides
                    .iter()
                    .zip(&timelines)
                    .zip(ends)
                    .map(|(((name, header), timeline), end)| Side {
                        name,
                        header,
                        timeline,
                        end,
                    });
            return write_picture(&self.out, &plot(&sides.collect::<Vec<_>>()), format);
        }
        let gathered = sides.iter().zip(&mut players).map(|((name, header), player)| {
            let mut side = PageSide::new(header);
            let end = player.play(&mut side)?;
            if side.records > MOST_RECORDS {
                return Err(failure(format!("this run is past the limit of {MOST_RECORDS} records for a page; shorten --duration, or write .svg or .png")));
            }
            Ok((name.as_str(), side, end))
        });
        let html = page(gathered.collect::<Outcome<_>>()?);
        write_file(&self.out, |out| {
            Ok(out.write_all(html.as_bytes()).map(|()| Verdict::Fine)?)
        })
    }

    /// The shared flags go to both sides. A trace is as it is, so beside a scenario it takes none.
    fn sides(&self) -> Outcome<Vec<(String, (Header, Player))>> {
        let (Inputs { paths, flags }, none) = (&self.inputs, Flags::default());
        let mut changed = flags.clone();
        changed.chosen.set.extend(self.vs_set.iter().cloned());
        changed.chosen.kubernetes = self.vs_kubernetes.or(flags.chosen.kubernetes);
        let changes: Vec<String> = self
            .vs_kubernetes
            .iter()
            .map(|version| format!("Kubernetes {version}"))
            .chain(self.vs_set.iter().cloned())
            .collect();
        let with_changes = |name: String| {
            if changes.is_empty() {
                name
            } else {
                format!("{name} with {}", changes.join(", "))
            }
        };
        let name = title(if paths.is_empty() {
            &flags.chosen.manifests
        } else {
            paths
        });
        if !self.vs.is_empty() {
            let beside = |paths: &[PathBuf], flags: &Flags| match read(paths, &none)? {
                Input::Files(mut files) => files
                    .replace_manifests(&flags.chosen.manifests)
                    .map_err(Into::into)
                    .and_then(|()| Player::new(Input::Files(files), flags, Time::ZERO)),
                trace => Player::new(trace, &none, Time::ZERO),
            };
            return Ok(vec![
                (name, beside(paths, flags)?),
                (with_changes(title(&self.vs)), beside(&self.vs, &changed)?),
            ]);
        }
        let input = read(paths, &changed)?;
        let second = match &input {
            Input::Files(files) if !changes.is_empty() => {
                Some(input::load(files, &changed.options(Time::ZERO))?.scenario)
            }
            _ => None,
        };
        let second = second.map(|scenario| {
            (
                with_changes(String::new()).trim_start().to_owned(),
                Player::of(scenario),
            )
        });
        Ok(
            std::iter::once((name, Player::new(input, flags, Time::ZERO)?))
                .chain(second)
                .collect(),
        )
    }
}
