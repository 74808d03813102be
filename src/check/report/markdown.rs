//! `check` as a comment on a pull request: the verdict, then what is new, and the rest folded away.

use super::groups::Group;
use super::harms::{paragraph, subject, unjudged};
use super::sentences::sentences;
use super::words::{amount, caveat, conflict, fix_yaml, meaning, shortfall, verified};
use super::{Report, WORST_FIRST, name, place};
use crate::check::{Checked, Harm};
use crate::spec::{in_prose, plural, printable};
use crate::view::markdown::{escaped, fenced, with_code};

/// GitHub takes 65,536 characters. The rest is room for headings, and for what a workflow adds.
const MOST_BYTES: usize = 62_000;
const MOST_PLACES: usize = 30;
const TABLE_OF_FIGURES: &str = "| container | figure | was | now | |\n|---|---|---|---|---|\n";

/// Takes items as long as they fit, so that what comes first is what is kept.
struct Comment {
    text: String,
    left_out: u64,
}

impl Comment {
    fn part(&mut self, opening: String, items: Vec<String>, closing: &str) {
        let start = self.text.len();
        for item in items {
            if self.text.len() + item.len() > MOST_BYTES {
                self.left_out += 1;
            } else {
                self.text += if self.text.len() == start {
                    &opening
                } else {
                    ""
                };
                self.text += &item;
            }
        }
        if self.text.len() > start {
            self.text.truncate(self.text.trim_end().len());
            self.text += "\n";
            self.text += closing;
        }
    }

    fn section(&mut self, title: &str, items: Vec<String>) {
        self.part(format!("\n### {title}\n\n"), items, "");
    }

    fn fold(&mut self, title: &str, head: &str, items: Vec<String>) {
        self.part(
            format!("\n<details><summary>{title}</summary>\n\n{head}"),
            items,
            "\n</details>\n",
        );
    }
}

