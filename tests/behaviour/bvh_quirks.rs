//! Each file in tests/data/quirks gives the result that cases.tsv states.

use osteon::bvh::{Error, Extracted, PositionChannels, Warning};
use osteon::nalgebra::Vector3;
use osteon::prelude::*;

use crate::common::{
    bvh_files, gap, matrix_of, own_data, points, rotation_matrices, take_of, world,
};
use crate::refused;

fn open(name: &str) -> Result<Document, Error> {
    Document::open(own_data(&format!("quirks/{name}.bvh")))
}

fn take(name: &str) -> Take {
    take_of(&open(name).unwrap())
}

/// The clean file has no feet, so its up axis is always assumed.
fn warnings(document: &Document) -> Vec<String> {
    let Extracted { warnings, .. } = document.extract(&Extract::new().root_index(0)).unwrap();
    warnings
        .iter()
        .filter(|warning| **warning != Warning::UpAssumed)
        .map(ToString::to_string)
        .collect()
}

fn angles(take: &Take, joint: usize) -> Vec<f64> {
    let values = take.arrays().joint_rot().unwrap().array().to_vec::<f64>();
    values
        .chunks(3)
        .skip(joint)
        .step_by(take.skeleton().joint_count())
        .flatten()
        .map(|angle| angle.to_degrees())
        .collect()
}

fn parents(skeleton: &Skeleton) -> Vec<i32> {
    skeleton
        .parents(Space::Joint)
        .iter()
        .map(|parent| parent.map_or(-1, |parent| parent as i32))
        .collect()
}

/// Checks the values that cases.tsv spells out for one file.
fn check_stated_values(name: &str, document: &Document, clean: &Take) {
    let skeleton = document.skeleton().unwrap();
    let names = skeleton.names(Space::Joint);
    let take = document.extract(&Extract::new().root_index(0)).unwrap().take;
    let same_world = || gap(&world(&take, Space::Node), &world(clean, Space::Node)) < 1e-6;
    let same_angles =
        |joints: &[usize]| joints.iter().all(|&joint| angles(&take, joint) == angles(clean, joint));
    let plain = clean.skeleton().names(Space::Joint);
    let holds = match name {
        "clean" => {
            names == ["Hips", "Spine", "Head", "Thigh", "Shin"]
                && (parents(&skeleton), skeleton.node_count(), document.channel_count())
                    == (vec![-1, 0, 1, 0, 3], 7, 18)
                && skeleton.euler_orders() == [EulerOrder::Zxy; 5]
                && (take.frame_count(), document.frame_time()) == (3, Some(0.04))
                && world(&take, Space::Joint)[..3] == [1.0, 36.0, -2.0]
        }
        "six_channels_moving" => {
            let thigh: Vec<_> = points(take.arrays().joint_offset().unwrap())
                .into_iter()
                .skip(3)
                .step_by(5)
                .collect();
            thigh == [4.0, 5.0, 6.0].map(|x| Vector3::new(x, -2.0, 0.0))
                && same_angles(&[0, 1, 2, 3, 4])
                && take.skeleton() == clean.skeleton()
        }
        "zero_offsets" => {
            skeleton.joints().all(|joint| joint.rest().translation == Vector3::zeros())
                && same_world()
        }
        "root_offset" => {
            take.skeleton().nodes()[0].rest().translation == Vector3::new(1.0, 36.0, -2.0)
                && same_world()
        }
        "rotation_orders" => {
            skeleton
                .euler_orders()
                .iter()
                .map(|order| order.name())
                .eq(["XYZ", "ZYX", "YXZ", "YZX", "XZY"])
                && gap(&rotation_matrices(take.arrays()), &rotation_matrices(clean.arrays())) < 1e-6
                && same_world()
        }
        "channels_zero" | "channels_absent" => {
            document.channel_count() == 15
                && angles(&take, 1) == [0.0; 9]
                && same_angles(&[0, 2, 3, 4])
        }
        "one_channel" => {
            let (found, order) = (angles(&take, 4), skeleton.euler_orders()[4]);
            let about_x = |(angles, x): (&[f64], f64)| {
                let radians: Vec<_> = angles.iter().map(|angle| angle.to_radians()).collect();
                let expected =
                    matrix_of(&[x.to_radians(), 0.0, 0.0], Representation::AxisAngle, order);
                (matrix_of(&radians, Representation::Euler, order) - expected).norm() < 1e-12
            };
            document.channel_count() == 16 && found.chunks(3).zip([45.0, 30.0, 15.0]).all(about_x)
        }
        "root_rotation_only" => {
            take.arrays().root_pos().to_vec::<f64>() == [0.0; 9] && same_angles(&[0, 1, 2, 3, 4])
        }
        "no_end_site_first" => {
            parents(&skeleton) == [-1, 0, 1, 0, 3]
                && skeleton.names(Space::Node)[5..] == ["EndSiteShin"]
        }
        "zero_length_bone" => {
            document.nodes()[1].offset() == [0.0; 3]
                && world(&take, Space::Node).iter().all(|value| value.is_finite())
        }
        "name_colon" => names.iter().copied().eq(plain.iter().map(|name| format!("rig:{name}"))),
        "name_space" => names.iter().copied().eq(plain.iter().map(|name| format!("Body {name}"))),
        "name_utf8" => names[2] == "頭",
        "name_duplicate" => {
            names.iter().filter(|name| **name == "Head").count() == 2
                && skeleton.find_joint("Head").is_err()
        }
        "two_roots" => parents(&skeleton) == [-1, 0, 1, -1, 3],
        "frames_zero" | "no_motion" => {
            take.frame_count() == 0 && take.skeleton() == clean.skeleton()
        }
        "frame_time_120" => {
            (document.frame_time(), take.fps()) == (Some(0.0083333), 120.0)
                && take.arrays() == clean.arrays()
        }
        _ => panic!("{name} has stated values but no check"),
    };
    assert!(holds, "{name}");
}

