//! Flags, read and refused as by kubectl's pflag.

use std::str::FromStr;

use crate::kernel::Time;
use crate::shell::{Done, not_simulated};

/// Those that a real kubectl has for some command.
const REAL: &str = "all all-namespaces annotations as attach cascade chunk-size cluster containers context current-replicas disable-eviction \
    dry-run edit expose field-manager field-selector force force-conflicts grace-period interactive kubeconfig kustomize local now \
    output-watch-events overrides overwrite pod-selector privileged prune quiet raw record revision rm selector server server-side \
    show-events show-managed-fields sort-by stdin subresource sum template timeout token tty user v wait";
const REAL_SHORT: &str = "iktv";

struct Flag<'a> {
    name: &'a str,
    short: Option<char>,
    takes_value: bool,
}

/// Each is `name` or `name|n`, with `=` if it takes a value, or `?` if it may have one after a sign.
fn table(text: &str) -> impl Iterator<Item = Flag<'_>> {
    text.split_whitespace().map(|entry| {
        let names = entry.trim_end_matches(['=', '?']);
        let (name, short) = names.split_once('|').unwrap_or((names, ""));
        Flag {
            name,
            short: short.chars().next(),
            takes_value: entry.ends_with('='),
        }
    })
}

pub fn names(text: &str) -> Vec<String> {
    table(text).map(|flag| format!("--{}", flag.name)).collect()
}

#[derive(Default)]
pub struct Flags {
    command: String,
    given: Vec<(String, String)>,
    pub words: Vec<String>,
    /// The words after `--`.
    pub after_dashes: Vec<String>,
}

impl Flags {
    pub fn parse(command: &str, known: &str, words: &[impl AsRef<str>]) -> Done<Flags> {
        let mut flags = Flags {
            command: command.to_owned(),
            ..Flags::default()
        };
        let mut rest = words.iter().map(|word| word.as_ref().to_owned());
        while let Some(word) = rest.next() {
            if word == "--" {
                flags.after_dashes.extend(rest.by_ref());
            } else if let Some(long) = word.strip_prefix("--") {
                flags.read_long(long, known, &mut rest)?;
            } else if word.len() > 1 && word.starts_with('-') {
                flags.read_short(&word[1..], known, &mut rest)?;
            } else {
                flags.words.push(word);
            }
        }
        Ok(flags)
    }

    fn read_long(
        &mut self,
        text: &str,
        known: &str,
        rest: &mut impl Iterator<Item = String>,
    ) -> Done {
        let (name, value) = text
            .split_once('=')
            .map_or((text, None), |(name, value)| (name, Some(value.to_owned())));
        let value = match table(known).find(|flag| flag.name == name) {
            Some(flag) if flag.takes_value => value
                .or_else(|| rest.next())
                .ok_or_else(|| self.refuse(&format!("flag needs an argument: --{name}")))?,
            Some(_) => value.unwrap_or("true".to_owned()),
            None if table(REAL).any(|flag| flag.name == name) => {
                return Err(not_simulated(&format!(
                    "`kubectl {} --{name}`",
                    self.command
                )));
            }
            None => return Err(self.refuse(&format!("unknown flag: --{name}"))),
        };
        self.given.push((name.to_owned(), value));
        Ok(())
    }

    fn read_short(
        &mut self,
        letters: &str,
        known: &str,
        rest: &mut impl Iterator<Item = String>,
    ) -> Done {
        for (place, letter) in letters.char_indices() {
            let Some(flag) = table(known).find(|flag| flag.short == Some(letter)) else {
                return Err(match REAL_SHORT.contains(letter) {
                    true => not_simulated(&format!("`kubectl {} -{letter}`", self.command)),
                    false => self.refuse(&format!(
                        "unknown shorthand flag: '{letter}' in -{}",
                        &letters[place..]
                    )),
                });
            };
            let value = match &letters[place + 1..] {
                after if let Some(value) = after.strip_prefix('=') => value.to_owned(),
                _ if !flag.takes_value => {
                    self.given.push((flag.name.to_owned(), "true".to_owned()));
                    continue;
                }
                "" => rest.next().ok_or_else(|| {
                    self.refuse(&format!("flag needs an argument: '{letter}' in -{letter}"))
                })?,
                after => after.to_owned(),
            };
            self.given.push((flag.name.to_owned(), value));
            break;
        }
        Ok(())
    }

    fn refuse(&self, message: &str) -> String {
        format!(
            "error: {message}\nSee 'kubectl {} --help' for usage.",
            self.command
        )
    }

    /// `UsageErrorf`.
    pub fn usage_error(&self, message: &str) -> String {
        format!(
            "error: {message}\nSee 'kubectl {} -h' for help and examples",
            self.command
        )
    }

    pub fn all(&self, name: &str) -> Vec<&str> {
        self.given
            .iter()
            .filter(|(given, _)| given == name)
            .map(|(_, value)| value.as_str())
            .collect()
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.all(name).pop()
    }

    pub fn require(&self, name: &str) -> Done<&str> {
        self.get(name)
            .ok_or_else(|| format!("error: required flag(s) \"{name}\" not set"))
    }

    pub fn has(&self, name: &str) -> bool {
        self.get(name).is_some() && !self.is_off(name)
    }

    /// For a flag that is on unless it is turned off.
    pub fn is_off(&self, name: &str) -> bool {
        self.get(name)
            .is_some_and(|value| ["false", "0"].contains(&&*value.to_lowercase()))
    }

    fn parsed<T: FromStr>(&self, name: &str, problem: impl Fn(&str) -> String) -> Done<Option<T>> {
        let read = |text: &str| {
            text.parse().map_err(|_| {
                self.refuse(&format!(
                    "invalid argument \"{text}\" for \"--{name}\" flag: {}",
                    problem(text)
                ))
            })
        };
        self.get(name).map(read).transpose()
    }

    pub fn number(&self, name: &str) -> Done<Option<i64>> {
        self.parsed(name, |text| {
            format!("strconv.ParseInt: parsing \"{text}\": invalid syntax")
        })
    }

    pub fn duration(&self, name: &str) -> Done<Option<Time>> {
        let has_no_unit =
            |text: &&str| *text != "0" && text.parse::<f64>().is_ok() && name != "request-timeout";
        match self.get(name).filter(has_no_unit) {
            Some(text) => Err(self.refuse(&format!("invalid argument \"{text}\" for \"--{name}\" flag: time: missing unit in duration \"{text}\""))),
            None => self.parsed(name, |text| format!("time: invalid duration \"{text}\"")),
        }
    }

    /// `None` is no limit.
    pub fn timeout(&self, name: &str) -> Done<Option<Time>> {
        Ok(self.duration(name)?.filter(|time| *time > Time::ZERO))
    }
}
