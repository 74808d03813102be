//! A diagnosis as text for a terminal, and as Markdown for a ticket.

use super::{Account, Chosen, Report};
use crate::spec::plural;
use crate::view::markdown::with_code;

const WIDTH: usize = 100;
/// The room for a section's name.
const MARGIN: usize = 11;

enum Line {
    Prose(String),
    /// It is never wrapped, so that it can be copied.
    Command(String),
}

fn sections(account: &Account) -> Vec<(&'static str, Vec<Line>)> {
    let mut fitting = Vec::new();
    for each in &account.explanations {
        fitting.push(Line::Prose(format!("{}: {}.", each.name, each.claim)));
        fitting.push(Line::Command(format!("{}  # {}", each.command, each.shows)));
    }
    let mut reasons: Vec<(Vec<String>, &String)> = Vec::new();
    for (name, because) in &account.ruled_out {
        match reasons.iter_mut().find(|(_, known)| *known == because) {
            Some((names, _)) => names.push(name.to_string()),
            None => reasons.push((vec![name.to_string()], because)),
        }
    }
    let ruled_out = reasons
        .iter()
        .map(|(names, because)| Line::Prose(format!("{}: {because}.", names.join(", "))));
    let mut fix = vec![Line::Prose(account.fix.clone())];
    fix.extend(account.command.clone().map(Line::Command));
    let lacks = account
        .lacks
        .iter()
        .cloned()
        .flat_map(|(lacks, command)| [Line::Prose(lacks), Line::Command(command)]);
    let mut sections = vec![
        (
            "Evidence",
            account.evidence.iter().cloned().map(Line::Prose).collect(),
        ),
        ("Fits", fitting),
        ("Ruled out", ruled_out.collect()),
        ("Forecast", vec![Line::Prose(account.forecast.clone())]),
        ("Fix", fix),
        ("Missing", lacks.collect()),
    ];
    sections.retain(|(_, lines)| !lines.is_empty());
    sections
}

impl Report {
    fn closing(&self) -> String {
        if self.problems.is_empty() {
            return format!(
                "No problem: nothing is wrong with the {} in the output.\n",
                plural(self.pods as u64, "pod")
            );
        }
        let how = match self.chosen {
            Chosen::Given => "",
            Chosen::Stated => ", the nearest to the cluster's",
            Chosen::Worded => ", as the events' wording suggests; --kubernetes chooses another",
            Chosen::Default => ", since the output shows no version; --kubernetes chooses another",
        };
        format!("Simulated on {}{how}.\n", self.version.title())
    }

    pub fn text(&self) -> String {
        let mut text = String::new();
        let margin = " ".repeat(MARGIN);
        for account in self.problems.iter().map(Account::of) {
            text += &format!("{}\n\n", account.verdict.join("\n"));
            for (name, lines) in sections(&account) {
                let mut lead = format!("{name:MARGIN$}");
                for line in lines {
                    text += &match line {
                        Line::Command(command) => format!("{lead}  {command}"),
                        Line::Prose(prose) => {
                            let options = textwrap::Options::new(WIDTH)
                                .word_splitter(textwrap::WordSplitter::NoHyphenation)
                                .break_words(false);
                            textwrap::fill(
                                &prose,
                                options.initial_indent(&lead).subsequent_indent(&margin),
                            )
                        }
                    };
                    text.push('\n');
                    lead.clone_from(&margin);
                }
            }
            text.push('\n');
        }
        text + &self.closing()
    }

    pub fn markdown(&self) -> String {
        let mut text = String::new();
        for account in self.problems.iter().map(Account::of) {
            let [what, why] = account.verdict.each_ref().map(|text| with_code(text));
            text += &format!("## {what}\n\n{why}\n\n");
            for (name, lines) in sections(&account) {
                text += &format!("### {name}\n\n");
                for line in lines {
                    text += &match line {
                        Line::Prose(prose) => format!("- {}\n", with_code(&prose)),
                        Line::Command(command) => format!("  ```sh\n  {command}\n  ```\n"),
                    };
                }
                text.push('\n');
            }
        }
        text + &self.closing()
    }
}
