//! Writes pybvh-ml's dataset format.

use std::collections::BTreeMap;
use std::io::{self, Seek, Write};

use osteon_npy::ArchiveWriter;
use osteon_pack::Statistics;
use osteon_rotation::Representation;
use osteon_skeleton::{Skeleton, Space};
use serde_json::{Value, json};

use super::extras::{EXTRAS, ExtraClip, Extras};
use crate::clip::stem;
use crate::store::skeletons::Skeletons;
use crate::{Dataset, Error, LoadedClip, Warning};

impl Dataset {
    /// Writes the `.npz` that `pybvh_ml.load_preprocessed` opens, in `f64`, a clip at a time.
    ///
    /// Each clip's own bones, rate and `joint_offset` go under keys that pybvh-ml passes over, so
    /// [`Self::from_npz`] loses nothing.
    ///
    /// # Errors
    ///
    /// For keypoints, a representation that pybvh-ml lacks, or those of [`Self::clip`] and `out`.
    pub fn write_npz(&self, out: impl Write + Seek) -> Result<Vec<Warning>, Error> {
        let no_rig = || {
            Error::option(
                "pybvh-ml's archive needs a rig, and this dataset holds keypoints; write it as a folder",
            )
        };
        let representation = self.representation().ok_or_else(no_rig)?;
        if representation == Representation::SixDRows {
            return Err(Error::option("pybvh-ml has no `6d-rows`; prepare the dataset as `6d`"));
        }
        let mut archive = ArchiveWriter::new(out);
        let mut extras = Extras {
            version: 1,
            classes: self.classes().to_vec(),
            skipped: self.skipped().to_vec(),
            skeletons: Vec::new(),
            clips: Vec::new(),
        };
        let mut skeletons = Skeletons::default();
        for index in 0..self.clips().len() {
            let LoadedClip { info, motion, foot_contacts } = self.clip(index)?;
            let take = motion.as_take().ok_or_else(no_rig)?;
            let streams = take.arrays().streams().map(|(stream, array)| (stream.name(), array));
            for (name, array) in
                streams.chain(foot_contacts.iter().map(|contacts| ("foot_contacts", contacts)))
            {
                archive.floats(
                    &format!("clip_{index}_{name}"),
                    array.shape(),
                    &array.values::<f64>(),
                )?;
            }
            let skeleton = skeletons.index_of(take.skeleton());
            extras.clips.push(ExtraClip { info, fps: take.fps(), skeleton });
        }

        extras.skeletons = skeletons.into_vec();
        let (count, first) = (self.clips().len(), &extras.skeletons[0]);
        archive.integers("num_clips", &[], &[count as i64])?;
        archive.string("representation", representation.name())?;
        archive.booleans("center_root", &[], &[self.is_root_centered()])?;
        archive.strings(
            "filenames",
            &[count],
            &self.clips().iter().map(|clip| stem(&clip.name)).collect::<Vec<_>>(),
        )?;
        if let Some(labels) = self.clips().iter().map(|clip| clip.label).collect::<Option<Vec<_>>>()
        {
            archive.integers("labels", &[count], &labels)?;
        }
        write_statistics(&mut archive, "", self.statistics())?;
        if let Some(statistics) = self.position_statistics() {
            write_statistics(&mut archive, "position_", statistics)?;
            archive.string("position_centering", self.centering().name())?;
        }
        archive.string("skeleton_info_json", &self.skeleton_info(first).to_string())?;
        archive.string("uniformity_json", &uniformity(&extras).to_string())?;
        archive.string(EXTRAS, &serde_json::to_string(&extras).map_err(io::Error::from)?)?;
        archive.finish()?;

        let bones_differ =
            extras.skeletons.iter().any(|other| other.nodes()[1..] != first.nodes()[1..]);
        let mut moving = self.clips().iter().filter(|clip| clip.has_offsets);
        let message = "pybvh-ml will not read its `joint_offset`".to_owned();
        let moving = moving.next().map(|first| Warning::Clips {
            kind: "offsets_left_out".to_owned(),
            message,
            first: first.name.clone(),
            count: 1 + moving.count(),
        });
        Ok(bones_differ.then_some(Warning::BonesShared).into_iter().chain(moving).collect())
    }

