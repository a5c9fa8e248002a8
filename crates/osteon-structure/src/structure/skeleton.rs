//! A structure from a rig.

use osteon_skeleton::{Skeleton, Space};

use super::{Segment, Structure};
use crate::nalgebra::Vector3;
use crate::{Joint, distinct_names};

impl Structure {
    /// A rig's joints or nodes as points, its bones as segments with their rest lengths, and a
    /// joint wherever one bone follows another, passing over bones of no length.
    ///
    /// A joint is named after its point or, where several bones start there, after the bone. A
    /// repeated name gets `.1`, `.2` and so on. The root is the rig's first.
    pub fn from_skeleton(skeleton: &Skeleton, space: Space) -> Self {
        let (names, rest) =
            (distinct_names(&skeleton.names(space)), skeleton.rest_positions(space));
        let edges = skeleton.graph(space).edges().to_vec();
        let bones: Vec<_> = edges
            .iter()
            .map(|edge| format!("{}-{}", names[edge.parent], names[edge.child]))
            .collect();
        let (bones, mut children) = (distinct_names(&bones), vec![0; names.len()]);
        edges.iter().for_each(|edge| children[edge.parent] += 1);

        // For each point, the last bone with a length on the way to it.
        let mut arriving = vec![None; names.len()];
        let (mut builder, mut meetings) = (Self::builder().points(&names), Vec::new());
        for (edge, bone) in edges.iter().zip(&bones) {
            let length =
                Some((Vector3::from(rest[edge.child]) - Vector3::from(rest[edge.parent])).norm())
                    .filter(|length| length.is_normal());
            builder = builder.segment(
                Segment::new(&names[edge.parent], &names[edge.child])
                    .named(bone)
                    .with_length(length),
            );
            let name = if children[edge.parent] == 1 { &names[edge.parent] } else { bone };
            meetings.extend(
                length.and(arriving[edge.parent]).map(|before| (name, Joint::new(before, bone))),
            );
            arriving[edge.child] = length.map(|_| bone).or(arriving[edge.parent]);
        }
        let (joint_names, joints): (Vec<_>, Vec<_>) = meetings.into_iter().unzip();
        builder = builder.joints(
            joints
                .into_iter()
                .zip(distinct_names(&joint_names))
                .map(|(joint, name)| joint.named(name)),
        );
        builder = skeleton
            .pairs(space)
            .iter()
            .fold(builder, |builder, pair| builder.pair(&names[pair.left], &names[pair.right]));
        names
            .iter()
            .take(1)
            .fold(builder, |builder, root| builder.root(root))
            .build()
            .expect("the names are distinct, and a tree has no loops")
    }
}
