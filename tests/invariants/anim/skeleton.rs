use osteon::anim::Skin;
use osteon::nalgebra::{Matrix4, Point3};
use osteon::skeleton::strategy::{game_skeleton, offset, transform};
use osteon::skeleton::{Node, Skeleton, Transform};
use osteon_simd::on_each_level;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;

use super::narrowed;
use crate::common::gap;

/// `T·R·S`, from nalgebra alone.
fn matrix(local: &Transform) -> Matrix4<f64> {
    Matrix4::new_translation(&local.translation)
        * local.rotation.to_homogeneous()
        * Matrix4::new_nonuniform_scaling(&local.scale)
}

fn posed_rig() -> impl Strategy<Value = (Skeleton, Vec<Transform>)> {
    game_skeleton(1..30)
        .prop_flat_map(|rig| (Just(rig.clone()), vec(transform(), rig.node_count())))
}

proptest! {
    #![proptest_config(crate::config())]

    #[test]
    fn bind_matrices_are_kept_or_refused(
        mut local in transform(), mirrored in 0..6usize, (row, step) in (0..3usize, 1..3usize), shear in 0.01..1.0f64,
    ) {
        if mirrored < 3 {
            local.scale[mirrored] *= -1.0;
        }
        let bone = Node::from_matrix("bone", None, &matrix(&local))?;
        prop_assert!(gap(matrix(bone.rest()).as_slice(), matrix(&local).as_slice()) < 1e-12);
        let mut skew = Matrix4::identity();
        skew[(row, (row + step) % 3)] = shear;
        prop_assert!(Node::from_matrix("bone", None, &(matrix(&local) * skew)).is_err());
    }

    #[test]
    fn overriding_with_bind_changes_nothing(rig in game_skeleton(1..20), chosen in vec(any::<Index>(), 0..20)) {
        let nodes = chosen.iter().map(|index| index.get(rig.nodes()));
        let overrides: Vec<_> = nodes.map(|node| (node.name(), node.rest().to_matrix())).collect();
        prop_assert_eq!(rig.world_matrices(&overrides)?, rig.world_matrices(&[])?);
    }

    #[test]
    fn overrides_move_only_descendants(rig in game_skeleton(1..20), chosen in any::<Index>(), local in transform()) {
        let (nodes, top) = (rig.nodes(), chosen.index(rig.node_count()));
        let before = rig.world_matrices(&[])?;
        let after = rig.world_matrices(&[(nodes[top].name(), matrix(&local)), ("nobody", matrix(&local))])?;
        let above = nodes[top].parent().map_or(Matrix4::identity(), |parent| before[parent.index()]);
        let moved = above * matrix(&local) * before[top].try_inverse().unwrap();
        for node in 0..nodes.len() {
            let mut line = std::iter::successors(Some(node), |&node| Some(nodes[node].parent()?.index()));
            if line.any(|node| node == top) {
                prop_assert!(gap(after[node].as_slice(), (moved * before[node]).as_slice()) < 1e-9);
            } else {
                prop_assert_eq!(after[node], before[node]);
            }
        }
    }

    #[test]
    fn pose_matrices_match_plain_fk((rig, pose) in posed_rig()) {
        on_each_level(|| {
            let (double, single) = (narrowed::<f64>(&pose).world_matrices(&rig)?, narrowed::<f32>(&pose).world_matrices(&rig)?);
            for ((expected, double), single) in rig.forward(&pose)?.iter().zip(double).zip(single) {
                prop_assert!(gap(double.as_slice(), expected.to_matrix().as_slice()) < 1e-12);
                prop_assert!(gap(single.cast().as_slice(), expected.to_matrix().as_slice()) < 1e-4);
            }
            Ok(())
        })?;
    }

    #[test]
    fn skinning_carries_points_with_their_joint((rig, pose) in posed_rig(), on_joint in offset()) {
        let (skin, rest, posed) = (Skin::from_rest(&rig)?, rig.forward(&rig.rest_pose())?, rig.forward(&pose)?);
        let matrices = skin.matrices(&narrowed::<f64>(&pose).world_matrices(&rig)?)?;
        prop_assert_eq!(matrices.len(), rig.joint_count());
        for (node, skinning) in skin.nodes().iter().zip(matrices) {
            let [vertex, expected] = [&rest, &posed].map(|world| Point3::from(world[node.index()].apply(&on_joint.into())));
            prop_assert!((skinning.transform_point(&vertex) - expected).norm() < 1e-9);
        }
    }
}
