//! The lower-body markers of gait laboratories.

use osteon_skeleton::Side;

use super::presets::entries;
use super::{Leg, Segment, Structure, StructureBuilder};

/// The pelvis's four markers and two midpoints, and segments as `name:from:to` with `*` for a side.
fn markers(
    sides: [&str; 2],
    [front, back]: [&str; 2],
    points: &str,
    legs: &str,
) -> StructureBuilder {
    let segments = format!("*_pelvis:mid_asis:{front} *_crest:{front}:{back} {legs}");
    let segments = entries(&segments, sides, 1).into_iter();
    let [front_pair, back_pair] = [front, back].map(|point| sides.map(|it| point.replace('*', it)));
    Structure::builder()
        .points(entries::<1>(&format!("{front} {back} {points}"), sides, 0).concat())
        .segments(segments.map(|[name, from, to]| Segment::new(from, to).named(name)))
        .segment(Segment::new(&back_pair[0], &back_pair[1]).named("sacrum"))
        .midpoint("mid_asis", front_pair)
        .midpoint("mid_psis", back_pair)
        .root("mid_asis")
}

pub(super) fn plug_in_gait() -> Structure {
    let legs = "*_thigh:*ASI:*KNE *_thigh_wand:*KNE:*THI *_shank:*KNE:*ANK *_shank_wand:*ANK:*TIB \
        *_heel:*ANK:*HEE *_foot:*ANK:*TOE *_sole:*HEE:*TOE";
    let builder = markers(["L", "R"], ["*ASI", "*PSI"], "*THI *KNE *TIB *ANK *HEE *TOE", legs);
    builder.source("plug-in-gait").build().expect("every preset is tested")
}

pub(super) fn opencap() -> Structure {
    let points = "*_knee_study *_mknee_study *_ankle_study *_mankle_study *_calc_study *_toe_study";
    let legs = "*_knee:*_knee_study:*_mknee_study *_shank:*_knee_study:*_ankle_study \
        *_ankle:*_ankle_study:*_mankle_study *_heel:*_ankle_study:*_calc_study \
        *_sole:*_calc_study:*_toe_study";
    let mut builder = markers(["L", "r"], ["*.ASIS_study", "*.PSIS_study"], points, legs).pelvis(
        ["L.ASIS_study", "r.ASIS_study"],
        "mid_asis",
        "mid_psis",
    );
    for (side, letter) in [(Side::Left, "L"), (Side::Right, "r")] {
        let marker = |name: &str| format!("{letter}_{name}_study");
        let hip = format!("{}HJC_study", letter.to_uppercase());
        let [knee, ankle] = ["knee", "ankle"].map(|joint| format!("{side}_{joint}_centre"));
        builder = builder
            .points([&hip])
            .segment(
                Segment::new(format!("{letter}.ASIS_study"), &hip).named(format!("{side}_hip")),
            )
            .segment(Segment::new(&hip, marker("knee")).named(format!("{side}_thigh")))
            .midpoint(&knee, ["knee", "mknee"].map(marker))
            .midpoint(&ankle, ["ankle", "mankle"].map(marker))
            .leg(
                side,
                Leg {
                    hip: &hip,
                    knee: [&knee, &marker("knee")],
                    ankle: [&ankle, &marker("ankle")],
                    foot: [&marker("calc"), &marker("toe")],
                },
            );
    }
    builder.source("opencap").build().expect("every preset is tested")
}
