//! Transforms and matrices, and skeletons made from others.

use std::f64::consts::FRAC_PI_2;

use osteon::nalgebra::{Matrix4, UnitQuaternion, Vector3};
use osteon::prelude::*;
use osteon::rotation::AxisTurn;
use osteon::skeleton::{Affine, Frames, Graph, JointId, Node, Transform, body_size};

use crate::{assert_close, refused};

/// Scales by (2, 3, 4), turns a quarter about z, then moves by (5, 6, 7).
fn placed() -> Transform {
    let rotation = UnitQuaternion::new(Vector3::z() * FRAC_PI_2);
    Transform { translation: [5.0, 6.0, 7.0].into(), rotation, scale: [2.0, 3.0, 4.0].into() }
}

fn arm() -> Skeleton {
    Skeleton::new([
        Node::joint("shoulder", None, placed()),
        Node::end_site("pad", 0, [0.0, 0.0, 1.0]),
        Node::joint("elbow", Some(0), [1.0, 0.0, 0.0]).with_euler_order(EulerOrder::Yzx),
    ])
    .unwrap()
}

#[test]
fn a_matrix_must_be_finite_and_affine() {
    let matrix = placed().to_matrix();
    let rows =
        [[0.0, -3.0, 0.0, 5.0], [2.0, 0.0, 0.0, 6.0], [0.0, 0.0, 4.0, 7.0], [0.0, 0.0, 0.0, 1.0]];
    assert_close(matrix.transpose().as_slice(), rows.as_flattened(), 1e-12);
    assert!(approx::abs_diff_eq!(
        Transform::from_matrix(&matrix).unwrap(),
        placed(),
        epsilon = 1e-12
    ));
    assert_eq!(Matrix4::from(placed().to_affine()), matrix);
    let with = |at: (usize, usize), value: f64| {
        let mut edited = matrix;
        edited[at] = value;
        Affine::from_matrix(&edited)
    };
    assert!(with((3, 0), 1e-7).is_ok());
    refused(with((3, 0), 1e-5), "its last row");
    refused(with((0, 3), f64::NAN), "not finite");
    let lost = Affine { translation: Vector3::repeat(f64::NAN), ..Affine::identity() };
    refused(lost.to_transform(), "not finite");
}

#[test]
fn transforms_compare_in_each_part_and_a_rotation_equals_its_negation() {
    let negated = UnitQuaternion::new_unchecked(-placed().rotation.into_inner());
    assert!(approx::abs_diff_eq!(placed(), Transform { rotation: negated, ..placed() }));
    for other in [
        Transform { translation: Vector3::zeros(), ..placed() },
        Transform { scale: Vector3::repeat(1.0), ..placed() },
        Transform { rotation: UnitQuaternion::identity(), ..placed() },
    ] {
        assert!(
            !approx::relative_eq!(placed(), other)
                && !approx::ulps_eq!(placed().to_affine(), other.to_affine())
        );
    }
}

#[test]
fn a_rest_rotation_must_be_unit_but_a_stored_one_is_normalised() {
    let read = |w: f64| {
        let stored = serde_json::json!({
            "translation": [0, 0, 0], "rotation": [w, 0, 0, 0], "scale": [1, 1, 1],
        });
        serde_json::from_value::<Transform>(stored).map(|transform| transform.rotation.w)
    };
    assert_eq!([1.0 + 1e-7, 2.0, 0.5, 1e-7].map(|w| read(w).unwrap()), [1.0 + 1e-7, 1.0, 1.0, 1.0]);
    refused(read(0.0), "a zero quaternion");

    let rotation = UnitQuaternion::new_unchecked(placed().rotation.into_inner() * 1.001);
    refused(
        Skeleton::new([Node::joint("a", None, Transform { rotation, ..placed() })]),
        "not unit",
    );
    let tip = serde_json::to_string(&arm().nodes()[1])
        .unwrap()
        .replace("\"parent\":0", "\"parent\":null");
    refused(Skeleton::new([serde_json::from_str(&tip).unwrap()]), "an end site with no parent");
}

#[test]
fn an_override_moves_the_joints_below_it() {
    let moved = Matrix4::new_translation(&Vector3::new(0.0, 9.0, 0.0));
    let positions = arm().joint_positions(&[("shoulder", moved), ("nobody", moved)]).unwrap();
    assert_eq!(positions, [[0.0, 9.0, 0.0], [1.0, 9.0, 0.0]]);
}

