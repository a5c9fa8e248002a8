//! `--help`, `--version` and completions.

use std::fs;

use crate::Scratch;

/// As `--help` lists them.
pub fn commands(scratch: &Scratch) -> Vec<String> {
    let help = scratch.succeeds("--help").out;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names = listed.take_while(|line| !line.is_empty()).map(|line| line[2..].split(' ').next());
    let names: Vec<_> =
        names.flatten().filter(|name| !["", "help"].contains(name)).map(str::to_owned).collect();
    assert!(names.iter().any(|name| name == "batches"), "{help}");
    names
}

#[test]
fn every_command_has_examples_and_they_run() {
    // An example that reads one of these, which the samples cannot stand in for, is only parsed.
    let absent = [
        "character.glb",
        "joints.toml",
        "trial.",
        "walk.c3d",
        "trials",
        "mouse.",
        "fox.glb",
        "S001.skeleton",
        "generated.npy",
        "features.npy",
    ];
    let scratch = Scratch::with_samples();
    fs::rename(scratch.path("in"), scratch.path("captures")).unwrap();
    for name in ["walk.bvh", "actor.bvh", "mirrored.bvh"] {
        fs::copy(scratch.path("captures/straight/adult.bvh"), scratch.path(name)).unwrap();
    }
    scratch.succeeds("convert walk.bvh -o points.csv");
    let prefixes = commands(&scratch).into_iter().map(|command| command + " ");
    for prefix in [String::new()].into_iter().chain(prefixes) {
        let help = scratch.succeeds(&format!("{prefix}--help")).out;
        let (_, examples) = help.split_once("\nExample").expect(&help);
        assert!(examples.lines().count() > 1, "{help}");
        for example in examples.lines().skip(1) {
            let arguments = example.strip_prefix("  osteon ").expect(example);
            assert!(arguments.starts_with(&prefix), "{example}");
            let ran = scratch.run(arguments.split(" > ").next().unwrap());
            let lacks_input = ran.status == 1 && absent.iter().any(|name| ran.err.contains(name));
            assert!(ran.status == 0 || lacks_input, "{example}: {ran:?}");
        }
    }
}

#[test]
fn the_version_is_the_package_s() {
    let ran = Scratch::with("quirks/clean.bvh").succeeds("--version");
    assert_eq!(ran.out, format!("osteon {}\n", env!("CARGO_PKG_VERSION")));
}

#[test]
fn completions_know_the_commands_and_their_flags() {
    let scratch = Scratch::with("quirks/clean.bvh");
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        let script = scratch.succeeds(&format!("completions {shell}")).out;
        assert!(script.contains("batches") && script.contains("world-size"), "{shell}");
    }
    scratch.fails("completions tcsh", 2, "bash");
}

#[test]
fn a_flag_for_reading_is_no_option_of_a_call_on_what_has_been_read() {
    let refusal = osteon_cli::flags::pipeline(&["--up=+z".to_owned()]).unwrap_err().to_string();
    assert!(refusal.starts_with("--up is no option here") && refusal.contains("--mirror"));
}
