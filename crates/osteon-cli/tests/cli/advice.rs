//! What messages say to do, and the flags as other front ends get them.

use osteon::io::Warning;
use osteon::prelude::*;
use osteon::structure::Check;
use osteon_cli::flags;

use crate::Scratch;

#[test]
fn each_assumption_names_a_flag_of_its_command() {
    let scratch = Scratch::with("quirks/clean.bvh");
    for (kind, command, flag) in [
        ("up_assumed", "convert", "up"),
        ("no_bones", "convert", "body"),
        ("rate_assumed", "convert", "fps"),
        ("unit_assumed", "convert", "unit"),
        ("clip_assumed", "convert", "clip"),
        ("root_assumed", "convert", "root"),
        ("turned_upright", "convert", "target_up"),
        ("others_left_out", "convert", "individual"),
        ("calibration_pose_hidden", "view", "keep_calibration"),
        ("frames_thinned", "view", "start"),
        ("foot_slope_estimated", "angles", "static"),
        ("low_confidence", "angles", "min_confidence"),
        ("no_structure", "angles", "structure"),
    ] {
        assert_eq!(Warning::new(kind, "").option(), Some(flag));
        let help = scratch.succeeds(&format!("{command} --help")).out;
        assert!(help.contains(&format!("--{}", flag.replace('_', "-"))), "{flag}");
    }
    assert_eq!(Warning::new("anything_else", "").option(), None);
}

#[test]
fn gaps_in_a_folder_point_to_filling() {
    let scratch = Scratch::with("quirks/clean.bvh");
    std::fs::create_dir(scratch.path("in")).unwrap();
    let rows =
        "keypoint,frame,x,y,z\na,0,1,2,3\na,1,,,\na,2,1,2,4\nb,0,2,2,2\nb,1,2,2,3\nb,2,2,2,4\n";
    std::fs::write(scratch.path("in/gap.csv"), rows).unwrap();
    assert!(scratch.succeeds("prepare in -o set").err.contains("(see --fill)"));
}

#[test]
fn the_best_loop_is_told_in_seconds_of_the_file() {
    let scratch = Scratch::with("samples/straight/adult.bvh");
    let said = scratch.succeeds("trim in.bvh --start 1 --loop -o loop.bvh").err;
    let times: Vec<f64> = said.split(' ').filter_map(|word| word.parse().ok()).collect();
    let frames = scratch.json("info loop.bvh --json")["frames"].as_f64().unwrap();
    assert!(
        (1.0..4.0).contains(&times[0])
            && (times[1] - times[0] - (frames - 1.0) / 30.0).abs() < 2e-3,
        "{said}"
    );
}

#[test]
fn flags_become_the_libraries_options() {
    let words = |line: &str| line.split(' ').map(String::from).collect::<Vec<_>>();
    assert_eq!(flags::check(&words("--jump=0.5")).unwrap(), Check::new().jump(0.5));
    let (steps, rigid) = flags::cleaning(&words("--fill=3 --rigid")).unwrap();
    assert_eq!((steps, rigid), (Cleaning::new().fill(3), true));
    assert_eq!(
        flags::reader(&words("--clip=wave")).unwrap(),
        osteon::io::Reader::new().clip("wave")
    );
    assert_eq!(flags::writer(&words("--scale=2")).unwrap(), osteon::io::Writer::new().scale(2.0));
    assert_eq!(flags::retargeting(&words("--no-foot-ik")).unwrap(), Retarget::new().foot_ik(false));
    assert_eq!(
        flags::split(&words("--split=0.75")).unwrap(),
        Some(osteon::dataset::Split::new(0.75))
    );
    assert!(flags::check(&words("--jumps=1")).unwrap_err().to_string().contains("jump"));
}