#[test]
fn a_skeleton_can_be_scaled_turned_and_given_other_orders() {
    let rest = |skeleton: &Skeleton| skeleton.rest_positions(Space::Node).into_flattened();
    assert_close(&rest(&arm()), &[5.0, 6.0, 7.0, 5.0, 6.0, 11.0, 5.0, 8.0, 7.0], 1e-12);
    assert_close(
        &rest(&arm().scaled(3.0).unwrap()),
        &[15., 18., 21., 15., 18., 33., 15., 24., 21.],
        1e-12,
    );
    for turn in AxisTurn::all() {
        let expected =
            arm().rest_positions(Space::Node).into_iter().flat_map(|point| turn.apply(point));
        assert_close(&rest(&arm().with_rest_turned(turn)), &expected.collect::<Vec<_>>(), 1e-12);
    }

    assert_eq!(arm().euler_orders(), [EulerOrder::Zxy, EulerOrder::Yzx]);
    let orders = [EulerOrder::Xyz, EulerOrder::Zyx];
    let reordered = arm().with_euler_orders(&orders).unwrap();
    assert_eq!(reordered.rotation_format(Representation::Euler).euler_orders(), orders);
    refused(arm().with_euler_orders(&orders[..1]), "pass 2, one per joint");
    refused(arm().find_joint("pad"), "no joint is named `pad`");
    refused(arm().subtree(JointId::new(2)), "there is no joint 2");
}

#[test]
fn skeletons_are_equal_in_nodes_pairs_and_axes() {
    assert_eq!(arm(), arm());
    assert_ne!(arm(), arm().scaled(2.0).unwrap());
    assert_ne!(arm(), arm().with_named_pairs(&[("shoulder", "elbow")]).unwrap());
    assert_ne!(arm(), arm().with_axes(Axes::from_up(SignedAxis::NegX)));
}

#[test]
fn the_first_difference_between_hierarchies_is_named() {
    let differs = |second: Node| {
        let other = Skeleton::new([
            Node::joint("shoulder", None, [0.0; 3]),
            second,
            arm().nodes()[2].clone(),
        ]);
        other.unwrap().hierarchy_difference(&arm())
    };
    assert_eq!(differs(Node::end_site("tip", 0, [9.0; 3])), None);
    assert_eq!(
        differs(Node::joint("pad", None, [0.0; 3])).unwrap(),
        "node 1 is the root pad, but should be an end site under shoulder"
    );
    let short = Skeleton::new(arm().nodes()[..2].to_vec()).unwrap();
    assert_eq!(
        short.hierarchy_difference(&arm()).unwrap(),
        "node 2 is missing, but should be elbow under shoulder"
    );
    assert_eq!(arm().roots().map(|root| root.index()).collect::<Vec<_>>(), [0]);
    assert_eq!(
        (arm().find_node("elbow").unwrap().index(), arm().find_joint("elbow").unwrap().index()),
        (2, 1)
    );
}

#[test]
fn a_bad_rotation_is_found_in_any_frame_and_ragged_slices_are_refused() {
    let chain = Skeleton::chain(&[[0.0; 3], [1.0; 3], [2.0; 3]]).unwrap();
    for frame in 0..6 {
        let mut rotations = [1.0, 0.0, 0.0, 0.0].repeat(18);
        rotations[frame * 12 + 4] = f64::NAN;
        let positions = chain.positions(Frames::new(&[0.0; 18], &rotations), Space::Joint);
        refused(positions, &format!("joint 1 in frame {frame} is not finite"));
    }
    refused(chain.world_rotations(&[1.0; 13]), "has 13 entries; pass 12");
    refused(chain.guess_axes(&[1.0; 10], None), "has 10 entries; pass 9");
}

#[test]
fn body_size_is_the_median_of_each_frame_s_longest_distance() {
    let pair = |length: f64| [1.0, 1.0, 1.0, 1.0, 1.0, 1.0 + length];
    assert_eq!(body_size([9.0, 1.0, 4.0].map(pair).as_flattened(), 2), 4.0);
    assert_eq!(body_size([9.0, 1.0, 4.0, 2.0].map(pair).as_flattened(), 2), 3.0);
    assert_eq!(body_size::<f32>(&[], 2), 0.0);

    let mut rng = KeyedRng::from_seed(1);
    for count in [12; 200].into_iter().chain([600]) {
        let mut cloud: Vec<_> =
            (0..count).map(|_| Vector3::from_fn(|_, _| 5.0 + 9.0 * rng.uniform())).collect();
        let distances = cloud.iter().flat_map(|a| cloud.iter().map(move |b| (a - b).norm()));
        let longest = distances.fold(0.0, f64::max);
        cloud.insert(0, Vector3::repeat(f64::NAN));
        let found = body_size(&cloud.iter().flatten().copied().collect::<Vec<_>>(), count + 1);
        let least = if count < 512 { longest } else { longest / 2.0 };
        assert!((least - 1e-12..=longest + 1e-12).contains(&found), "{found} of {longest}");
    }
}

#[test]
fn a_graph_is_bounded_and_tolerates_a_repeated_edge() {
    assert_eq!(Graph::new(3, [(1, 0), (1, 0)]).unwrap().parents().unwrap(), [None, Some(0), None]);
    assert_eq!(Graph::new(1 << 24, []).unwrap().vertex_count(), 16_777_216);
    refused(Graph::new((1 << 24) + 1, []), "pass an index below 16777216");
    refused(Graph::new(4097, []).unwrap().adjacency(), "limit of 4096");
    assert!(Graph::new(4096, []).unwrap().adjacency().is_ok());
}
