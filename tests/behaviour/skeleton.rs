use osteon::prelude::*;
use osteon::skeleton::{BodyPart, Frames, Graph, JointId, Node, Pair, Transform, find_pairs};

use crate::common::{gap, sample};
use crate::refused;

fn star(names: &[&str]) -> Skeleton {
    Skeleton::new(
        names
            .iter()
            .enumerate()
            .map(|(index, name)| Node::joint(*name, (index > 0).then_some(0), [0.0; 3])),
    )
    .unwrap()
}

#[test]
fn bad_trees_are_refused() {
    let root = || Node::joint("a", None, [0.0; 3]);
    refused(Skeleton::new([]), "at least one joint");
    refused(
        Skeleton::new([root(), Node::joint("b", Some(1), [0.0; 3])]),
        "node 1 (`b`) does not come after its parent",
    );
    refused(
        Skeleton::new([
            root(),
            Node::end_site("b", 0, [0.0; 3]),
            Node::joint("c", Some(1), [0.0; 3]),
        ]),
        "child of an end site",
    );
    refused(Skeleton::chain(&[[f64::NAN; 3]]), "not finite");
    refused(Skeleton::named_chain(&[[0.0; 3]; 2], &["a"]), "`names` has 1 entries; pass 2");
    refused(star(&["a", "b", "b"]).find_joint("b"), "more than one joint is named `b`");
    refused(Axes::new(SignedAxis::PosY, SignedAxis::NegY), "horizontal");
}

#[test]
fn a_stored_skeleton_is_checked_again() {
    let stored = serde_json::to_string(sample("straight/child").skeleton()).unwrap();
    for (old, new, message) in [
        ("\"parent\":1", "\"parent\":9", "after its parent"),
        ("\"+x\"", "\"-y\"", "horizontal"),
        ("\"left\":5", "\"left\":99", "no joint 99"),
    ] {
        refused(serde_json::from_str::<Skeleton>(&stored.replacen(old, new, 1)), message);
    }
}

#[test]
fn bad_poses_are_refused() {
    let arm = Skeleton::chain(&[[0.0; 3], [1.0, 0.0, 0.0]]).unwrap();
    refused(arm.forward(&[Transform::<f32>::identity()]), "`pose` has 1 entries; pass 2");
    let mut rotations = [1.0, 0.0, 0.0, 0.0].repeat(12);
    refused(
        arm.positions(Frames::new(&[0.0; 15], &rotations), Space::Joint),
        "`rotations` has 48 entries; pass 40",
    );
    rotations[40] = 0.0;
    refused(
        arm.positions(Frames::new(&[0.0; 18], &rotations), Space::Joint),
        "joint 0 in frame 5 is a zero quaternion",
    );
    let mut world = arm.forward(&arm.rest_pose::<f64>()).unwrap();
    world[1].linear.m12 = 0.5;
    refused(arm.world_to_local(&world), "node 1 (`bone_1`) is sheared");
}

#[test]
fn fk_works_with_more_open_branches_than_fit_on_the_stack() {
    let parent = |index: usize| (index > 0).then(|| index.saturating_sub(50));
    let rig = Skeleton::new(
        (0..151).map(|index| Node::joint("j", parent(index), [index as f64, 1.0, 0.0])),
    )
    .unwrap();
    let positions = rig
        .positions(Frames::new(&[0.0, 1.0, 0.0], &[1.0, 0.0, 0.0, 0.0].repeat(151)), Space::Node)
        .unwrap();
    assert_eq!(positions, rig.rest_positions(Space::Node).into_flattened());
}

#[test]
fn look_alike_names_are_not_paired() {
    for names in [
        &["Bone_K", "Bone_L", "Bone_Q", "Bone_R"][..],
        &["a:L_Hip", "b:R_Hip"],
        &["L_Hip", "R_Hip", "R_Hip"],
        &["lamp", "ramp"],
    ] {
        assert_eq!(find_pairs(names), [], "{names:?}");
    }
    let pair = |left, right| Pair { left, right };
    assert_eq!(find_pairs(&["L_Lip_R", "R_Lip_R", "R_Lip_L", "L_Lip_L"]), [pair(0, 2), pair(3, 1)]);
    assert_eq!(find_pairs(&["Upright_R", "Upright_L"]), [pair(1, 0)]);
}

#[test]
fn an_unknown_word_is_paired_below_a_pair() {
    let nodes = [
        ("root", None),
        ("lfemur", Some(0)),
        ("lcannon", Some(1)),
        ("rfemur", Some(0)),
        ("rcannon", Some(3)),
    ];
    let rig =
        Skeleton::new(nodes.map(|(name, parent)| Node::joint(name, parent, [0.0; 3]))).unwrap();
    assert_eq!(rig.pairs(Space::Joint), [Pair { left: 1, right: 3 }, Pair { left: 2, right: 4 }]);
}