impl Report<'_> {
    pub fn markdown(&self) -> String {
        let (check, comparison) = (self.check, &self.check.comparison);
        let mut comment = Comment {
            text: self.verdict(),
            left_out: 0,
        };
        if self.is_unchanged() {
            return comment.text;
        }
        let has_baseline = check.baseline_version.is_some();
        comment.section(
            "Got worse",
            comparison
                .harms
                .iter()
                .map(|it| self.harm_block(it))
                .collect(),
        );
        comment.section("Unmet requirements", self.unmet_blocks(true));
        comment.section(
            if has_baseline {
                "New findings"
            } else {
                "Findings"
            },
            self.finding_blocks(true),
        );
        let doubts = comparison
            .unjudged
            .iter()
            .map(|it| format!("- {}\n", with_code(&unjudged(it))));
        comment.section("Not judged", doubts.collect());
        comment.fold(
            "Figures that have changed",
            TABLE_OF_FIGURES,
            self.shift_rows(),
        );
        comment.fold("What has come and gone", "", self.came_and_went());
        comment.fold(
            "Requirements that the baseline did not meet either",
            "",
            self.unmet_blocks(false),
        );
        comment.fold(
            "Findings that the baseline has too",
            "",
            self.finding_blocks(false),
        );
        if !has_baseline {
            let each = check.containers.iter().map(|it| self.tolerances(it));
            comment.fold(
                "What each container tolerates, at worst",
                "",
                each.collect(),
            );
        }
        comment.fold(
            "Assumed",
            "",
            check
                .assumptions
                .iter()
                .map(|it| item(&it.to_string()))
                .collect(),
        );
        if comment.left_out > 0 {
            comment.text += &format!(
                "\nThis is as long as a comment may be, and leaves out {}. `podsim check` prints them all.\n",
                plural(comment.left_out, "item")
            );
        }
        comment.text
    }

    fn is_unchanged(&self) -> bool {
        self.check.baseline_version.is_some()
            && self.news().is_empty()
            && self.shift_rows().is_empty()
            && self.came_and_went().is_empty()
    }

    fn verdict(&self) -> String {
        let version = self.check.version.title();
        let Some(old) = self.check.baseline_version else {
            return format!("**podsim: {}**, on {version}.\n", self.totals());
        };
        let verdict = if !self.check.comparison.harms.is_empty() || self.check.has_new_shortfalls()
        {
            "this change does harm"
        } else if self.is_unchanged() {
            "no change in what the workloads survive"
        } else {
            "no harm found"
        };
        let news = Some(self.news())
            .filter(|it| !it.is_empty())
            .map(|it| format!(": {}", in_prose(&it, "and")));
        let before = (old != self.check.version).then(|| format!(", against {}", old.title()));
        format!(
            "**podsim: {verdict}** on {version}{}{}.\n",
            before.unwrap_or_default(),
            news.unwrap_or_default()
        )
    }

    fn harm_block(&self, harm: &Harm) -> String {
        let replay = self
            .replay_of_harm(harm)
            .map(|command| fenced("sh", &command) + "\n");
        format!(
            "**{}** ({}): {}\n\n{}",
            escaped(&subject(harm)),
            escaped(&place(harm.origin())),
            with_code(&paragraph(harm)),
            replay.unwrap_or_default()
        )
    }

    fn shift_rows(&self) -> Vec<String> {
        let shifts = WORST_FIRST
            .iter()
            .flat_map(|&trend| self.check.shifts(trend));
        let rows = shifts.map(|(checked, shift)| {
            let figure = format!("{} (`{}`)", meaning(shift.figure), shift.figure);
            let [old, new] = [shift.old, shift.new].map(amount);
            format!(
                "| {} | {figure} | {old} | {new} | {} |\n",
                escaped(&name(checked)),
                shift.trend
            )
        });
        rows.collect()
    }

    fn came_and_went(&self) -> Vec<String> {
        let added = self.check.containers.iter().filter(|it| it.is_added);
        let added = added.map(|checked| item(&format!("{} is new.", name(checked))));
        let removed = self.check.comparison.removed.iter();
        added
            .chain(removed.map(|name| item(&format!("{name} is removed."))))
            .collect()
    }

    /// One for each container, which has its fix. It is new if any of its shortfalls is.
    fn unmet_blocks(&self, are_new: bool) -> Vec<String> {
        let short = self
            .check
            .containers
            .iter()
            .filter(|it| !it.shortfalls.is_empty());
        let chosen = short.filter(|it| it.shortfalls.iter().any(|unmet| unmet.is_new) == are_new);
        chosen.map(|checked| self.unmet_block(checked)).collect()
    }

    fn unmet_block(&self, checked: &Checked) -> String {
        let mut text = String::new();
        for unmet in &checked.shortfalls {
            text += &format!("{}: {}\n\n", heading(checked), escaped(&shortfall(unmet)));
            if let Ok(worst) = &unmet.worst {
                text += &(fenced("sh", &self.replay(checked, &worst.experiment)) + "\n");
            }
        }
        match &checked.fix {
            Some(Ok(fix)) => {
                let yaml = fix_yaml(checked, &fix.container);
                let yaml = fenced(
                    "yaml",
                    &yaml.lines().map(printable).collect::<Vec<_>>().join("\n"),
                );
                text + &format!(
                    "Fix, verified by simulation ({}):\n\n{yaml}\n",
                    verified(checked, &fix.figures)
                )
            }
            Some(Err(why)) => text + &format!("{}\n\n", escaped(&conflict(why))),
            None => text,
        }
    }

    fn finding_blocks(&self, are_new: bool) -> Vec<String> {
        let block = |group: &Group<'_>| {
            let places = group.places();
            let mut list: String = places.iter().take(MOST_PLACES).map(|it| item(it)).collect();
            if let more @ 1.. = places.len().saturating_sub(MOST_PLACES) {
                list += &item(&format!("and {more} more"));
            }
            let (paragraph, replay) = (
                escaped(&group.paragraph()),
                fenced("sh", &group.replay(self)),
            );
            format!(
                "**`{}`**\n\n{list}\n{paragraph}\n\n{replay}\n",
                group.first().name
            )
        };
        self.groups(|finding| finding.is_new == are_new)
            .iter()
            .map(block)
            .collect()
    }

    fn tolerances(&self, checked: &Checked) -> String {
        let all = sentences(checked)
            .into_iter()
            .chain(caveat(checked, self.check.version));
        format!(
            "{}\n\n{}\n",
            heading(checked),
            all.map(|it| item(&it)).collect::<String>()
        )
    }
}

fn heading(checked: &Checked) -> String {
    format!(
        "**{}** ({})",
        escaped(&name(checked)),
        escaped(&place(&checked.container().origin))
    )
}

fn item(text: &str) -> String {
    format!("- {}\n", escaped(text))
}
