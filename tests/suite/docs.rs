//! The docs show real output and real pictures. `TRYCMD=overwrite cargo test docs` rewrites both.

use crate::support::{Folder, podsim, root};

#[test]
fn every_command_prints_what_the_docs_show() {
    trycmd::TestCases::new().case("README.md").case("docs/*.md");
}

#[test]
fn every_picture_is_current() {
    let pictures = [
        ("lesson", "lesson"),
        (
            "readiness",
            "liveness-dead-port --vs both-probes-dead-port --duration 5m",
        ),
        (
            "cascade",
            "liveness-on-dependency --vs readiness-on-dependency",
        ),
        ("whole-life", "whole-life"),
        (
            "real-and-simulated",
            "tests/recordings/1.34/liveness-dead-port/take-1.jsonl --vs liveness-dead-port --seed 1",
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
        if std::env::var("TRYCMD").is_ok_and(|mode| mode == "overwrite") {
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
