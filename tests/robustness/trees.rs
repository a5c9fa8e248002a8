//! 100,000 nested joints, and as many siblings, which nothing may recurse on or take in pairs.

use std::sync::Arc;

use osteon::fit::Fitter;
use osteon::gltf::{Asset, Sampling, Writer};
use osteon::ik::{Chain, Target};
use osteon::prelude::*;
use osteon::skeleton::Node;
use osteon::structure::Gather;
use osteon::structure::Segment;

use crate::caps::capped;
use crate::common::{gap, run, world};
use crate::refused;

pub const JOINTS: usize = 100_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Deep,
    Wide,
}

fn name(joint: usize) -> String {
    format!("{}{}", ["Right", "Left"][joint % 2], joint.div_ceil(2))
}

fn parent(shape: Shape, joint: usize) -> usize {
    if shape == Shape::Deep { joint - 1 } else { 0 }
}

/// Two frames at rest, one unit apart along z. Each bone is (±1, 1, 0).
pub fn take(shape: Shape, joints: usize) -> Take {
    let node = |joint: usize| match joint {
        0 => Node::joint("root", None, [0.0; 3]),
        _ => {
            Node::joint(name(joint), Some(parent(shape, joint)), [[-1.0, 1.0][joint % 2], 1.0, 0.0])
        }
    };
    let rotations = Array::new([1.0, 0.0, 0.0, 0.0].repeat(2 * (joints + 1)), [2, joints + 1, 4]);
    let arrays = MotionArrays::builder()
        .root_pos(vec![[0.0; 3], [0.0, 0.0, 1.0]])
        .joint_rot(rotations.unwrap(), Representation::Quaternion);
    Take::new(Skeleton::new((0..=joints).map(node)).unwrap(), arrays.build().unwrap(), 30.0)
        .unwrap()
}

/// Asserts where the last joint is in the last frame.
#[track_caller]
fn assert_tip(take: &Take, shape: Shape, joints: usize) {
    let expected = if shape == Shape::Deep { [0.0, joints as f64, 1.0] } else { [-1.0, 1.0, 1.0] };
    let positions = world(take, Space::Joint);
    let tip = take.skeleton().find_joint(&name(joints)).unwrap().index() + joints + 1;
    assert!(gap(&positions[3 * tip..][..3], &expected) < 1e-6 * expected[1]);
}

fn is_mirrored_packed_and_stored(shape: Shape, joints: usize) {
    let take = take(shape, joints);
    assert_eq!(take.skeleton().pairs(Space::Joint).len(), joints / 2);
    let mirrored = run(osteon::augment::Mirror::new(), &take);
    assert_tip(&mirrored, shape, joints);
    let packed = Packer::new().layout(Layout::Ctv).pack::<f32>(&mirrored).unwrap();
    assert_eq!(packed.tensor.shape(), [6, 2, joints + 2]);
    refused(packed.descriptor.graph().unwrap().adjacency(), "use the edge list");
    let text = serde_json::to_string(take.skeleton()).unwrap();
    assert!(serde_json::from_str::<Arc<Skeleton>>(&text).unwrap() == *take.skeleton());
}

fn is_written_as_bvh_and_gltf(shape: Shape, joints: usize) {
    let take = take(shape, joints);
    let document: Document = Document::from_take(&take).unwrap().to_string().parse().unwrap();
    assert_tip(&crate::common::take_of(&document), shape, joints);
    let asset = Asset::from_bytes(&Writer::new().write_take("a", &take).unwrap().bytes).unwrap();
    assert_tip(&asset.to_take(&Sampling::new()).unwrap().take, shape, joints);
}

fn is_measured_and_fitted(shape: Shape, joints: usize) {
    let take = take(shape, joints);
    let table = osteon::fit::point_table(&take, Space::Joint).unwrap();
    let segments = table.segments().unwrap();
    assert!(segments.series().all(|series| gap(series.lengths(), &[2f64.sqrt(); 2]) < 1e-9));
    assert_tip(&Fitter::new().fit_rig(&table, take.skeleton()).unwrap().take, shape, joints);
}

macro_rules! on_both_shapes {
    ($($test:ident),+) => {$(mod $test {
        #[test]
        fn deep() {
            super::capped(|| super::$test(super::Shape::Deep, super::JOINTS));
        }

        #[test]
        fn wide() {
            super::capped(|| super::$test(super::Shape::Wide, super::JOINTS));
        }
    })+};
}

on_both_shapes!(is_mirrored_packed_and_stored, is_written_as_bvh_and_gltf, is_measured_and_fitted);

#[test]
fn a_chain_of_them_all_is_solved_and_played() {
    capped(|| {
        let points: Vec<_> = (0..=JOINTS).map(|at| [(at % 2) as f64, at as f64, 0.0]).collect();
        let (skeleton, goal) = (Skeleton::chain(&points).unwrap(), [3e4, 6e4, 0.0]);
        let mut chain = Chain::between(&skeleton, "bone_0", "bone_100000").unwrap().tolerance(1.0);
        let mut pose = skeleton.rest_pose::<f64>();
        chain.solve_in_place(&mut pose, &Target::new(goal)).unwrap();
        assert!(gap(&skeleton.forward(&pose).unwrap()[JOINTS].position(), &goal) <= 1.0);

        let player = Player::<f64>::new(skeleton);
        assert_eq!(player.world_matrices().unwrap()[JOINTS].m24, JOINTS as f64);
    });
}

#[test]
fn a_structure_of_them_all_is_read_and_has_its_midpoints() {
    capped(|| {
        let names: Vec<_> = (0..JOINTS).map(|point| point.to_string()).collect();
        let chain = names.windows(2).map(|ends| Segment::new(&ends[0], &ends[1]));
        let builder = Structure::builder().points(&names).segments(chain).root("0");
        let halve = |builder: osteon::structure::StructureBuilder, ends: &[String]| {
            builder.midpoint(format!("m{}", ends[0]), ends)
        };
        let text = serde_json::to_vec(&names.chunks(2).fold(builder, halve).build().unwrap());
        let structure = osteon::tracks::structure_from_bytes(&text.unwrap()).unwrap();

        let positions: Vec<_> = (0..JOINTS).flat_map(|point| [point as f64, 0.0, 0.0]).collect();
        let positions = Array::new(positions, [1, JOINTS, 3]).unwrap();
        let mut table =
            osteon::fit::point_table_from_positions("a", &names, &positions, None).unwrap();
        table.attach(structure.respelled(&names)).unwrap();
        let table = table.structure("keypoint").unwrap().with_midpoints().unwrap();
        assert_eq!(table.find(&["a", "m99998"]).unwrap().position(0).unwrap().x, 99_998.5);
    });
}

#[test]
fn one_of_as_many_individuals_is_chosen() {
    capped(|| {
        let mut table = PointTable::builder(["individual", "keypoint"]);
        for individual in 0..JOINTS {
            table
                .push(&[&individual.to_string(), "a"], 0.0, &[individual as f64; 3], None)
                .unwrap();
        }
        let gathered = Gather::new().individual("99999").run(&table.build().unwrap()).unwrap();
        assert_eq!(gathered.keypoints.arrays().joint_pos().unwrap().to_vec::<f64>(), [99_999.0; 3]);
    });
}
