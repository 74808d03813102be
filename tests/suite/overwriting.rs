//! No command writes over a file that it has read, or that holds something else.

use crate::support::{Folder, root, workload};

const MANIFEST: &str = include_str!("../files/out-overwrites-manifest.yaml");

#[test]
fn no_output_replaces_a_file_that_was_read() {
    let folder = Folder::with("k/m.yaml", MANIFEST);
    let scenario = "manifests: [../k/m.yaml]\nduration: 1m\n";
    folder.write("scenarios/s.yaml", scenario);
    folder.write("plain.svg", MANIFEST);
    folder.run("test --update").says(0, &[]);
    let golden = folder.read("golden/s.jsonl");
    let dump =
        std::fs::read_to_string(root().join("tests/incidents/slow-start/dump.json")).unwrap();
    folder.write("dumps/dump.json", &dump);
    std::fs::hard_link(folder.path("k/m.yaml"), folder.path("linked.txt")).unwrap();
    for line in [
        "run k --out k/m.yaml",
        "run k --out linked.txt",
        "run scenarios/s.yaml --out k/m.yaml",
        "run scenarios/s.yaml --manifests plain.svg --out plain.svg",
        "run golden/s.jsonl -o jsonl --out golden/s.jsonl",
        "check lesson --baseline k --out k/m.yaml",
        "sweep scenarios/s.yaml --seeds 2 --out k/../k/m.yaml",
        "plot lesson --vs plain.svg --out plain.svg",
        "test --junit scenarios/s.yaml",
        "test --junit k/m.yaml",
        "test --junit golden/s.jsonl",
        "diagnose dumps --out dumps/dump.json",
    ] {
        folder.run(line).says(2, &["would replace the input"]);
    }
    assert_eq!(folder.read("k/m.yaml"), MANIFEST);
    assert_eq!(folder.read("plain.svg"), MANIFEST);
    assert_eq!(folder.read("scenarios/s.yaml"), scenario);
    assert_eq!(folder.read("golden/s.jsonl"), golden);
    assert_eq!(folder.read("dumps/dump.json"), dump);
}

#[cfg(unix)]
mod unix {
    use std::fs::{File, Permissions};
    use std::os::unix::fs::{PermissionsExt, symlink};
    use std::process::Command;

    use super::*;

    fn command(folder: &Folder, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_podsim"));
        command.current_dir(folder.path("")).args(line.split(' '));
        command
    }

    #[test]
    fn nor_one_that_was_reached_by_a_link_or_as_standard_input() {
        let folder = Folder::with("m.yaml", MANIFEST);
        symlink("m.yaml", folder.path("page.html")).unwrap();
        folder
            .run("plot m.yaml --out page.html")
            .says(2, &["would replace"]);
        let input = File::open(folder.path("m.yaml")).unwrap();
        let piped = command(&folder, "run - --out m.yaml").stdin(input).output();
        assert_eq!(piped.unwrap().status.code(), Some(2));
        assert_eq!(folder.read("m.yaml"), MANIFEST);
    }

    #[test]
    fn a_replaced_file_keeps_its_mode() {
        let folder = Folder::with("out.txt", "old");
        for mode in [0o600, 0o666] {
            std::fs::set_permissions(folder.path("out.txt"), Permissions::from_mode(mode)).unwrap();
            folder.run("run lesson --out out.txt").says(0, &[]);
            let kept = folder
                .path("out.txt")
                .metadata()
                .unwrap()
                .permissions()
                .mode();
            assert_eq!(kept & 0o777, mode);
        }
        assert!(folder.read("out.txt").contains("CrashLoopBackOff"));
    }

    #[test]
    fn an_interrupt_leaves_nothing_behind() {
        let folder = Folder::with("old.txt", "old");
        for out in ["old.txt", "new/out.txt"] {
            let line = format!("run liveness-dead-port --speed 1x --out {out}");
            let mut child = command(&folder, &line).spawn().unwrap();
            std::thread::sleep(std::time::Duration::from_millis(500));
            child.kill().unwrap();
            child.wait().unwrap();
        }
        assert_eq!(folder.path("").read_dir().unwrap().count(), 1);
        assert_eq!(folder.read("old.txt"), "old");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_log_that_standard_output_appends_to_keeps_what_it_held() {
    let folder = Folder::with("app.log", "earlier\n");
    let log = std::fs::File::options()
        .append(true)
        .open(folder.path("app.log"))
        .unwrap();
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_podsim"));
    assert!(
        command
            .args(["run", "crash-loop", "--out", "/dev/stdout"])
            .stdout(log)
            .status()
            .unwrap()
            .success()
    );
    assert!(folder.read("app.log").starts_with("earlier\nNAME"));
}

#[test]
fn an_input_is_never_overwritten() {
    let folder = Folder::with("web.yaml", workload("Deployment", "", ""));
    folder
        .run("run web.yaml --out ./web.yaml")
        .says(2, &["would replace the input"]);
    assert!(folder.read("web.yaml").contains("Deployment"));
}