    fn skeleton_info(&self, skeleton: &Skeleton) -> Value {
        let (names, nodes) = (skeleton.names(Space::Joint), skeleton.nodes());
        let edges = |space| {
            skeleton
                .graph(space)
                .edges()
                .iter()
                .map(|edge| [edge.child, edge.parent])
                .collect::<Vec<_>>()
        };
        let pairs = |space| {
            skeleton.pairs(space).iter().map(|pair| [pair.left, pair.right]).collect::<Vec<_>>()
        };
        let indices = |values: Vec<Option<usize>>| {
            values
                .into_iter()
                .map(|index| index.map_or(-1, |index| index as i64))
                .collect::<Vec<_>>()
        };
        let mapping: BTreeMap<_, _> = pairs(Space::Joint)
            .iter()
            .flat_map(|&[a, b]| [(names[a], names[b]), (names[b], names[a])])
            .collect();
        let mut tips = vec![0; nodes.len()];
        for parent in nodes.iter().filter(|node| node.is_end_site()).filter_map(|tip| tip.parent())
        {
            tips[parent.index()] += 1;
        }
        let mut info = json!({
            "num_joints": names.len(),
            "joint_names": names,
            "edges": edges(Space::Joint),
            "euler_orders": skeleton.euler_orders(),
            "lr_pairs": pairs(Space::Joint),
            "lr_mapping": mapping,
            "num_nodes": nodes.len(),
            "node_names": skeleton.names(Space::Node),
            "node_edges": edges(Space::Node),
            "node_lr_pairs": pairs(Space::Node),
            "end_site_indices": (0..nodes.len()).filter(|&node| nodes[node].is_end_site()).collect::<Vec<_>>(),
            "fk_topology": {
                "offsets": nodes.iter().map(|node| <[f64; 3]>::from(node.rest().translation)).collect::<Vec<_>>(),
                "parent_idx": indices(skeleton.parents(Space::Node)),
                "joint_idx": indices(skeleton.node_joints().iter().map(|joint| joint.map(|joint| joint.index())).collect()),
                "euler_orders": skeleton.euler_orders(),
            },
            "mismatched_end_site_pairs": pairs(Space::Node).into_iter().filter(|&[a, b]| tips[a] != tips[b]).collect::<Vec<_>>(),
            "world_up": skeleton.axes().up(),
            "rest_forward": skeleton.rest_forward(),
            "rest_up": skeleton.rest_up(),
        });
        if !self.feet().is_empty() {
            info["foot_joints"] = json!(
                self.feet().iter().filter_map(|foot| names.get(foot.index())).collect::<Vec<_>>()
            );
        }
        if let Some(space) = self.positions() {
            info["position_space"] = json!(space);
        }
        info
    }
}

fn write_statistics(
    archive: &mut ArchiveWriter<impl Write + Seek>,
    prefix: &str,
    statistics: &Statistics,
) -> io::Result<()> {
    let shape = [statistics.mean().len()];
    archive.floats(&format!("{prefix}mean"), &shape, statistics.mean())?;
    archive.floats(&format!("{prefix}std"), &shape, &statistics.std())?;
    archive.booleans(&format!("{prefix}constant_channels"), &shape, &statistics.constant())
}

/// For the rate and each axis, the clips that have each value.
fn uniformity(extras: &Extras) -> Value {
    let grouped = |value: &dyn Fn(&ExtraClip, &Skeleton) -> Option<String>| {
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for clip in &extras.clips {
            if let Some(value) = value(clip, &extras.skeletons[clip.skeleton]) {
                groups.entry(value).or_default().push(stem(&clip.info.name));
            }
        }
        groups
    };
    let lies =
        |skeleton: &Skeleton| skeleton.rest_up().is_some_and(|up| up != skeleton.axes().up());
    json!({
        "fps": grouped(&|clip, _| Some(clip.fps.to_string())),
        "world_up": grouped(&|_, skeleton| Some(skeleton.axes().up().to_string())),
        "rest_forward": grouped(&|_, skeleton| Some(skeleton.rest_forward()?.to_string())),
        "rest_up": grouped(&|_, skeleton| Some(skeleton.rest_up()?.to_string())),
        "rest_anim_mismatch": grouped(&|_, skeleton| lies(skeleton).then(String::new)).remove("").unwrap_or_default(),
    })
}
