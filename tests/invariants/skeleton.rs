use std::collections::BTreeSet;

use approx::abs_diff_eq;
use osteon::nalgebra::{UnitQuaternion, Vector3};
use osteon::prelude::*;
use osteon::rotation::strategy::{rotation, signed_axis};
use osteon::rotation::{AxisTurn, to_wxyz};
use osteon::skeleton::strategy::*;
use osteon::skeleton::{Frames, body_size, find_pairs};
use osteon_simd::on_each_level;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select, subsequence};

use crate::common::{gap, sample, world};

#[derive(Debug)]
struct Clip {
    rig: Skeleton,
    roots: Vec<[f64; 3]>,
    rotations: Vec<UnitQuaternion<f64>>,
    offsets: Vec<[f64; 3]>,
}

impl Clip {
    fn quaternions(&self) -> Vec<f64> {
        self.rotations.iter().flat_map(to_wxyz).collect()
    }

    fn positions(&self, space: Space) -> Vec<Vector3<f64>> {
        let values = self
            .rig
            .positions(Frames::new(self.roots.as_flattened(), &self.quaternions()), space)
            .unwrap();
        assert_eq!(values.len(), self.roots.len() * self.rig.count(space) * 3);
        values.chunks(3).map(Vector3::from_column_slice).collect()
    }
}

fn clip(rig: impl Strategy<Value = Skeleton>) -> impl Strategy<Value = Clip> {
    (rig, 0..11usize).prop_flat_map(|(rig, frames)| {
        let rows = frames * rig.joint_count();
        (vec(offset(), frames), vec(rotation(), rows), vec(offset(), rows)).prop_map(
            move |(roots, rotations, offsets)| Clip { rig: rig.clone(), roots, rotations, offsets },
        )
    })
}

/// Names made of pieces that the pairing looks for.
fn confusing_names() -> impl Strategy<Value = Vec<String>> {
    let pieces = select(
        &[
            "L", "R", "l", "r", "_", ".", "Left", "Right", "Lf", "Rt", "hip", "Arm", "head", "é",
            ":",
        ][..],
    );
    vec(vec(pieces, 1..4).prop_map(|pieces| pieces.concat()), 1..60)
}

const SPELLINGS: &[[&str; 2]] = &[
    ["Left{W}", "Right{W}"],
    ["{w}_left", "{w}_right"],
    ["mixamorig:Left{W}", "mixamorig:Right{W}"],
    ["LEFT_{W}", "RIGHT_{W}"],
    ["L_{W}", "R_{W}"],
    ["l_{w}", "r_{w}"],
    ["Bip01 L {W}", "Bip01 R {W}"],
    ["Bip01_L_{W}", "Bip01_R_{W}"],
    ["Upper{W}_L", "Upper{W}_R"],
    ["{w}.l.001", "{w}.r.001"],
    ["l{W}", "r{W}"],
    ["L{W}", "R{W}"],
    ["{W}L", "{W}R"],
    ["Lf_{w}", "Rt_{w}"],
    ["Lt_{w}", "Rt_{w}"],
    ["l{w}", "r{w}"],
    ["{w}l", "{w}r"],
];
const WORDS: &[&str] =
    &["Hip", "Thigh", "Femur", "Tibia", "Arm", "Hand", "Radius", "Leg", "Ring", "Collar", "Heel"];
const UNSIDED: &[&str] = &[
    "root", "loot", "lib", "rib", "lower", "rower", "Lock", "Rock", "tail", "tair", "Upright",
    "Spine", "LeftOver",
];