#[test]
fn an_explicit_mapping_replaces_detection() {
    let rig = star(&["root", "L_Hip", "R_Hip", "bras_g", "bras_d"]);
    assert_eq!(
        rig.clone().with_named_pairs(&[("bras_g", "bras_d")]).unwrap().pairs(Space::Joint),
        [Pair { left: 3, right: 4 }]
    );
    refused(
        rig.with_pairs([(JointId::new(1), JointId::new(1))]),
        "`L_Hip` is paired more than once",
    );
}

#[test]
fn body_parts_follow_names_and_then_limbs() {
    use BodyPart::*;
    let rig = star(&[
        "ROOT",
        "UpperArm_L",
        "rig:RightLeg",
        "rfemur",
        "hip",
        "LeftEye",
        "tail",
        "Bip01 R Hand",
    ]);
    assert_eq!(
        rig.body_parts(),
        [Other, LeftArm, RightLeg, RightLeg, Torso, Head, Other, RightArm]
    );
    let hand = Skeleton::named_chain(&[[0.0; 3]; 3], &["Chest", "lHand", "lMid1"]).unwrap();
    assert_eq!(hand.body_parts(), [Torso, LeftArm, LeftArm]);
    let prefixed = star(&["root", "Carmen_Head", "Carmen_LeftFoot", "Carmen_L5"]);
    assert_eq!(
        (prefixed.body_parts(), prefixed.sides()[3]),
        (vec![Other, Head, LeftLeg, Other], None)
    );
}

#[test]
fn matrices_of_a_three_joint_chain() {
    let graph = Graph::new(3, [(0, 0), (1, 0), (2, 1)]).unwrap();
    assert_eq!(graph.adjacency().unwrap(), [0.0, 1.0, 0.0, 1.0, 0.0, 1.0, 0.0, 1.0, 0.0]);
    let (half, third, link) = (0.5, 1.0 / 3.0, 1.0 / 6f64.sqrt());
    assert!(
        gap(
            &graph.normalized_adjacency().unwrap(),
            &[half, link, 0.0, link, third, link, 0.0, link, half]
        ) < 1e-15
    );
    let own = [half, 0.0, 0.0, 0.0, third, 0.0, 0.0, 0.0, half];
    let inward = [0.0, third, 0.0, 0.0, 0.0, 0.0, 0.0, third, 0.0];
    let outward = [0.0, 0.0, 0.0, half, 0.0, half, 0.0, 0.0, 0.0];
    assert_eq!(graph.spatial_partitions(1).unwrap(), [own, inward, outward].concat());
    refused(graph.spatial_partitions(3), "no vertex 3");
    refused(Graph::new(100_000, []).unwrap().adjacency(), "limit of 4096");
    refused(Graph::new(3, [(2, 0), (2, 1)]).unwrap().parents(), "vertex 2");
}

#[test]
fn an_unclear_up_axis_is_assumed_and_says_so() {
    let guess = |head: [f64; 3]| {
        let rig = Skeleton::named_chain(&[[0.0; 3], head], &["foot", "head"]).unwrap();
        let guess = rig.guess_axes::<f64>(&[], None).unwrap();
        (guess.axes.up(), guess.up_assumed)
    };
    assert_eq!(
        [guess([1.0, 0.0, -1.6]), guess([1.0, 0.0, -1.4])],
        [(SignedAxis::NegZ, false), (SignedAxis::PosY, true)]
    );
}

#[test]
fn a_subtree_keeps_its_own_pairs() {
    let take = sample("straight/adult");
    let chest = take.skeleton().subtree(take.skeleton().find_joint("Chest").unwrap()).unwrap();
    assert_eq!(
        (chest.joint_count(), chest.pairs(Space::Joint).len(), chest.pairs(Space::Node).len()),
        (11, 4, 5)
    );
    assert_eq!(chest.pairs(Space::Joint)[0], Pair { left: 3, right: 7 });
}

#[test]
fn serial_numbers_do_not_hide_a_pair() {
    use osteon::skeleton::{Pair, find_pairs};
    assert_eq!(
        find_pairs(&["root", "Hip_01", "RightHand_08", "LeftHand_011"]),
        [Pair { left: 3, right: 2 }]
    );
    assert_eq!(find_pairs(&["root", "Hip", "RightFinger_1", "LeftFinger_2"]), []);
}
