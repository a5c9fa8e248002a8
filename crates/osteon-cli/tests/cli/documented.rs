//! Runs the documented command lines in documented.txt.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use tempfile::TempDir;

use crate::help::commands;
use crate::{Scratch, data};

const SCRIPT: &str = include_str!("documented.txt");

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in from.read_dir().unwrap().map(Result::unwrap) {
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() {
            copy(&from, &to);
        } else {
            fs::copy(from, to).unwrap();
        }
    }
}

/// `step` is a command's arguments, and then a line for each thing that is expected of it.
fn run(scratch: &Scratch, step: &str) {
    let mut lines = step.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    let ran = scratch.run(lines.next().unwrap());
    let mut status = 0;
    for line in lines {
        let holds = match line.trim_start().split_once(' ').unwrap() {
            ("status", number) => {
                status = number.parse().unwrap();
                true
            }
            ("prints", text) => ran.out.contains(text),
            ("keys", keys) => serde_json::from_str::<serde_json::Value>(&ran.out)
                .is_ok_and(|json| keys.split(' ').all(|key| json.get(key).is_some())),
            ("writes", rest) => {
                let (file, text) = rest.split_once(' ').unwrap();
                fs::read(scratch.path(file))
                    .is_ok_and(|bytes| String::from_utf8_lossy(&bytes).contains(text))
            }
            _ => panic!("cannot read `{line}`"),
        };
        assert!(holds, "osteon {step}\nfails at `{line}`: {ran:?}");
    }
    assert_eq!(ran.status, status, "osteon {step}\n{}", ran.err);
}

#[test]
fn documented_command_lines_work() {
    let scratch = Scratch(TempDir::new().unwrap());
    copy(&data("../compat/samples/0.1/sources"), &scratch.path(""));
    fs::write(scratch.path("retarget.toml"), "Head = []\nLeftHand = \"LeftForeArm\"").unwrap();
    SCRIPT.split("\nosteon ").skip(1).for_each(|step| run(&scratch, step));
}

#[test]
fn every_flag_is_in_a_command_line() {
    let scratch = Scratch(TempDir::new().unwrap());
    for command in commands(&scratch) {
        let start = format!("osteon {command} ");
        let lines = SCRIPT.lines();
        let used: BTreeSet<_> = lines
            .filter(|line| line.starts_with(&start))
            .flat_map(|line| line.split([' ', '=']))
            .collect();
        assert!(!used.is_empty(), "no line runs `{start}`");
        let help = scratch.succeeds(&format!("{command} --help")).out;
        // A flag's own line has it in the seventh column.
        let flags = help.lines().filter_map(|line| line.get(6..)?.split([' ', '[']).next());
        let flags: Vec<_> = flags.filter(|word| word.starts_with("--")).collect();
        assert!(flags.contains(&"--help"), "{help}");
        for flag in flags {
            // Every command that reads motion shares the one `--body`, which one line runs.
            assert!(
                ["--help", "--body"].contains(&flag) || used.contains(flag),
                "no line runs `{start}{flag}`"
            );
        }
    }
}
