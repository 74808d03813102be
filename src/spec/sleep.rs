//! Recognises a command that does nothing but sleep, which is how most preStop hooks are written.

use crate::kernel::Time;

const SHELLS: [&str; 5] = ["sh", "bash", "ash", "dash", "zsh"];
/// Each of these only runs the rest of its words.
const WRAPPERS: [&str; 3] = ["env", "exec", "busybox"];

/// How long the command takes, if all that it does is sleep.
pub fn time_asleep(command: &[impl AsRef<str>]) -> Option<Time> {
    let start = command
        .iter()
        .position(|word| !WRAPPERS.contains(&name_of(word.as_ref())))?;
    let program = name_of(command[start].as_ref());
    let arguments = &command[start + 1..];
    if program == "sleep" && !arguments.is_empty() {
        sum(arguments.iter().map(|each| interval(each.as_ref())))
    } else if SHELLS.contains(&program) {
        of_script(script(arguments)?)
    } else {
        None
    }
}

/// How long a script sleeps before it does anything else, as `sleep 15 && nginx -s quit` does.
pub fn time_asleep_first(command: &[impl AsRef<str>]) -> Option<Time> {
    let shell = command
        .iter()
        .position(|word| !WRAPPERS.contains(&name_of(word.as_ref())))?;
    let script = script(&command[shell + 1..])
        .filter(|_| SHELLS.contains(&name_of(command[shell].as_ref())))?;
    sum(times_in(script).take_while(Option::is_some)).filter(|&time| time > Time::ZERO)
}

fn name_of(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The first argument of a shell that is no option, if an option says that it is a script.
fn script(arguments: &[impl AsRef<str>]) -> Option<&str> {
    let mut has_script = false;
    for argument in arguments {
        match argument.as_ref().strip_prefix('-') {
            Some(letters) => has_script |= letters.contains('c'),
            None => return has_script.then_some(argument.as_ref()),
        }
    }
    None
}

fn of_script(script: &str) -> Option<Time> {
    sum(times_in(script)).filter(|_| !script.trim().is_empty())
}

/// How long each of a script's commands sleeps. Any other syntax makes a word that no sleep has.
fn times_in(script: &str) -> impl Iterator<Item = Option<Time>> {
    let commands = script.split([';', '\n']).flat_map(|line| line.split("&&"));
    commands
        .filter(|command| !command.trim().is_empty())
        .map(|command| {
            let words = command
                .split_whitespace()
                .map(|word| word.trim_matches(['"', '\'']));
            time_asleep(&words.collect::<Vec<_>>())
        })
}

fn sum(mut times: impl Iterator<Item = Option<Time>>) -> Option<Time> {
    times.try_fold(Time::ZERO, |sum, time| Some(sum + time?))
}

/// A number of seconds, or one with a unit as GNU's and BusyBox's `sleep` take it.
fn interval(word: &str) -> Option<Time> {
    let number = word.strip_suffix(['s', 'm', 'h', 'd']).unwrap_or(word);
    number.parse::<f64>().ok().and(word.parse().ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_that_only_sleeps_has_a_time() {
        let cases: [(&[&str], i64); 8] = [
            (&["sleep", "10"], 10_000),
            (&["/bin/sleep", "0.5"], 500),
            (&["sleep", "1m", "5s"], 65_000),
            (&["/usr/bin/env", "sleep", "3"], 3000),
            (&["sh", "-c", "sleep 10"], 10_000),
            (&["/bin/bash", "-ec", "exec /bin/sleep '7';\n"], 7000),
            (&["bash", "-c", "--", "sleep 2 && sleep 3"], 5000),
            (&["/bin/busybox", "sh", "-c", "sleep 4"], 4000),
        ];
        for (command, millis) in cases {
            assert_eq!(time_asleep(command), Some(Time::ms(millis)), "{command:?}");
        }
    }

    #[test]
    fn a_script_takes_at_least_what_it_sleeps_first() {
        let of = |script| time_asleep_first(&["sh", "-c", script]);
        assert_eq!(
            of("sleep 15 && nginx -s quit; sleep 9"),
            Some(Time::secs(15))
        );
        assert_eq!(of("nginx -s quit; sleep 9"), None);
        assert_eq!(of("sleep 5 & nginx -s quit"), None);
    }

    #[test]
    fn any_other_has_none() {
        for script in [
            "sleep 5; nginx -s quit",
            "sleep 5 &",
            "sleep $WAIT",
            "sleep",
            "sleep 5ms",
            "sleep -1",
            "",
        ] {
            assert_eq!(time_asleep(&["sh", "-c", script]), None, "{script}");
        }
        assert_eq!(time_asleep(&["sleep 10"]), None);
        assert_eq!(time_asleep(&["sh", "sleep 10"]), None);
    }
}
