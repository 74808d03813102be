//! The docs show real output and real pictures. `TRYCMD=overwrite cargo test docs` rewrites both.

use podsim::Stream;

use crate::shell::Terminal;
use crate::support::{Folder, podsim, root};

/// trycmd would pass over a command whose binary it cannot find.
fn cases() -> trycmd::TestCases {
    let cases = trycmd::TestCases::new();
    cases.register_bin("podsim", std::path::Path::new(env!("CARGO_BIN_EXE_podsim")));
    cases
}

#[test]
fn every_command_prints_what_the_docs_show() {
    cases()
        .case("README.md")
        .case("docs/*.md")
        .skip("docs/tutorial-*.md");
}

/// They write files, so each runs in a scratch folder, which trycmd takes from the page's name.
#[test]
fn every_tutorial_works_as_it_is_written() {
    for name in ["tutorial-restarts", "tutorial-ci", "tutorial-peak"] {
        let kept = root().join(format!("docs/{name}.md"));
        let folder = Folder::with("page.md", std::fs::read(&kept).unwrap());
        for file in [
            "examples/peak.yaml",
            "examples/web.yaml",
            "examples/web-edited.yaml",
            "tests/incidents/slow-start/dump.json",
        ] {
            folder.write(
                &format!("page.in/{file}"),
                std::fs::read(root().join(file)).unwrap(),
            );
        }
        cases().case(folder.path("page.md")).run();
        if is_overwriting() {
            std::fs::copy(folder.path("page.md"), kept).unwrap();
        }
    }
}

/// A page's blocks of `shell-session`, with what each command prints now. A block of YAML whose
/// first line is a comment is the file of that name.
fn with_sessions_played(page: &str) -> String {
    let (mut played, mut files, mut terminal) = (String::new(), Vec::new(), None::<Terminal>);
    for (place, part) in page.split("```").enumerate() {
        played += if place > 0 { "```" } else { "" };
        if let Some(file) = part.strip_prefix("yaml\n# ") {
            files.push((file.lines().next().unwrap().to_owned(), format!("# {file}")));
        }
        let Some(session) = part.strip_prefix("shell-session\n") else {
            played += part;
            continue;
        };
        played += "shell-session\n";
        for line in session.lines().filter(|line| line.starts_with("$ ")) {
            played += &format!("{line}\n");
            match line.strip_prefix("$ podsim shell").map(str::trim) {
                Some("") => terminal = Some(Terminal::new()),
                Some(flag) if flag.starts_with("--seed") => {
                    terminal = Some(Terminal::on(&flag.replace("--seed", "seed:")))
                }
                Some(name) => terminal = Some(Terminal::built_in(name)),
                None => {
                    let terminal = terminal.as_mut().unwrap();
                    terminal.disk.0.extend(files.clone());
                    let pieces = terminal.reply(line).pieces.into_iter();
                    let printed: String = pieces
                        .filter(|piece| piece.0 != Stream::Note)
                        .map(|piece| piece.1)
                        .collect();
                    played.extend(printed.lines().map(|line| format!("{}\n", line.trim_end())));
                }
            }
        }
    }
    played
}

#[test]
fn every_session_of_the_shell_prints_what_the_docs_show() {
    for name in ["README.md", "docs/course.md", "docs/shell.md"] {
        let page = std::fs::read_to_string(root().join(name)).unwrap();
        let played = with_sessions_played(&page);
        if is_overwriting() {
            std::fs::write(root().join(name), &played).unwrap();
        }
        assert!(is_overwriting() || played == page, "{name} is stale");
    }
}

fn is_overwriting() -> bool {
    std::env::var("TRYCMD").is_ok_and(|mode| mode == "overwrite")
}

#[test]
fn the_readme_shows_its_manifest_as_it_is() {
    assert!(include_str!("../../README.md").contains(include_str!("../../examples/pod.yaml")));
}

#[test]
fn the_tutorial_of_the_peak_shows_its_scenario_as_it_is() {
    let tutorial = include_str!("../../docs/tutorial-peak.md");
    assert!(tutorial.contains(include_str!("../../examples/peak.yaml")));
}

#[test]
fn every_picture_is_current() {
    let pictures = [
        ("lesson", "lesson"),
        ("slow-start", "examples/pod.yaml --set startup=45s"),
        (
            "readiness",
            "liveness-dead-port --vs both-probes-dead-port --duration 5m",
        ),
        (
            "cascade",
            "liveness-on-dependency --vs readiness-on-dependency",
        ),
        ("whole-life", "whole-life"),
        ("spiral", "overload-spiral"),
        (
            "real-and-simulated",
            "tests/recordings/1.34/liveness-dead-port/take-1.jsonl --vs liveness-dead-port --kubernetes 1.34 --seed 1",
        ),
    ];
    for (name, arguments) in pictures {
        let (folder, kept) = (
            Folder::new(),
            root().join(format!("docs/images/{name}.svg")),
        );
        podsim(&format!(
            "plot {arguments} --out '{}'",
            folder.path("new.svg").display()
        ))
        .says(0, &[]);
        if is_overwriting() {
            std::fs::copy(folder.path("new.svg"), &kept).unwrap();
        }
        assert!(
            std::fs::read_to_string(&kept).unwrap() == folder.read("new.svg"),
            "{} is stale",
            kept.display()
        );
    }
}

#[test]
fn every_scenario_is_built_in_and_in_the_course() {
    let (list, course) = (
        podsim("list").out,
        std::fs::read_to_string(root().join("docs/course.md")).unwrap(),
    );
    for entry in root().join("scenarios").read_dir().unwrap() {
        let name = entry
            .unwrap()
            .path()
            .file_stem()
            .unwrap()
            .to_str()
            .unwrap()
            .to_owned();
        assert!(
            list.contains(&format!("\n{name} ")) && course.contains(&name),
            "{name}"
        );
    }
}
