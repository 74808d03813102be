//! Why a text is not the YAML that its author meant.

use std::sync::Arc;

use crate::input::{Diagnostic, ErrorKind};
use crate::spec::{Origin, Source, limits};

const NO_BREAK_SPACE: char = '\u{a0}';

pub fn too_deep(origin: &Origin) -> Diagnostic {
    Diagnostic::error(format!(
        "YAML nesting goes past the limit of {} levels",
        limits::NESTING
    ))
    .at(origin)
    .of_kind(ErrorKind::Limit)
}

/// The first line, from `from` on, that `find` finds a column in.
fn search(
    source: &Arc<Source>,
    from: u32,
    find: impl Fn(u32, &str) -> Option<usize>,
) -> Option<Origin> {
    let mut offset = 0;
    (1..)
        .zip(source.text.split_inclusive('\n'))
        .find_map(|(line, text)| {
            offset += text.len();
            let start = (offset - text.len() + find(line, text).filter(|_| line >= from)?) as u32;
            Some(Origin {
                source: source.clone(),
                start,
                end: start
                    + source.text[start as usize..]
                        .chars()
                        .next()
                        .map_or(0, char::len_utf8) as u32,
                line,
            })
        })
}

pub fn unrendered(trouble: &Origin) -> Option<Diagnostic> {
    let origin = search(&trouble.source, 0, |line, text| {
        let is_helm = line == trouble.line
            || text.starts_with("{{")
            || [".Values", ".Release", ".Chart"]
                .iter()
                .any(|word| text.contains(word));
        text.find("{{")
            .filter(|_| is_helm && !text.trim_start().starts_with('#'))
    })?;
    let help = "render it first: helm template . | podsim run -".to_owned();
    Some(
        Diagnostic::error("this is an unrendered Helm template, not YAML")
            .at(&origin)
            .help(help),
    )
}

/// Names the cause where it is a usual one, which the parser's own words would not.
pub fn syntax_error(origin: &Origin, problem: &str) -> Diagnostic {
    if problem.contains("recursion") || problem.contains("nesting") {
        return too_deep(origin);
    }
    let nearby = |find: fn(&str) -> Option<usize>| {
        search(
            &origin.source,
            origin.line.saturating_sub(1),
            |line, text| find(text).filter(|_| line <= origin.line + 1),
        )
    };
    if let Some(error) = unrendered(origin) {
        error
    } else if let Some(tab) = nearby(|text| margin(text).find('\t')) {
        Diagnostic::error("this line is indented with a tab, which YAML forbids")
            .at(&tab)
            .help("indent with spaces".to_owned())
    } else if let Some(space) = nearby(|text| text.find(NO_BREAK_SPACE)) {
        no_break_space(&space)
    } else {
        let help = "check the indentation and the quotes on this line and the one above".to_owned();
        Diagnostic::error(format!("not valid YAML: {problem}"))
            .at(origin)
            .help(help)
    }
}

fn margin(line: &str) -> &str {
    &line[..line.len() - line.trim_start().len()]
}

/// To YAML a no-break space is a letter. In a key or in indentation it would make another key, and
/// the field would be lost.
pub fn check_spaces(scalar: &Origin, is_key: bool) -> Result<(), Diagnostic> {
    let written = scalar.text();
    if !written.contains(NO_BREAK_SPACE) {
        return Ok(());
    }
    let source = &scalar.source;
    let before = source.text[..scalar.start as usize]
        .rsplit('\n')
        .next()
        .unwrap_or_default();
    let begins_line = before.trim_matches([' ', '-']).is_empty();
    let is_misplaced = |line: u32, text: &str| {
        let may_be_key = begins_line || line > scalar.line;
        is_key || may_be_key && (margin(text).contains(NO_BREAK_SPACE) || text.contains(":\u{a0}"))
    };
    match (scalar.line..)
        .zip(written.lines())
        .find(|&(line, text)| is_misplaced(line, text))
    {
        Some((line, _)) => {
            let space = search(source, line, |_, text| text.find(NO_BREAK_SPACE));
            Err(no_break_space(space.as_ref().unwrap_or(scalar)))
        }
        None => Ok(()),
    }
}

fn no_break_space(origin: &Origin) -> Diagnostic {
    Diagnostic::error(
        "this line has a no-break space (U+00A0), which YAML does not take for a space",
    )
    .at(origin)
    .help(
        "replace each with a plain space; they come of copying from a web page or a chat"
            .to_owned(),
    )
}
