//! A plain reader of tidy BVH, which shares no code with the libraries.

use osteon::nalgebra::{Matrix3, Rotation3, Vector3};
use osteon::prelude::*;

use super::{gap, rotation_matrices, world};

#[derive(Default)]
struct Node {
    /// Empty for an end site.
    name: String,
    parent: Option<usize>,
    offset: Vector3<f64>,
    channels: Vec<String>,
}

pub struct Rig {
    nodes: Vec<Node>,
    frame_time: f64,
    pub frames: Vec<Vec<f64>>,
}

impl Rig {
    pub fn parse(text: &str) -> Self {
        let (hierarchy, motion) = text.split_once("Frame Time:").unwrap();
        let numbers = |line: &str| -> Vec<f64> {
            line.split_whitespace().map(|word| word.parse().unwrap()).collect()
        };
        let (mut nodes, mut open) = (Vec::<Node>::new(), Vec::new());
        for line in hierarchy.lines().map(str::trim) {
            match line.split_once(' ').unwrap_or((line, "")) {
                (kind @ ("ROOT" | "JOINT" | "End"), name) => {
                    let name = if kind == "End" { "" } else { name }.to_owned();
                    nodes.push(Node { name, parent: open.last().copied(), ..Node::default() });
                }
                ("{", _) => open.push(nodes.len() - 1),
                ("}", _) => drop(open.pop()),
                ("OFFSET", rest) => {
                    nodes.last_mut().unwrap().offset = Vector3::from_vec(numbers(rest));
                }
                ("CHANNELS", rest) => {
                    nodes.last_mut().unwrap().channels =
                        rest.split(' ').skip(1).map(str::to_owned).collect();
                }
                _ => {}
            }
        }
        let mut rows = motion.lines().map(numbers);
        Self { nodes, frame_time: rows.next().unwrap()[0], frames: rows.collect() }
    }

    /// Each joint's local rotation matrix and each node's world position, frame by frame.
    pub fn motion(&self, space: Space) -> (Vec<f64>, Vec<f64>) {
        let (mut rotations, mut positions) = (Vec::new(), Vec::new());
        for frame in &self.frames {
            let (mut values, mut placed) = (frame.iter(), Vec::new());
            for node in &self.nodes {
                let (mut turn, mut offset) = (Matrix3::identity(), node.offset);
                for (channel, value) in node.channels.iter().zip(&mut values) {
                    let axis = usize::from(channel.as_bytes()[0] - b'X');
                    if channel.ends_with("position") {
                        offset[axis] = *value;
                    } else {
                        turn *= Rotation3::from_axis_angle(
                            &Vector3::ith_axis(axis),
                            value.to_radians(),
                        );
                    }
                }
                let (above, origin): (Matrix3<f64>, Vector3<f64>) =
                    node.parent.map_or((Matrix3::identity(), Vector3::zeros()), |at| placed[at]);
                let position = origin + above * offset;
                placed.push((above * turn, position));
                let is_joint = !node.name.is_empty();
                rotations.extend(turn.iter().filter(|_| is_joint));
                positions.extend(position.iter().filter(|_| is_joint || space == Space::Node));
            }
        }
        (rotations, positions)
    }

    pub fn positions(&self, space: Space) -> Vec<f64> {
        self.motion(space).1
    }

    #[track_caller]
    pub fn assert_is(&self, take: &Take, tolerance: f64) {
        let names = self.nodes.iter().map(|node| &node.name).filter(|name| !name.is_empty());
        assert_eq!(take.skeleton().names(Space::Joint), names.collect::<Vec<_>>());
        let parents: Vec<_> = self.nodes.iter().map(|node| node.parent).collect();
        assert_eq!(take.skeleton().parents(Space::Node), parents);
        assert!(take.skeleton().euler_orders().iter().all(|order| *order == EulerOrder::Zxy));
        assert!((take.fps() * self.frame_time - 1.0).abs() < 1e-12);
        let (rotations, positions) = self.motion(Space::Node);
        assert!(gap(&rotation_matrices(take.arrays()), &rotations) < tolerance);
        assert!(gap(&world(take, Space::Node), &positions) < 100.0 * tolerance);
    }
}
