//! The shell. The page keeps a session as a log, and this keeps where the last log has led, so that
//! only what is new in the next has to be done.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::io;

use podsim::{Disk, Error, Files, Options, PlotFormat, Shell, Time, Values, Version};
use serde::Deserialize;
use serde_json::{Value, json};

type Texts = BTreeMap<String, String>;

#[derive(Deserialize, Clone, PartialEq)]
#[serde(untagged)]
enum Entry {
    /// With the files that it may read, as they were then.
    Line {
        line: String,
        files: Texts,
    },
    Wind {
        wind: Time,
    },
}

#[derive(Deserialize)]
pub struct Session {
    /// The scenario that it begins with.
    start: String,
    kubernetes: Option<Version>,
    log: Vec<Entry>,
}

struct Played {
    session: Session,
    shell: Shell,
    /// One for each entry of the log.
    replies: Vec<Value>,
}

thread_local! {
    static LAST: RefCell<Option<Played>> = const { RefCell::new(None) };
}

#[derive(Default)]
struct Memory {
    files: Texts,
    written: Texts,
}

impl Disk for Memory {
    fn read(&self, path: &str) -> io::Result<String> {
        let found = self.files.get(path.trim_start_matches("./"));
        found.cloned().ok_or(io::ErrorKind::NotFound.into())
    }

    fn write(&mut self, path: &str, text: &str) -> io::Result<()> {
        let file = [(path.trim_start_matches("./").to_owned(), text.to_owned())];
        self.files.extend(file.clone());
        self.written.extend(file);
        Ok(())
    }

    fn list(&self, path: &str) -> Option<Vec<String>> {
        ["", ".", "./"]
            .contains(&path)
            .then(|| self.files.keys().cloned().collect())
    }
}

impl Played {
    fn begin(session: &Session) -> Result<Played, Error> {
        let mut options = Options::default();
        options.kubernetes = session.kubernetes;
        Ok(Played {
            shell: Shell::new(
                &Files::from_yaml("scenario.yaml", &session.start)?,
                &options,
            )?,
            session: Session {
                start: session.start.clone(),
                log: Vec::new(),
                ..*session
            },
            replies: Vec::new(),
        })
    }

    /// Winding leaves no mark, so the next may take the place of the last.
    fn leads_to(&mut self, next: &Session) -> bool {
        let own = &mut self.session;
        let is_wind = |entry: Option<&Entry>| matches!(entry, Some(Entry::Wind { .. }));
        if is_wind(own.log.last())
            && is_wind(next.log.get(own.log.len() - 1))
            && !next.log.starts_with(&own.log)
        {
            own.log.pop();
            self.replies.pop();
        }
        (&own.start, own.kubernetes) == (&next.start, next.kubernetes)
            && next.log.starts_with(&own.log)
    }

    fn take(&mut self, entry: &Entry) -> Result<(), Error> {
        let (mut disk, began) = (Memory::default(), self.shell.clock());
        let reply = match entry {
            Entry::Line { line, files } => {
                disk.files.clone_from(files);
                self.shell.run(line, &mut disk)
            }
            Entry::Wind { wind } => {
                self.shell.wind_to(*wind)?;
                self.shell.run("kubectl get pods", &mut disk)
            }
        };
        self.replies
            .push(json!({"began": began, "pieces": reply.pieces, "written": disk.written}));
        self.session.log.push(entry.clone());
        Ok(())
    }
}

fn with<T>(
    session: &Session,
    answer: impl FnOnce(&Played) -> Result<T, Error>,
) -> Result<T, Error> {
    let mut played = match LAST.take() {
        Some(mut played) => {
            if played.leads_to(session) {
                played
            } else {
                Played::begin(session)?
            }
        }
        None => Played::begin(session)?,
    };
    for entry in &session.log[played.replies.len()..] {
        played.take(entry)?;
    }
    let answer = answer(&played);
    LAST.set(Some(played));
    answer
}

/// Those from this entry on.
pub fn replies(session: &Session, from: usize) -> Result<Value, Error> {
    with(session, |played| {
        let replies = played.replies.get(from..).unwrap_or_default();
        Ok(
            json!({"replies": replies, "clock": played.shell.clock(), "reach": played.shell.reach()}),
        )
    })
}

/// It is null until there is something to draw.
pub fn chart(session: &Session, format: PlotFormat) -> Result<Value, Error> {
    with(session, |played| {
        let Some(scenario) = played
            .shell
            .scenario(Values::Masked)
            .ok()
            .filter(|it| it.end() >= Time::secs(1))
        else {
            return Ok(Value::Null);
        };
        let bytes = podsim::plot(vec![("session".to_owned(), scenario.play())], format)?;
        Ok(json!(String::from_utf8_lossy(&bytes)))
    })
}

pub fn complete(session: &Session, line: &str, files: Vec<String>) -> Result<Value, Error> {
    let files = files
        .into_iter()
        .map(|name| (name, String::new()))
        .collect();
    with(session, |played| {
        let (start, words) = played.shell.complete(
            line,
            &Memory {
                files,
                ..Memory::default()
            },
        );
        Ok(json!({"kept": line[..start], "words": words}))
    })
}

pub fn scenario(session: &Session, values: Values) -> Result<Value, Error> {
    with(session, |played| Ok(json!(played.shell.to_yaml(values))))
}
