//! One line of a transcript. A watch may have millions, so no pattern is used on a row.

use smallvec::SmallVec;

use crate::kernel::Time;
use crate::trace::{Fraction, WallTime};

/// What a line is.
pub enum Line<'a> {
    Row(Cells<'a>),
    /// It begins as a row does, and lacks RESTARTS or AGE.
    CutShort,
    Heading,
    Command {
        is_watch: bool,
        namespace: Option<&'a str>,
    },
    Clock(WallTime),
    /// Someone has left rows out, or a block of code ends.
    Break,
    Other,
}

/// A row as it is written.
pub struct Cells<'a> {
    pub clock: Option<WallTime>,
    pub is_deleted: bool,
    pub namespace: Option<&'a str>,
    pub name: &'a str,
    pub ready: Fraction,
    pub status: &'a str,
    pub restarts: u32,
    /// In seconds. kubectl prints `<invalid>` where two clocks differ.
    pub age: Option<u32>,
    pub ago: Option<u32>,
    /// kubectl before 1.12 printed every age in one unit, so this one is from a later kubectl.
    pub has_fine_age: bool,
    pub node: Option<&'a str>,
}

fn seconds(age: &str) -> Option<u32> {
    let (mut total, mut rest) = (0_u32, age);
    while !rest.is_empty() {
        let (number, tail) = rest.split_at(rest.find(|letter: char| !letter.is_ascii_digit())?);
        // A year of kubectl's has 365 days, and one of humantime's a quarter more.
        let unit = match tail.as_bytes()[0] {
            b's' => 1,
            b'm' => 60,
            b'h' => 3600,
            b'd' => 86_400,
            b'y' => 365 * 86_400,
            _ => return None,
        };
        total = total.checked_add(number.parse::<u32>().ok()?.checked_mul(unit)?)?;
        rest = &tail[1..];
    }
    Some(total)
}

/// The unit of an age, as kubectl before 1.12 chose it (`ShortHumanDuration`).
pub fn coarse_unit(age: u32) -> (char, Time) {
    let units = [('y', 365 * 86_400), ('d', 86_400), ('h', 3600), ('m', 60)];
    let (letter, unit) = units
        .into_iter()
        .find(|&(_, unit)| age >= unit)
        .unwrap_or(('s', 1));
    (letter, Time::secs(unit.into()))
}

fn is_name(word: &str) -> bool {
    let is_of_name =
        |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || b"-.".contains(&byte);
    word.bytes().all(is_of_name) && word.bytes().any(|byte| byte.is_ascii_lowercase())
}

fn fraction(word: &str) -> Option<Fraction> {
    let (ready, total) = word.split_once('/')?;
    let (ready, total) = (ready.parse().ok()?, total.parse().ok()?);
    (ready <= total).then_some(Fraction { ready, total })
}

/// The text before one of its words.
fn before<'a>(text: &'a str, word: &str) -> &'a str {
    &text[..word.as_ptr().addr() - text.as_ptr().addr()]
}

impl<'a> Line<'a> {
    pub fn of(text: &'a str) -> Line<'a> {
        let is_gap =
            |letter: char| letter.is_whitespace() || matches!(letter, '|' | '│' | '`' | '●' | '*');
        let words: SmallVec<[&str; 24]> =
            text.split(is_gap).filter(|word| !word.is_empty()).collect();
        if let Some(row) = row(text, &words) {
            return row;
        }
        let has = |wanted: &[&str]| words.iter().any(|word| wanted.contains(word));
        if has(&["READY"]) && has(&["STATUS"]) {
            return Line::Heading;
        }
        // `watch` puts the command and the time on one line.
        if has(&["get"]) && !has(&["Every"]) {
            let flag = words
                .iter()
                .position(|word| ["-n", "--namespace"].contains(word));
            let namespace = flag.and_then(|flag| words.get(flag + 1).copied());
            return Line::Command {
                is_watch: has(&[
                    "-w",
                    "-Aw",
                    "-wA",
                    "--watch",
                    "--watch=true",
                    "--watch-only",
                ]),
                namespace: namespace.filter(|name| is_name(name)),
            };
        }
        if let Some(clock) = WallTime::find(text) {
            return Line::Clock(clock);
        }
        match ["...", "…", "```", "^C"]
            .iter()
            .any(|mark| text.contains(mark))
        {
            true => Line::Break,
            false => Line::Other,
        }
    }
}

fn row<'a>(text: &'a str, words: &[&'a str]) -> Option<Line<'a>> {
    let (place, ready) =
        (1..words.len()).find_map(|place| Some((place, fraction(words[place])?)))?;
    let name = words[place - 1].trim_start_matches("^C");
    let name = ["pod/", "pods/", "po/"]
        .iter()
        .find_map(|kind| name.strip_prefix(kind))
        .unwrap_or(name);
    let mut cells = words[place + 1..].iter().copied().peekable();
    let status = cells.next();
    if !is_name(name) || status.is_some_and(|status| !status.starts_with(char::is_uppercase)) {
        return None;
    }
    let (Some(status), Some(restarts)) = (status, cells.next()) else {
        return Some(Line::CutShort);
    };
    let restarts = restarts.parse().ok()?;
    let ago = cells.next_if(|cell| cell.starts_with('('));
    let is_whole = ago.is_none() || cells.next() == Some("ago)");
    let age = cells.next().map(|age| age.trim_end_matches("^C"));
    let Some(written_age) =
        age.filter(|age| is_whole && (age.starts_with('<') || seconds(age).is_some()))
    else {
        return Some(Line::CutShort);
    };
    let age = seconds(written_age);
    let units = written_age.bytes().filter(u8::is_ascii_alphabetic).count();
    let is_fine = |age: u32| units > 1 || !written_age.ends_with(coarse_unit(age).0);
    let has_address = cells
        .next()
        .is_some_and(|ip| ip == "<none>" || ip.parse::<std::net::IpAddr>().is_ok());
    let lead = &words[..place - 1];
    Some(Line::Row(Cells {
        clock: lead
            .first()
            .and_then(|_| WallTime::find(before(text, words[place - 1]))),
        is_deleted: lead.contains(&"DELETED"),
        namespace: lead
            .last()
            .copied()
            .filter(|word| is_name(word) && !["am", "pm"].contains(word)),
        name,
        ready,
        status,
        restarts,
        age,
        ago: ago.and_then(|ago| seconds(&ago[1..])),
        has_fine_age: ago.is_some() || age.is_some_and(is_fine),
        node: cells.next().filter(|node| has_address && is_name(node)),
    }))
}

/// A row of pods without the time of day that a script has put before it.
pub fn without_clock(text: &str) -> &str {
    match text.contains(':').then(|| Line::of(text)) {
        Some(Line::Row(cells)) if cells.clock.is_some() => {
            &text[before(text, cells.namespace.unwrap_or(cells.name)).len()..]
        }
        _ => text,
    }
}
