//! What names and rest poses show: feet, axes, sides and pairs.

use osteon::prelude::*;
use osteon::skeleton::{BodyPart, Node, Pair, Side, find_pairs};

/// Each name with its parent and offset. A name that starts with `+` is an end site's.
fn rig(nodes: &[(&str, usize, [f64; 3])]) -> Skeleton {
    let node = |(index, &(name, parent, offset)): (usize, &(&str, usize, [f64; 3]))| match name
        .starts_with('+')
    {
        true => Node::end_site(name, parent, offset),
        false => Node::joint(name, (index > 0).then_some(parent), offset),
    };
    Skeleton::new(nodes.iter().enumerate().map(node)).unwrap()
}

fn star(names: &[&str]) -> Skeleton {
    rig(&names.iter().map(|&name| (name, 0, [0.0; 3])).collect::<Vec<_>>())
}

fn feet(rig: &Skeleton) -> Vec<&str> {
    rig.feet().iter().map(|foot| rig.names(Space::Joint)[foot.index()]).collect()
}

#[test]
fn feet_are_the_last_on_each_branch_and_the_lowest_first() {
    for up in [1.0, -1.0] {
        let at = |height: f64| [0.0, 0.0, up * height];
        let body = rig(&[
            ("hips", 0, at(0.0)),
            ("head", 0, at(5.0)),
            ("a_foot", 0, at(-8.0)),
            ("a_ball", 2, at(0.0)),
            ("a_toe", 3, at(-0.5)),
            ("+", 4, at(0.0)),
            ("+", 2, at(0.0)),
            ("b_foot", 0, at(-9.0)),
            ("b_toe", 7, at(0.0)),
            ("foot_target", 0, at(-10.0)),
        ]);
        assert_eq!(feet(&body), ["b_foot", "a_toe"]);
    }
    let tipless = rig(&[
        ("hips", 0, [0.0; 3]),
        ("+", 0, [0.0; 3]),
        ("foot_b", 0, [0.0; 3]),
        ("foot_a", 0, [0.0; 3]),
    ]);
    assert_eq!(feet(&tipless), ["foot_a", "foot_b"]);
}

#[test]
fn axes_come_from_the_rest_pose_or_else_the_motion() {
    use SignedAxis::{NegX, NegY, NegZ, PosX, PosY, PosZ};
    let body = |left: [f64; 3]| {
        let feet = [("left_foot", 0, left), ("right_foot", 0, left.map(|value| -value))];
        rig(&[[("hips", 0, [20.0, 30.0, 40.0]), ("head", 0, [0.0, 0.0, 5.0])], feet].concat())
    };
    let clear = body([0.0, -1.0, 0.0]);
    assert_eq!(
        (clear.axes().lateral(), clear.rest_up(), clear.rest_forward()),
        (NegY, Some(PosZ), Some(NegX))
    );

    // Two frames, upside down, whose mean has the left foot towards −y and far above the right one.
    let frames = [[1.0, 1.0, 9.0], [-2.0, -4.0, 9.0]]
        .map(|left| [[0.0; 3], [0.0, 0.0, -9.0], left, [0.0; 3]]);
    let guess = |rig: &Skeleton, up| {
        let axes = rig.guess_axes(frames.as_flattened().as_flattened(), up).unwrap().axes;
        (axes.up(), axes.lateral())
    };
    assert_eq!(guess(&body([1.0, 0.0, 0.0]), None), (NegZ, PosX));
    assert_eq!(guess(&body([1.0, 0.9, 0.0]), None), (NegZ, NegY));
    assert_eq!(guess(&body([1.0, 0.9, 0.0]), Some(PosY)), (PosY, PosZ));
    assert_eq!((body([1.0, 0.9, 0.0]).rest_forward(), star(&["a"]).rest_up()), (None, None));
    assert_eq!([Axes::from_up(NegX).lateral(), Axes::from_up(NegZ).lateral()], [PosY, PosX]);
}

#[test]
fn a_name_without_a_partner_has_a_side_only_if_it_clearly_says_so() {
    for (names, side) in [
        (
            &[
                "LEFTOVER", "x_left2", "L_Thing", "thing.l", "LThing", "LHIP", "lfemur",
                "ns:handl", "Lf_x",
            ][..],
            Some(Side::Left),
        ),
        (&["bright", "ThingR", "Rt_x", "RARM", "rig:r_x"], Some(Side::Right)),
        (
            &[
                "ROOT",
                "L5",
                "lamp",
                "tail",
                "TAIL",
                "collar",
                "spiral_x",
                "left:thing",
                "alt_x",
                "half",
                "handle",
                "Lt5",
            ],
            None,
        ),
    ] {
        for name in names {
            assert_eq!(star(&[name]).sides(), [side], "{name}");
        }
    }
}

#[test]
fn a_pair_is_spelled_in_one_case_and_namespace() {
    for names in
        [["LEFT_A", "RIGHT_A"], ["a:b:Lt_x", "a:b:Rt_x"], ["LThumb", "RThumb"], ["x_L_Q", "x_R_Q"]]
    {
        assert_eq!(find_pairs(&names), [Pair { left: 0, right: 1 }], "{names:?}");
    }
    assert_eq!(find_pairs(&["LEFT_A", "Right_A"]), []);
    assert_eq!(find_pairs(&["Bone_K", "Bone_Q", "Bone_Left", "Bone_Right"]).len(), 1);
    assert_eq!(find_pairs(&["a_1", "b_2", "LeftA_3", "RightA_4", "c", "d"]), []);
    assert_eq!(find_pairs(&["a_1", "b_2", "c_3", "d_4", "LeftA_5", "RightA_6", "e", "f"]).len(), 1);
}

#[test]
fn each_side_s_limbs_are_told_from_its_face_and_trunk() {
    use BodyPart::{Head, LeftArm, Other, RightLeg, Torso};
    let body = star(&["root", "RightEye", "LeftChest", "RightWing", "RightKnee"]);
    assert_eq!(body.body_parts(), [Other, Head, Torso, Other, RightLeg]);
    assert_eq!(body.joints_in(Other).iter().map(|joint| joint.index()).collect::<Vec<_>>(), [0, 3]);
    assert_eq!(star(&["wrist_L", "hand_a_L", "hand_b_L"]).body_parts(), [LeftArm; 3]);
}
