//! Real tracker files, and faults planted in them.

use std::path::PathBuf;

use osteon::nalgebra::Vector3;
use osteon::prelude::*;
use osteon::structure::{FindingKind, Segment};
use osteon::tracks::open_structure;

use crate::common::take_of;
use crate::common::tracks::{moved, position, same_rows};

fn file(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("OSTEON_DATA").expect("run `cargo xtask corpus FOLDER`"))
        .join("tracks")
        .join(name)
}

fn table(name: &str) -> PointTable {
    Tracks::open(file(name)).unwrap().table
}

#[test]
#[ignore = "needs the recordings"]
fn every_file_opens_with_the_figures_that_its_source_lists() {
    let files: Vec<_> = file("").read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(files.len() >= 16);
    for path in files {
        match path.extension().unwrap() == "json" {
            true => assert!(!open_structure(&path).unwrap().segments().is_empty()),
            false => assert!(Tracks::open(&path).unwrap().table.row_count() > 0),
        }
    }
    let missing =
        |name: &str| table(name).series().map(|series| series.missing_count()).sum::<usize>();
    assert_eq!(
        ["opensim_walking.c3d", "anipose_mouse_paw.csv", "sleap_fragmented_tracks.analysis.csv"]
            .map(missing),
        [10455, 802, 432]
    );
    let sum = |name: &str| {
        table(name)
            .series()
            .flat_map(|series| series.columns())
            .flatten()
            .filter(|value| !value.is_nan())
            .sum::<f64>()
    };
    assert!(
        (sum("opensim_walking.c3d") - 34767245.3).abs() < 0.1
            && (sum("sleap_three_mice.analysis.h5") - 2281490.937).abs() < 1e-3
    );
    assert!(same_rows(&table("dlc_multi_mice.csv"), &table("tidy_two_mice.csv"), 0.0));
    let flies = open_structure(file("sleap_skeleton_flies13.json")).unwrap();
    assert_eq!(
        (flies.points().len(), flies.segments().len(), flies.pairs().len(), flies.root()),
        (13, 12, 5, Some("thorax1"))
    );
}

#[test]
#[ignore = "needs the recordings"]
fn a_binary_file_that_is_cut_anywhere_is_refused() {
    for name in ["opensim_walking.c3d", "sleap_three_mice.analysis.h5"] {
        let bytes = std::fs::read(file(name)).unwrap();
        // The last block may be padding.
        assert!(
            (0..bytes.len() - 512)
                .step_by(bytes.len() / 97)
                .all(|end| Tracks::from_bytes(&bytes[..end]).is_err()),
            "{name}"
        );
    }
}

#[test]
#[ignore = "needs the recordings"]
fn planted_faults_are_found_at_their_frames() {
    let cases = [
        (
            "opensim_walk.trc",
            "R.ASIS R.Thigh.Front R.Shank.Front R.Heel R.Toe.Tip",
            "L.Toe.Tip",
            300.0,
            60,
        ),
        ("pose2sim_balancing.trc", "Neck RShoulder RElbow", "LElbow", 0.5, 24),
        (
            "dlc_multi_mice.csv",
            "tailbase spine4 spine3 spine2 spine1 shoulder snout leftear",
            "rightear",
            80.0,
            12,
        ),
        ("lightningpose_fly_camA.csv", "L3A L2A L1A", "R1A", 30.0, 200),
    ];
    for (name, chain, partner, leap, first) in cases {
        let (chain, mut real) = (chain.split(' ').collect::<Vec<_>>(), table(name));
        real = real.select("individual", &["individual1"]).unwrap();
        let (parent, tip) = (chain[chain.len() - 2], chain[chain.len() - 1]);
        let segments = chain.windows(2).map(|ends| Segment::new(ends[0], ends[1]));
        real.attach(
            Structure::builder()
                .points(chain.iter().chain([&partner]).copied())
                .segments(segments)
                .build()
                .unwrap(),
        )
        .unwrap();
        let frames = first..=first + 4;
        for kind in [FindingKind::Length, FindingKind::Swap, FindingKind::Jump] {
            let faulty = moved(&real, |point, frame, at| match kind {
                _ if !frames.contains(&frame) => at,
                FindingKind::Swap if point == partner => position(&real, tip, frame),
                _ if point != tip => at,
                FindingKind::Swap => position(&real, partner, frame),
                FindingKind::Length => at + 0.8 * (at - position(&real, parent, frame)),
                _ => at + Vector3::y() * leap,
            });
            let has_it = |table: &PointTable| {
                let findings = table.check().unwrap().findings;
                findings.iter().any(|finding| {
                    finding.kind == kind
                        && finding.name.contains(tip)
                        && (finding.first_frame..=finding.last_frame) == frames
                })
            };
            assert!(
                has_it(&faulty) && !has_it(&real),
                "{name}, {kind}:\n{:#}",
                faulty.check().unwrap()
            );
        }
    }
}

#[test]
#[ignore = "needs the recordings"]
fn a_clean_walk_has_no_findings_after_its_calibration_frame() {
    let walks: Vec<_> = crate::real_files()
        .into_iter()
        .filter(|(name, path)| name.ends_with("_walk") && path.parent().unwrap().ends_with("cmu"))
        .collect();
    assert!(walks.len() >= 5);
    for (name, path) in walks {
        let take = take_of(&Document::open(path).unwrap());
        let report = osteon::fit::point_table(&take, Space::Joint).unwrap().check().unwrap();
        assert!(report.findings.iter().all(|finding| finding.last_frame == 0), "{name}:\n{report}");
        assert_eq!(
            report.findings.is_empty(),
            !take.starts_with_calibration_pose().unwrap(),
            "{name}"
        );
    }
}
