//! Confidence, filled points, folders of trials and OpenSim's files.

use std::fs;

use crate::Scratch;

/// A knee that bends by 90°, with an ankle that the tracker only guessed in the second frame.
fn guessed() -> Scratch {
    let scratch = Scratch::with_samples();
    let structure = "segments = [{ from = \"hip\", to = \"knee\" }, { from = \"knee\", to = \"ankle\" }]\n\
        joints = [{ name = \"knee\", a = \"hip-knee\", b = \"knee-ankle\" }]";
    fs::write(scratch.path("leg.toml"), structure).unwrap();
    let rows = (0..3).map(|time| {
        let ankle = ["1,0,0.9", "-7,0,0.02", "1,0,0.8"][time];
        format!("hip,{time},0,1,1\nknee,{time},0,0,1\nankle,{time},{ankle}\n")
    });
    let rows: String = rows.collect();
    fs::write(scratch.path("leg.csv"), format!("keypoint,time,x,y,confidence\n{rows}")).unwrap();
    scratch
}

#[test]
fn angles_leave_out_guessed_points() {
    let (scratch, command) = (guessed(), "angles leg.csv --structure leg.toml --degrees");
    let ran = scratch.succeeds(command);
    assert!(ran.out.contains("knee,1,,0.02") && ran.err.contains("1 of 9 points"), "{ran:?}");
    assert!(
        scratch.succeeds(&format!("{command} --min-confidence 0")).out.contains("knee,1,-90.0,")
    );
}

#[test]
fn filled_points_are_marked_and_have_their_neighbours_confidence() {
    let scratch = guessed();
    scratch.succeeds("clean leg.csv -o clean.csv");
    let text = scratch.text("clean.csv");
    assert!(text.starts_with("individual,keypoint,time,x,y,confidence,filled\n"), "{text}");
    assert!(text.contains("ankle,0,1.0,0.0,0.9,0\n") && text.contains("ankle,1,1.0,0.0,0.8,1\n"));
    let angles = scratch.succeeds("angles clean.csv --structure leg.toml --degrees");
    assert!(angles.out.contains("knee,1,90.0,0.8") && angles.err.is_empty(), "{angles:?}");
}

#[test]
fn a_folder_gives_each_files_rows_under_its_trial() {
    let scratch = guessed();
    fs::write(scratch.path("in/notes.csv"), "subject,age\na,30\n").unwrap();
    for command in [
        "angles",
        "angles --summary",
        "segments",
        "speeds",
        "clean",
        "gait --events",
        "gait --cycles",
        "gait",
    ] {
        let (all, one) = (
            scratch.succeeds(&format!("{command} in")),
            scratch.succeeds(&format!("{command} in/turning/child.bvh")),
        );
        assert!(
            all.err.contains("notes.csv") && all.out.contains("\nstraight/adult,"),
            "{command}"
        );
        let own = all
            .out
            .lines()
            .filter_map(|line| line.strip_prefix("trial,").or(line.strip_prefix("turning/child,")));
        let cells = |line: &str| {
            line.split(',')
                .map(|it| it.parse::<f64>().map_err(|_| it.to_owned()))
                .collect::<Vec<_>>()
        };
        assert!(own.map(cells).eq(one.out.lines().map(cells)), "{command}");
    }
    fs::copy(scratch.path("leg.csv"), scratch.path("in/leg.csv")).unwrap();
    assert_eq!(scratch.run("check in --min-confidence 0.5 -o found.csv").status, 1);
    assert!(scratch.text("found.csv").contains("\nleg,individual1,gap,ankle,1,1,"));
    scratch.fails("clean in -o in/leg.csv", 1, "never overwritten");
    scratch.fails("angles in/turning -o out.mot", 2, "holds one trial");
}

#[test]
fn a_mot_file_has_a_column_for_each_joint() {
    let scratch = guessed();
    scratch.fails("angles leg.csv --structure leg.toml -o out.mot", 1, "(see --fps)");
    scratch.succeeds("angles leg.csv --structure leg.toml --degrees --fps 10 -o out.mot");
    let header = "Coordinates\nversion=1\nnRows=3\nnColumns=2\ninDegrees=yes\nendheader\n";
    assert_eq!(scratch.text("out.mot"), format!("{header}time\tknee\n0\t90\n0.1\tnan\n0.2\t90\n"));
}
