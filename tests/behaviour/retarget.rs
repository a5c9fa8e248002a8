//! Retargeting: maps, refusals, tangled zero poses and the run-time call.

use osteon::prelude::*;
use osteon::skeleton::{Node, Role, Side, Transform};

use crate::common::humanoid::{Build, path_of, with_bones_along_x};
use crate::common::{gap, world};
use crate::refused;

fn renamed(rig: &Skeleton) -> Skeleton {
    let node = |(index, node): (usize, &Node)| match node.is_end_site() {
        true => node.clone(),
        false => Node::joint(format!("j{index}"), node.parent().map(|it| it.index()), *node.rest()),
    };
    Skeleton::new(rig.nodes().iter().enumerate().map(node)).unwrap()
}

#[test]
fn a_humanoid_whose_names_say_nothing_is_found_by_its_shape() {
    let take = Build::default().striding();
    let moved = Retarget::new().apply(&take, &renamed(take.skeleton())).unwrap();
    assert!(gap(&world(&moved, Space::Node), &world(&take, Space::Node)) < 1e-9);
}

#[test]
fn a_zero_pose_that_is_not_human_is_no_obstacle_either_way() {
    let take = Build::default().striding();
    let tangled = with_bones_along_x(&take).with_axes(take.skeleton().axes());
    let free = Retarget::new().foot_ik(false);
    let onto = tangled.clone().with_fitted_stance().unwrap();
    for moved in [free.apply(&tangled, take.skeleton()), free.apply(&take, onto.skeleton())] {
        // The pitch of a flat foot is estimated, so the toes are a little off.
        let (moved, hand) = (moved.unwrap(), Role::Hand(Side::Right));
        assert!(gap(&world(&moved, Space::Node), &world(&take, Space::Node)) < 0.06);
        assert!((path_of(&moved, hand)[20] - path_of(&take, hand)[20]).norm() < 1e-9);
    }
}

#[test]
fn an_animal_needs_a_map_and_is_told_what_matched() {
    let take = Build::default().striding();
    let mut rest = take.skeleton().rest_pose::<f64>();
    rest[1].rotation = osteon::nalgebra::UnitQuaternion::from_euler_angles(2.0, 0.0, 0.0);
    let on_all_fours =
        Build { naming: 1, ..Build::default() }.rig().0.with_rest_pose(&rest).unwrap();
    refused(Retarget::new().apply(&take, &on_all_fours), "left shin = `calf_l`");
    refused(
        Retarget::new().apply(&take, &on_all_fours),
        "not matched: a trunk that stands upright",
    );

    let tail = Skeleton::named_chain(&[[0.0; 3], [0.0, 0.0, 2.0]], &["base", "tip"]).unwrap();
    refused(
        Retarget::new().apply(&take, &tail),
        "matched: none; not matched: hips, left upper arm",
    );
    refused(
        Retarget::new().map("LeftLeg", "base").apply(&take, &tail),
        "the target has no joint `LeftLeg`",
    );
    refused(Retarget::new().map("base", None).apply(&take, &tail), "map at least one");
    let mapped = Retarget::new().map("base", "LeftLeg").map("tip", "LeftFoot");
    let found = crate::common::points(
        &mapped.apply(&take, &tail).unwrap().world_positions(Space::Joint).unwrap(),
    );
    let [knee, ankle] =
        [Role::Shin(Side::Left), Role::Foot(Side::Left)].map(|role| path_of(&take, role));
    assert!(
        (0..knee.len())
            .all(|at| (found[2 * at + 1] - found[2 * at]).angle(&(ankle[at] - knee[at])) < 1e-7)
    );
}

#[test]
fn a_map_overrules_roles_and_a_pose_is_carried_without_allocating() {
    let (take, rig) = (
        Build::default().striding(),
        Build { naming: 1, spine: 4, ground: true, ..Build::default() }.rig().0,
    );
    let mut bound =
        Retarget::new().foot_ik(false).map("hand_l", None).bind(take.skeleton(), &rig).unwrap();
    assert!(bound.links().all(|link| link.role != Some(Role::Hand(Side::Left))));
    assert!(bound.links().any(|link| link.toward.is_some()));

    let clip = Clip::from_take("", &take).unwrap().bind::<f32>(take.skeleton()).unwrap();
    let (pose, mut out) = (clip.sample(1.0, Wrap::Clamp).unwrap(), rig.rest_pose::<f32>());
    assert_eq!(
        allocation_counter::measure(|| bound.pose_into(&pose, &mut out).unwrap()).count_total,
        0
    );
    let found = rig
        .forward(&out)
        .unwrap()
        .iter()
        .flat_map(|at| at.position().map(f64::from))
        .collect::<Vec<_>>();
    assert!(
        gap(&found, &world(&bound.take(&take).unwrap().slice(30..31).unwrap(), Space::Node)) < 1e-5
    );

    refused(bound.pose_into(&[Transform::<f32>::identity()], &mut out), "`source` has 1");
    refused(bound.take(&Build { spine: 3, ..Build::default() }.striding()), "another skeleton");
    for frames in [0, 1] {
        assert_eq!(
            Retarget::new().apply(&take.slice(..frames).unwrap(), &rig).unwrap().frame_count(),
            frames
        );
    }
}
