//! From a take to a document.

use osteon_motion::{Array, Take};
use osteon_rotation::{Axis, Representation, unwrap_euler};
use osteon_skeleton::{Skeleton, Space};

use crate::extract::looks_additive;
use crate::read::name_survives;
use crate::rest::without_rest_rotations;
use crate::{Channel, Document, Error, Node};

impl Document {
    /// A take as BVH, in the skeleton's Euler orders. The root gets position channels and an
    /// `OFFSET` of zero, since some readers add the two. Each joint whose `joint_offset` leaves its
    /// rest translation gets them too. Rest rotations and scales go into the offsets.
    /// Joints are put in depth-first order, and angles are [unwrapped](unwrap_euler).
    ///
    /// # Invariants
    ///
    /// - `takes_survive_bvh`: written and read back, each joint and end site has its name and its
    ///   world positions, within 1e-9 at unit scale, and the frame rate is the same.
    /// - `bvh_keeps_the_rest_pose`: with every channel zero, each node is where the skeleton's rest
    ///   pose has it, measured from the root, within 1e-9 at unit scale.
    ///
    /// # Errors
    ///
    /// If the take has no rotations, or [`Error::Unwritable`] for a gap, an uneven scale or a name
    /// that would not be read back.
    pub fn from_take(take: &Take) -> Result<Self, Error> {
        let take = without_rest_rotations(take)?.with_representation(Representation::Euler)?;
        let (skeleton, arrays) = (take.skeleton(), take.arrays());
        let root_pos = arrays.root_pos().values::<f64>();
        let mut angles = arrays.require_joint_rot("writing BVH")?.array().to_vec::<f64>();
        unwrap_euler(&mut angles, skeleton.joint_count()).map_err(osteon_motion::Error::from)?;
        let offsets = arrays.joint_offset().map(Array::values::<f64>);
        let width = skeleton.joint_count() * 3;

        let mut nodes: Vec<Node> = Vec::with_capacity(skeleton.node_count());
        let mut columns = Vec::new();
        // Each skeleton node's index in the document, and the scale of its children's offsets.
        let mut placed = vec![(0, 1.0); skeleton.node_count()];
        for index in depth_first(skeleton) {
            let source = &skeleton.nodes()[index];
            let unwritable =
                |problem| Error::Unwritable { name: source.name().to_owned(), problem };
            let (parent, rest) =
                (source.parent().map(|parent| placed[parent.index()]), source.rest());
            if !name_survives(source.name(), source.is_end_site()) {
                return Err(unwritable(
                    "its name is empty or too long, or has a line break, a brace, a comment or a space at one end",
                ));
            } else if rest.scale.min() != rest.scale.max() {
                return Err(unwritable("its scale is uneven"));
            }
            let scale = parent.map_or(1.0, |(_, scale)| scale);
            placed[index] = (nodes.len(), scale * rest.scale.x);
            let mut node = Node {
                name: source.name().to_owned(),
                parent: parent.map(|(parent, _)| parent),
                offset: parent.map_or([0.0; 3], |_| (rest.translation * scale).into()),
                channels: Vec::new(),
                first_column: columns.len(),
                end_site: source.is_end_site(),
            };
            if let Some(joint) = skeleton.node_joints()[index] {
                let start = joint.index() * 3;
                let moves = |offsets: &&[f64]| {
                    offsets
                        .chunks(width)
                        .any(|frame| frame[start..][..3] != *rest.translation.as_slice())
                };
                let translations = match parent {
                    None => Some((&root_pos[..], 3)),
                    Some(_) => offsets.as_deref().filter(moves).map(|offsets| (offsets, width)),
                };
                if let Some((values, stride)) = translations {
                    node.channels.extend(Axis::ALL.iter().map(|&axis| Channel::Position(axis)));
                    columns.extend((start..start + 3).map(|start| Column {
                        values,
                        stride,
                        start,
                        scale: Some(scale),
                    }));
                }
                node.channels.extend(source.euler_order().axes().map(Channel::Rotation));
                columns.extend((start..start + 3).map(|start| Column {
                    values: &angles,
                    stride: width,
                    start,
                    scale: None,
                }));
            }
            nodes.push(node);
        }

        let values = (0..take.frame_count())
            .flat_map(|frame| columns.iter().map(move |column| column.at(frame)))
            .collect();
        Self { nodes, frame_time: Some(take.fps().recip()), values, warnings: Vec::new() }
            .readable()
    }

    /// Makes sure that reading the document gives the motion that it was made from.
    fn readable(mut self) -> Result<Self, Error> {
        let gap = self
            .values
            .iter()
            .position(|value| !value.is_finite())
            .map(|index| index % self.channel_count());
        let at_fault = |node: &&Node| {
            gap.is_some_and(|gap| node.columns().contains(&gap))
                || !node.offset.iter().all(|value| value.is_finite())
        };
        if let Some(node) = self.nodes.iter().find(at_fault) {
            return Err(Error::Unwritable {
                name: node.name.clone(),
                problem: "it has a value that is not finite",
            });
        }
        // Short translations beside long offsets would be taken as additions to them.
        if looks_additive(&self, self.nodes.iter()) {
            for node in self.nodes.iter_mut().skip(1).filter(|node| node.channels.len() == 6) {
                node.offset = [0.0; 3];
            }
        }
        Ok(self)
    }
}

/// Where a column's values come from.
struct Column<'a> {
    values: &'a [f64],
    stride: usize,
    start: usize,
    /// `None` for an angle.
    scale: Option<f64>,
}

impl Column<'_> {
    fn at(&self, frame: usize) -> f64 {
        let value = self.values[frame * self.stride + self.start];
        self.scale.map_or_else(|| tidy_degrees(value), |scale| value * scale)
    }
}

/// Degrees, preferring a short decimal that gives exactly these radians, such as the one that
/// they were read from.
fn tidy_degrees(radians: f64) -> f64 {
    let degrees = radians.to_degrees();
    let short = (degrees * 1e9).round() / 1e9;
    if short.to_radians() == radians { short } else { degrees }
}

fn depth_first(skeleton: &Skeleton) -> Vec<usize> {
    let mut children = vec![Vec::new(); skeleton.node_count()];
    for edge in skeleton.graph(Space::Node).edges() {
        children[edge.parent].push(edge.child);
    }
    let (mut order, mut pending) = (Vec::with_capacity(children.len()), vec![0]);
    while let Some(node) = pending.pop() {
        order.push(node);
        pending.extend(children[node].iter().rev());
    }
    order
}
