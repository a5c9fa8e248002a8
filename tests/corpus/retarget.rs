//! Real rigs and characters: retargeting, the body's root, and fitting.

use std::path::PathBuf;

use osteon::anim::RootMotion;
use osteon::fit::{Fitter, point_table};
use osteon::prelude::*;
use osteon::skeleton::{Role, Side};

use crate::common::fit::steps;
use crate::common::humanoid::{path_of, world_rotations};
use crate::common::{gap, points, world};

fn data(path: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("OSTEON_DATA").unwrap()).join(path)
}

fn grounded(path: impl AsRef<std::path::Path>) -> Take {
    osteon::io::open(path).unwrap().grounded_take().unwrap().value
}

fn limbs(take: &Take) -> Vec<osteon::nalgebra::Vector3<f64>> {
    let limbs = Side::ALL.iter().flat_map(|&side| [Role::arm(side), Role::leg(side)]);
    let bones = limbs.flat_map(|[a, b, c]| [(a, b), (b, c)]);
    bones
        .flat_map(|(a, b)| {
            path_of(take, b).into_iter().zip(path_of(take, a)).map(|(b, a)| (b - a).normalize())
        })
        .collect()
}

#[test]
#[ignore = "needs real files"]
fn every_humanoid_goes_onto_both_characters_and_onto_itself() {
    let characters =
        ["male", "zombie"].map(|name| grounded(data(&format!("characters/human-{name}.glb"))));
    for (name, path) in crate::real_files() {
        let take = grounded(path);
        let take = take.slice(..take.frame_count().min(60)).unwrap();
        let same = Retarget::new().apply(&take, take.skeleton()).unwrap();
        assert!(
            gap(&world(&same, Space::Node), &world(&take, Space::Node))
                < 1e-6 * take.body_size().unwrap(),
            "{name}"
        );
        for character in &characters {
            let moved = Retarget::new().foot_ik(false).apply(&take, character.skeleton()).unwrap();
            // The two worlds differ by a turn of the axes.
            let (theirs, own) = (limbs(&take), limbs(&moved));
            let fits = |turn: osteon::rotation::AxisTurn| {
                theirs
                    .iter()
                    .zip(&own)
                    .all(|(a, b)| (turn.to_matrix() * a).angle(b).to_degrees() < 0.1)
            };
            assert!(osteon::rotation::AxisTurn::all().any(fits), "{name}");
            assert_eq!(
                Retarget::new().apply(&take, character.skeleton()).unwrap().frame_count(),
                take.frame_count()
            );
        }
    }
    let fox = grounded(data("gltf/Fox.glb"));
    assert!(
        Retarget::new()
            .apply(&characters[0], fox.skeleton())
            .unwrap_err()
            .to_string()
            .contains("not a humanoid")
    );
    let same = Retarget::new().apply(&fox, fox.skeleton()).unwrap();
    assert!(gap(&world(&same, Space::Node), &world(&fox, Space::Node)) < 1e-4);
}

#[test]
#[ignore = "needs real files"]
fn a_rig_on_the_ground_has_its_path_its_size_and_a_natural_fit() {
    let file = data("bvh-labelled/dataset-2_run_active_002.bvh");
    let (kept, take) = (grounded(&file), osteon::io::open(&file).unwrap().take().unwrap().value);
    assert!(
        points(take.arrays().root_pos())
            .iter()
            .zip(path_of(&kept, Role::Hips))
            .all(|(a, b)| (a - b).norm() < 1e-9)
    );
    assert!(
        (110.0..150.0).contains(&kept.body_size().unwrap())
            && take.mirror_residual().unwrap() < 0.01
    );

    let fitted = Fitter::new()
        .fit_rig(&point_table(&kept, Space::Joint).unwrap(), kept.skeleton())
        .unwrap()
        .take;
    for (cell, (ours, theirs)) in
        world_rotations(&fitted).iter().zip(world_rotations(&kept)).enumerate()
    {
        let role = kept.skeleton().roles().get(cell % kept.skeleton().joint_count());
        let shows = matches!(role, Some(Role::Hips | Role::Spine | Role::Thigh(_) | Role::Shin(_)));
        assert!(!shows || ours.angle_to(&theirs).to_degrees() < 20.0, "{role:?}");
    }
}

#[test]
#[ignore = "needs real files"]
fn markerless_fits_turn_no_joint_over_20_degrees_in_a_frame() {
    let character = grounded(data("characters/human-male.glb"));
    for file in ["gait/opencap_squats_uneven.trc", "tracks/pose2sim_balancing.trc"] {
        let points = Tracks::open(data(file)).unwrap().table;
        let own = Fitter::new().fit_structure(&points, &Preset::Body25.structure());
        for fitted in [own, Fitter::new().fit_rig(&points, character.skeleton())] {
            assert!(steps(&fitted.unwrap().take).iter().all(|&step| step < 20.0), "{file}");
        }
    }
}

#[test]
#[ignore = "needs real files"]
fn a_straight_walk_holds_its_course_and_loops_in_one_stride() {
    let walk = grounded(data("bvh/cmu/02_01_walk.bvh"));
    let stride = walk.slice(walk.find_loop(0.4).unwrap()).unwrap().close_loop().unwrap();
    assert!((1.0..1.3).contains(&stride.duration()), "{}", stride.duration());
    for take in [walk, stride] {
        let clip = Clip::from_take("", &take).unwrap().bind::<f64>(take.skeleton()).unwrap();
        let mut player = Player::playing(clip, Wrap::Loop);
        player
            .set_root_motion(RootMotion::new(take.skeleton().find_node("Hips").unwrap()))
            .unwrap();
        player.advance(8.0).unwrap();
        let total = player.root_total();
        assert!(
            total.rotation.angle() < 1e-9 && total.translation.x.abs() < 0.01 * total.translation.z,
            "{total}"
        );
    }
}
