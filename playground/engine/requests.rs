//! Each request, as calls of the library.

use podsim::{
    DiagnoseOptions, Diagnostic, Error, Files, KubectlOutput, Listing, Options, Playback,
    PlotFormat, Scenario, Time, Values, Version, controls,
};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::check::{self, Choice, Requirements};
use crate::shell::{self, Session};

/// How far a fitted run is shown past the paste: enough for the next restart at the longest back-off.
const FORECAST: Time = Time::secs(330);

/// A scenario or manifests, with the flags of a command.
#[derive(Deserialize, Clone)]
pub struct Run {
    title: String,
    pub file: String,
    pub text: String,
    set: Vec<String>,
    only: Option<String>,
    kubernetes: Option<Version>,
    duration: Option<Time>,
}

impl Run {
    pub fn options(&self) -> Options {
        let mut options = Options::default();
        options.set.clone_from(&self.set);
        options.only.extend(self.only.clone());
        options.kubernetes = self.kubernetes;
        options.duration = self.duration;
        options
    }

    pub fn with_text(&self, text: &str) -> Run {
        Run {
            text: text.to_owned(),
            ..self.clone()
        }
    }

    fn load(&self) -> Result<Scenario, Error> {
        Files::from_yaml(&self.file, &self.text)?.load(&self.options())
    }
}

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Request {
    BuiltIn,
    Show {
        runs: Vec<Run>,
        has_panels: bool,
    },
    Explain {
        run: Run,
    },
    Survey {
        run: Run,
    },
    Edit {
        run: Run,
        target: Option<String>,
        path: Vec<String>,
        value: Option<Value>,
    },
    Check {
        run: Run,
        required: Requirements,
    },
    Fix {
        run: Run,
        required: Requirements,
        choice: Choice,
    },
    Replies {
        session: Session,
        from: usize,
    },
    SessionChart {
        session: Session,
    },
    SessionPicture {
        session: Session,
    },
    SessionScenario {
        session: Session,
        show_values: bool,
    },
    Complete {
        session: Session,
        line: String,
        files: Vec<String>,
    },
    Diagnose {
        paste: String,
    },
    Picture {
        runs: Vec<Run>,
        show_values: bool,
    },
    Scenario {
        run: Run,
        show_values: bool,
    },
    Trace {
        run: Run,
    },
}

/// `{"answer": ...}`, or `{"refusal": ...}` with the mistakes at their lines.
pub fn answer(request: &[u8]) -> Value {
    match serde_json::from_slice(request).map(carry_out) {
        Ok(Ok(answer)) => json!({"answer": answer}),
        Ok(Err(error)) => {
            json!({"refusal": {"report": error.to_string(), "diagnostics": diagnostics(error.diagnostics())}})
        }
        Err(error) => json!({"refusal": {"report": format!("error: {error}"), "diagnostics": []}}),
    }
}

fn carry_out(request: Request) -> Result<Value, Error> {
    let values = |show_values| {
        if show_values {
            Values::Shown
        } else {
            Values::Masked
        }
    };
    Ok(match request {
        Request::BuiltIn => {
            json!({"scenarios": podsim::built_in_scenarios(), "versions": Version::all()})
        }
        Request::Show { runs, has_panels } => {
            let format = if has_panels {
                PlotFormat::PageData
            } else {
                PlotFormat::PageChart
            };
            json!(plot(&runs, &load_all(&runs, Values::Masked)?, format)?)
        }
        Request::Explain { run } => json!(run.load()?.play().explain("pods", None)?),
        Request::Survey { run } => survey(&run)?,
        Request::Edit {
            run,
            target,
            path,
            value,
        } => {
            let path: Vec<&str> = path.iter().map(String::as_str).collect();
            let scenario = &load_all(std::slice::from_ref(&run), Values::Shown)?[0];
            let (text, earlier) = controls::set(
                scenario,
                &run.text,
                target.as_deref(),
                &path,
                value.as_ref(),
            )?;
            run.with_text(&text).load()?;
            json!({"text": text, "earlier": earlier})
        }
        Request::Check { run, required } => check::check(&run, &required)?,
        Request::Fix {
            run,
            required,
            choice,
        } => check::fix(&run, &required, &choice)?,
        Request::Replies { session, from } => shell::replies(&session, from)?,
        Request::SessionChart { session } => shell::chart(&session, PlotFormat::PageData)?,
        Request::SessionPicture { session } => shell::chart(&session, PlotFormat::Svg)?,
        Request::SessionScenario {
            session,
            show_values,
        } => shell::scenario(&session, values(show_values))?,
        Request::Complete {
            session,
            line,
            files,
        } => shell::complete(&session, &line, files)?,
        Request::Diagnose { paste } => diagnose(&paste)?,
        Request::Picture { runs, show_values } => json!(plot(
            &runs,
            &load_all(&runs, values(show_values))?,
            PlotFormat::Svg
        )?),
        Request::Scenario { run, show_values } => json!(run.load()?.to_yaml(values(show_values))),
        Request::Trace { run } => json!(trace(&run.load()?)?),
    })
}

fn load_all(runs: &[Run], values: Values) -> Result<Vec<Scenario>, Error> {
    let load = |run: &Run| {
        let mut options = run.options();
        options.values = values;
        Files::from_yaml(&run.file, &run.text)?.load(&options)
    };
    runs.iter().map(load).collect()
}

fn plot(runs: &[Run], scenarios: &[Scenario], format: PlotFormat) -> Result<String, Error> {
    let sides = runs
        .iter()
        .zip(scenarios)
        .map(|(run, scenario)| (run.title.clone(), scenario.play()));
    Ok(String::from_utf8_lossy(&podsim::plot(sides.collect(), format)?).into_owned())
}

fn trace(scenario: &Scenario) -> Result<String, Error> {
    let mut bytes = Vec::new();
    scenario.play().write(Listing::Jsonl, &mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// All that the controls need, and the warnings.
fn survey(run: &Run) -> Result<Value, Error> {
    let scenario = run.load()?;
    Ok(json!({
        "subjects": controls::subjects(&scenario),
        "version": scenario.version(),
        "duration": scenario.end(),
        "diagnostics": diagnostics(&scenario.warnings()),
    }))
}

fn diagnose(paste: &str) -> Result<Value, Error> {
    let mut output = KubectlOutput::default();
    output.add("the paste", paste)?;
    let diagnosis = output.diagnose(&DiagnoseOptions::default())?;
    let fitted = diagnosis.fit().ok().map(|fitted| {
        let duration = fitted.scenario.end().min(fitted.observed.end() + FORECAST);
        json!({"text": fitted.yaml, "fixes": fitted.fixes, "duration": duration})
    });
    let rows = Playback::from_rows("the paste", paste.as_bytes());
    let picture = rows.and_then(|rows| {
        podsim::plot(
            vec![("What the paste shows".to_owned(), rows)],
            PlotFormat::Svg,
        )
    });
    let observed = picture.ok().and_then(|svg| String::from_utf8(svg).ok());
    Ok(json!({"report": diagnosis.to_text(), "fitted": fitted, "observed": observed}))
}

fn diagnostics(all: &[Diagnostic]) -> Value {
    let each = all.iter().map(|each| {
        json!({"severity": format!("{:?}", each.severity).to_lowercase(), "message": each.message, "help": each.help, "file": each.file(), "line": each.line()})
    });
    each.collect()
}