proptest! {
    #![proptest_config(crate::config())]

    #[test]
    fn chain_rests_on_its_points(points in vec(offset(), 1..20)) {
        let chain = Skeleton::chain(&points)?;
        prop_assert!(gap(chain.rest_positions(Space::Joint).as_flattened(), points.as_flattened()) < 1e-12);
        prop_assert_eq!(chain.parents(Space::Joint), (0..points.len()).map(|index| index.checked_sub(1)).collect::<Vec<_>>());
    }

    #[test]
    fn fk_keeps_bone_lengths(clip in clip(skeleton(1..30))) {
        for frame in clip.positions(Space::Node).chunks(clip.rig.node_count()) {
            for edge in clip.rig.graph(Space::Node).edges() {
                let rest = clip.rig.nodes()[edge.child].rest().translation.norm();
                prop_assert!(((frame[edge.child] - frame[edge.parent]).norm() - rest).abs() < 1e-9);
            }
        }
    }

    #[test]
    fn joint_positions_are_node_positions_without_end_sites(clip in clip(game_skeleton(1..20))) {
        let nodes = clip.positions(Space::Node).into_iter().zip(clip.rig.nodes().iter().cycle());
        let joints: Vec<_> = nodes.filter(|(_, node)| !node.is_end_site()).map(|(point, _)| point).collect();
        prop_assert_eq!(clip.positions(Space::Joint), joints);
    }

    #[test]
    fn clip_fk_matches_pose_fk(clip in clip(prop_oneof![skeleton(1..30), game_skeleton(1..20)]), moving: bool, length in select(&[1.0, -3.0][..])) {
        let (rig, mut expected) = (&clip.rig, Vec::new());
        for (frame, root) in clip.roots.iter().enumerate() {
            let mut pose = rig.rest_pose();
            for (joint, node) in rig.joint_nodes().iter().enumerate() {
                pose[node.index()].rotation = clip.rotations[frame * rig.joint_count() + joint];
                if moving {
                    pose[node.index()].translation = clip.offsets[frame * rig.joint_count() + joint].into();
                }
            }
            pose[0].translation = (*root).into();
            expected.extend(rig.forward(&pose)?.iter().flat_map(|world| world.position()));
        }
        let rotations: Vec<_> = clip.quaternions().iter().map(|value| value * length).collect();
        let wide = [clip.roots.as_flattened(), &rotations, clip.offsets.as_flattened()];
        let narrow = wide.map(|values| values.iter().map(|&value| value as f32).collect::<Vec<_>>());
        on_each_level(|| {
            let found = rig.positions(Frames::new(wide[0], wide[1]).with_offsets(moving.then_some(wide[2])), Space::Node)?;
            prop_assert!(gap(&found, &expected) < 1e-9);
            let found = rig.positions(Frames::new(&narrow[0], &narrow[1]).with_offsets(moving.then_some(&narrow[2][..])), Space::Node)?;
            prop_assert!(gap(&found.into_iter().map(f64::from).collect::<Vec<_>>(), &expected) < 1e-4);
            Ok(())
        })?;
    }

    #[test]
    fn world_to_local_inverts_fk(rig in game_skeleton(1..20)) {
        let pose = rig.rest_pose::<f64>();
        let root = pose[0];
        let matrix = osteon::nalgebra::Isometry3::from_parts(root.translation.into(), root.rotation).to_homogeneous();
        prop_assert!((root.to_affine().to_matrix() - matrix.prepend_nonuniform_scaling(&root.scale)).norm() < 1e-12);
        prop_assert!(abs_diff_eq!(rig.world_to_local(&rig.forward(&pose)?)?[..], pose[..], epsilon = 1e-9));
    }

    #[test]
    fn frames_to_local_inverts_clip_fk(mut clip in clip(game_skeleton(1..20))) {
        clip.offsets.iter_mut().step_by(clip.rig.joint_count()).for_each(|root| *root = [0.0; 3]);
        let (rig, rotations) = (&clip.rig, clip.quaternions());
        let positions = rig.positions(Frames::new(clip.roots.as_flattened(), &rotations).with_offsets(clip.offsets.as_flattened()), Space::Joint)?;
        let local = rig.frames_to_local(&positions, &rig.world_rotations(&rotations)?)?;
        prop_assert!(gap(&local.root_pos, clip.roots.as_flattened()) < 1e-9);
        prop_assert!(gap(&local.rotations, &rotations) < 1e-9);
        prop_assert!(gap(&rig.positions(local.as_frames(), Space::Joint)?, &positions) < 1e-9);
        prop_assert!(gap(&local.offsets, clip.offsets.as_flattened()) < 1e-9);
    }

    #[test]
    fn pairs_are_disjoint(names in confusing_names()) {
        let pairs = find_pairs(&[vec!["LeftWing".to_owned(), "RightWing".to_owned()], names].concat());
        prop_assert!(pairs.iter().any(|pair| (pair.left, pair.right) == (0, 1)));
        let used: BTreeSet<_> = pairs.iter().flat_map(|pair| [pair.left, pair.right]).collect();
        prop_assert_eq!(used.len(), 2 * pairs.len());
    }

    #[test]
    fn sided_names_find_their_partners(
        (expected, names) in (select(SPELLINGS), subsequence(WORDS, 1..8)).prop_flat_map(|(spelling, words)| {
            let spell = |word: &&str| spelling.map(|form| form.replace("{W}", word).replace("{w}", &word.to_lowercase()));
            let pairs: BTreeSet<_> = words.iter().map(spell).collect();
            let names: Vec<_> = pairs.iter().flatten().cloned().chain(UNSIDED.iter().map(|name| name.to_string())).collect();
            (Just(pairs), Just(names).prop_shuffle())
        })
    ) {
        let found: BTreeSet<_> = find_pairs(&names).iter().map(|pair| [pair.left, pair.right].map(|index| names[index].clone())).collect();
        prop_assert_eq!(found, expected);
    }

    #[test]
    fn spatial_partitions_split_the_neighbourhood(rig in skeleton(1..20), center: Index) {
        let (graph, size, parents) = (rig.graph(Space::Node), rig.node_count(), rig.parents(Space::Node));
        let (rooted, other) = (graph.spatial_partitions(0)?, graph.spatial_partitions(center.index(size))?);
        for target in 0..size {
            let weights = |matrices: &[f64], source: usize| [0, 1, 2].map(|part| matrices[(part * size + source) * size + target]);
            prop_assert!(((0..size).flat_map(|source| weights(&other, source)).sum::<f64>() - 1.0).abs() < 1e-12);
            for source in 0..size {
                prop_assert!(weights(&other, source).iter().filter(|&&weight| weight != 0.0).count() <= 1);
                let expected = [source == target, parents[source] == Some(target), parents[target] == Some(source)];
                prop_assert_eq!(weights(&rooted, source).map(|weight| weight > 0.0), expected);
            }
        }
    }

    #[test]
    fn axes_follow_the_body(pivots in vec(signed_axis(), 0..5), turn_rest: bool) {
        let turn = pivots.into_iter().fold(AxisTurn::IDENTITY, |turn, pivot| AxisTurn::quarter(pivot) * turn);
        let take = sample("straight/child");
        let positions: Vec<_> = world(&take, Space::Joint).as_chunks().0.iter().flat_map(|&point| turn.apply(point)).collect();
        let rig = take.skeleton().with_rest_turned(if turn_rest { turn } else { AxisTurn::IDENTITY });
        let guess = rig.guess_axes(&positions, None)?;
        prop_assert_eq!((guess.axes.up(), guess.up_assumed), (turn.apply_to_axis(SignedAxis::PosY), false));
        prop_assert_ne!(guess.axes.lateral().axis(), guess.axes.up().axis());
        prop_assert!(!turn_rest || guess.axes.lateral() == turn.apply_to_axis(SignedAxis::PosX));
    }

    #[test]
    fn body_size_ignores_rigid_motion(points in vec(offset(), 1..20), moves in vec((rotation(), offset()), 1..6), scale in 0.1..10.0f64) {
        let points: Vec<_> = points.into_iter().map(Vector3::from).collect();
        let expected = points.iter().flat_map(|a| points.iter().map(move |b| (a - b).norm())).fold(0.0, f64::max);
        let moved = moves.iter().flat_map(|(turn, shift)| points.iter().flat_map(move |point| <[f64; 3]>::from(turn * point * scale + Vector3::from(*shift))));
        prop_assert!((body_size(&moved.collect::<Vec<_>>(), points.len()) - expected * scale).abs() < 1e-9);
    }
}