/// The words that the warning must have, for each file that has one.
fn warning_words(name: &str) -> &'static [&'static str] {
    match name {
        "six_channels_zero" => &["position channels are all zero", "added to OFFSET"],
        "wrapped_frames" => &["wrapped rows"],
        "glued_minus" => &["line 38", "missing separator"],
        "decimal_comma" => &["decimal commas"],
        "channels_absent" => &["Spine"],
        "scale_channels" => &["scale channels"],
        "name_latin1" => &["line 10", "encoding"],
        "name_duplicate" => &["Head"],
        "frames_declared_fewer" => &["declared 2, found 3"],
        "frames_declared_more" => &["declared 4, found 3"],
        "frames_huge" => &["declared 4000000000, found 3"],
        "no_motion" => &["MOTION section is missing"],
        _ => panic!("{name} has a warning but no check"),
    }
}

#[test]
fn every_case_gives_its_stated_result() {
    let (table, clean) =
        (std::fs::read_to_string(own_data("quirks/cases.tsv")).unwrap(), take("clean"));
    assert_eq!(table.lines().count() - 1, bvh_files(&own_data("quirks")).len());
    for row in table.lines().skip(1) {
        let [file, _, expected] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("{row}") };
        let name = file.trim_end_matches(".bvh");
        if let Some((line, cause)) = expected
            .strip_prefix("refused naming line and cause: ")
            .and_then(|rest| rest.split_once(", "))
        {
            refused(open(name), &format!("{line}: "));
            refused(open(name), cause);
            continue;
        }
        let document = open(name).unwrap();
        assert_eq!(document.to_string().parse::<Document>().unwrap(), document, "{name}");
        let warnings = warnings(&document);
        if expected.starts_with("loads with a warning") {
            assert!(
                warnings.len() == 1
                    && warning_words(name).iter().all(|words| warnings[0].contains(words)),
                "{name}: {warnings:?}"
            );
        } else {
            assert!(warnings.is_empty(), "{name}: {warnings:?}");
        }
        if expected == "same as clean.bvh" {
            assert_eq!(take(name), clean, "{name}");
        } else if expected.contains("motion as clean.bvh") {
            assert_eq!(
                (take(name).arrays(), world(&take(name), Space::Node)),
                (clean.arrays(), world(&clean, Space::Node)),
                "{name}"
            );
        }
        let stated = [
            "stated values",
            "values as channels_zero",
            "0 frames",
            "both kept",
            "the document loads",
        ];
        if stated.iter().any(|words| expected.contains(words)) {
            check_stated_values(name, &document, &clean);
        }
    }
}

#[test]
fn one_of_two_roots_must_be_chosen() {
    let document = open("two_roots").unwrap();
    refused(document.extract(&Extract::new()), "Hips, Thigh");
    refused(
        document.extract(&Extract::new().root("Spine")),
        "`Spine` does not name exactly one root",
    );
    let leg = document.extract(&Extract::new().root("Thigh")).unwrap().take;
    assert_eq!(leg.skeleton().names(Space::Joint), ["Thigh", "Shin"]);
    assert_eq!(angles(&leg, 1), angles(&take("clean"), 4));
    assert_eq!(world(&leg, Space::Joint)[..3], [4.0, -2.0, 0.0]);
}

#[test]
fn an_option_forces_either_reading_of_position_channels() {
    let spine = |name, reading| {
        let Extracted { take, warnings, .. } =
            open(name).unwrap().extract(&Extract::new().position_channels(reading)).unwrap();
        assert!(!warnings.contains(&Warning::PositionsAdded));
        take.skeleton().nodes()[1].rest().translation.y
    };
    assert_eq!(spine("six_channels_zero", PositionChannels::Replace), 0.0);
    assert_eq!(spine("six_channels_zero", PositionChannels::Add), 10.0);
    assert_eq!(spine("zero_offsets", PositionChannels::Ignore), 0.0);
    assert_eq!(spine("six_channels", PositionChannels::Add), 20.0);
}
