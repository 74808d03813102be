//! `podsim get`.

use std::io::Write;

use super::output::{Outcome, Verdict, failure};
use super::show::show;
use super::source::Inputs;
use crate::kernel::Time;
use crate::spec::limits;
use crate::trace::{Detail, Of, State};
use crate::view::get::{Series, get};

#[derive(clap::Args)]
pub struct Args {
    /// The moment, which extends the duration if it is later; with --every, the last moment [default: the end]
    #[arg(long)]
    at: Option<Time>,
    /// Print it again at this interval
    #[arg(long, value_name = "INTERVAL")]
    every: Option<Time>,
    /// What to show: all, a kind (deployments, jobs, services) or KIND/NAME
    #[arg(long, default_value = "pods")]
    of: Of,
    #[command(flatten)]
    inputs: Inputs,
}

impl Args {
    pub fn run(self, out: &mut dyn Write) -> Outcome {
        let (header, mut player) = self.inputs.open(self.at.unwrap_or_default())?;
        let mut state = State::default();
        let Some(every) = self.every else {
            let now = player.play_until(self.at, Detail::Counts, |record| {
                state.apply(record);
                Ok(())
            })?;
            return show(
                &get(&state, &header, &self.of, now),
                &self.of,
                &header,
                &state,
                out,
            );
        };
        let too_many =
            |end: Time| every == Time::ZERO || end.millis() / every.millis() > limits::MOMENTS;
        let refusal = || {
            failure(format!(
                "--every {every} is past the limit of {} moments; give a longer interval",
                limits::MOMENTS
            ))
        };
        if too_many(self.at.or(header.duration).unwrap_or_default()) {
            return Err(refusal());
        }
        let (mut series, mut next) = (Series::new(&header, &self.of), every);
        let mut print_until = |state: &State, last: Time| {
            while next <= last {
                out.write_all(series.at(state, next).as_bytes())?;
                next += every;
            }
            Ok(())
        };
        let end = player.play_until(self.at, Detail::Counts, |record| {
            if too_many(record.t) {
                return Err(refusal());
            }
            print_until(&state, record.t - Time::MILLISECOND).map(|()| state.apply(record))
        })?;
        print_until(&state, end).map(|()| Verdict::Fine)
    }
}
