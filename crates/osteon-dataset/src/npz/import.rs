//! Reads pybvh-ml's dataset format.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;
use std::sync::Arc;

use osteon_motion::{Centering, Motion, MotionArrays, Stream, Take};
use osteon_npy::Archive;
use osteon_rotation::nalgebra::Vector3;
use osteon_rotation::{EulerOrder, Representation, SignedAxis, from_wxyz};
use osteon_skeleton::{JointId, Node, Skeleton, Space};
use serde::Deserialize;
use serde_json::Value;

use super::extras::{EXTRAS, Extras};
use crate::contents::{Body, Contents, Rig, Totals};
use crate::dataset::Source;
use crate::error::Cause;
use crate::store::manifest::Manifest;
use crate::{ClipInfo, Dataset, Error, LoadedClip};

#[derive(Deserialize)]
struct SkeletonInfo {
    node_names: Vec<String>,
    fk_topology: Topology,
    lr_pairs: Vec<[usize; 2]>,
    world_up: Option<SignedAxis>,
    foot_joints: Option<Vec<String>>,
}

#[derive(Deserialize)]
struct Topology {
    offsets: Vec<[f64; 3]>,
    parent_idx: Vec<i64>,
    joint_idx: Vec<i64>,
    euler_orders: Vec<EulerOrder>,
}

impl SkeletonInfo {
    fn skeleton(&self) -> Result<Skeleton, Cause> {
        let Topology { offsets, parent_idx, joint_idx, euler_orders } = &self.fk_topology;
        if [offsets.len(), parent_idx.len(), joint_idx.len()] != [self.node_names.len(); 3] {
            return Err("the lists of its `fk_topology` differ in length".into());
        }
        let nodes =
            self.node_names.iter().enumerate().map(|(index, name)| {
                match usize::try_from(parent_idx[index]).ok() {
                    Some(parent) if joint_idx[index] < 0 => {
                        Node::end_site(name, parent, offsets[index])
                    }
                    parent => Node::joint(name, parent, offsets[index]),
                }
            });
        let pairs =
            self.lr_pairs.iter().map(|&[left, right]| (JointId::new(left), JointId::new(right)));
        Ok(Skeleton::new(nodes)?.with_euler_orders(euler_orders)?.with_pairs(pairs)?)
    }
}

/// A clip's `fps` or `world_up` after any harmonising.
fn setting(uniformity: &Value, what: &str, clip: &str) -> Option<String> {
    let key = format!("target_{what}");
    let target =
        [&uniformity["harmonized_to"]["targets"][&key], &uniformity["applied_targets"][&key]]
            .into_iter()
            .find(|value| !value.is_null());
    let own = || {
        let groups = uniformity[what].as_object()?;
        let lists = |names: &Value| {
            groups.len() == 1
                || names.as_array().is_some_and(|names| names.iter().any(|name| name == clip))
        };
        groups.iter().find(|(_, names)| lists(names)).map(|(value, _)| value.clone())
    };
    target.map(|value| value.as_str().map_or(value.to_string(), str::to_owned)).or_else(own)
}

/// The take on its own bones, measured from its positions: the file has only the first clip's.
fn with_measured_bones(take: Take, space: Space) -> Result<Take, Cause> {
    let (skeleton, first) = (take.skeleton(), take.arrays().slice(..1)?);
    let world =
        skeleton.world_rotations(&first.require_joint_rot("measuring bones")?.quaternions()?)?;
    let positions = first.require(Stream::positions(space), "measuring bones")?.to_vec::<f64>();
    let point = |vertex: usize| Vector3::from_column_slice(&positions[vertex * 3..][..3]);
    let node = |vertex: usize| {
        if space == Space::Node { vertex } else { skeleton.joint_nodes()[vertex].index() }
    };
    let mut rest = skeleton.rest_pose();
    for edge in skeleton.graph(space).edges() {
        let parent = skeleton.node_joints()[node(edge.parent)].ok_or("an end site has a child")?;
        let measured = from_wxyz(world.as_chunks().0[parent.index()])?.inverse()
            * (point(edge.child) - point(edge.parent));
        let stored = &mut rest[node(edge.child)].translation;
        // A difference that is only rounding would make every clip's skeleton a different one.
        if (measured - *stored).norm() > 1e-9 * (1.0 + point(edge.child).norm()) {
            *stored = measured;
        }
    }
    Ok(take.with_skeleton(skeleton.with_rest_pose(&rest)?)?)
}

impl Dataset {
    /// Reads a dataset that pybvh-ml 0.6 or [`Self::write_npz`] wrote, whole, into memory.
    ///
    /// pybvh-ml stores only the first clip's bones. If it stored positions, each clip's own are
    /// measured from them; if not, the clips get a warning. Its velocities and extra quaternions
    /// are left out, as they follow from the rest.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, is damaged, or lacks a key.
    pub fn from_npz(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let file = File::open(path).map_err(Error::io(path))?;
        Archive::new(BufReader::new(file))
            .map_err(Cause::from)
            .and_then(|mut archive| read(&mut archive))
            .map_err(|problem| Error::damaged(path, problem))
    }
}

fn read(archive: &mut Archive<BufReader<File>>) -> Result<Dataset, Cause> {
    if !archive.has("filenames") {
        return Err("it has no `filenames`, so it is not a dataset of pybvh-ml".into());
    }
    let names = archive.strings("filenames")?;
    let labels = archive.has("labels").then(|| archive.integers("labels")).transpose()?;
    let extras: Option<Extras> = archive
        .has(EXTRAS)
        .then(|| Ok::<_, Cause>(serde_json::from_str(&archive.string(EXTRAS)?)?))
        .transpose()?;
    if let Some(version) =
        extras.as_ref().map(|extras| extras.version).filter(|&version| version > 1)
    {
        return Err(format!(
            "its `{EXTRAS}` has version {version}, but this release reads up to 1; upgrade Osteon"
        )
        .into());
    }
    let counts = [labels.as_ref().map(Vec::len), extras.as_ref().map(|extras| extras.clips.len())];
    if names.is_empty()
        || archive.integers("num_clips")? != [names.len() as i64]
        || counts.iter().flatten().any(|&count| count != names.len())
    {
        return Err("`num_clips`, `filenames` and `labels` must agree on one clip or more".into());
    }
    let info: SkeletonInfo = serde_json::from_str(&archive.string("skeleton_info_json")?)
        .map_err(|error| format!("`skeleton_info_json` is not that of pybvh-ml 0.6: {error}"))?;
    let uniformity: Value = serde_json::from_str(&archive.string("uniformity_json")?)?;
    let shared = Arc::new(info.skeleton()?);
    let positions = Space::ALL
        .iter()
        .copied()
        .find(|&space| archive.has(&format!("clip_0_{}", Stream::positions(space))));
    let centering = positions
        .map(|_| Ok::<Centering, Cause>(archive.string("position_centering")?.parse()?))
        .transpose()?;
    let representation: Representation = archive.string("representation")?.parse()?;
    let feet = info.foot_joints.iter().flatten().filter(|_| archive.has("clip_0_foot_contacts"));
    let feet: Vec<_> = feet.map(|name| shared.find_joint(name)).collect::<Result<_, _>>()?;

    let format = shared.rotation_format(representation);
    let mut read_clip = |index: usize, name: &str| -> Result<LoadedClip, Cause> {
        let key = |name: &str| format!("clip_{index}_{name}");
        let mut builder =
            MotionArrays::builder().rotation_format(&format).position_centering(centering);
        let offsets = archive.has(&key("joint_offset")).then_some(Stream::JointOffset);
        for stream in [Stream::RootPos, Stream::JointRot]
            .into_iter()
            .chain(positions.map(Stream::positions))
            .chain(offsets)
        {
            builder = builder
                .set(stream, archive.array(&key(stream.name()))?.cast(osteon_motion::Dtype::F64));
        }
        let arrays = Some(builder.build()?)
            .filter(|arrays| arrays.frame_count() > 0)
            .ok_or("it has no frames")?;
        let foot_contacts =
            (!feet.is_empty()).then(|| archive.array(&key("foot_contacts"))).transpose()?;
        if foot_contacts
            .as_ref()
            .is_some_and(|contacts| contacts.shape() != [arrays.frame_count(), feet.len()])
        {
            return Err("its foot contacts do not match its frames and feet".into());
        }
        let mut clip = if let Some(extras) = &extras {
            let extra = &extras.clips[index];
            let skeleton = extras.skeletons.get(extra.skeleton).filter(|own| {
                own.hierarchy_difference(&shared).is_none()
                    && own.euler_orders() == shared.euler_orders()
            });
            let mut clip = LoadedClip::new(
                extra.info.name.clone(),
                Motion::Take(Take::new(
                    skeleton.ok_or("its skeleton is missing")?.clone(),
                    arrays,
                    extra.fps,
                )?),
            );
            clip.info = ClipInfo {
                frames: clip.info.frames,
                has_offsets: clip.info.has_offsets,
                ..extra.info.clone()
            };
            clip
        } else {
            let fps = setting(&uniformity, "fps", name)
                .ok_or("`uniformity_json` does not give its frame rate")?
                .parse()?;
            let up = setting(&uniformity, "world_up", name)
                .map(|up| up.parse())
                .transpose()?
                .or(info.world_up);
            foreign_clip(name, Take::new(shared.clone(), arrays, fps)?, up, positions, index)?
        };
        (clip.info.label, clip.foot_contacts) = (
            labels.as_ref().map(|labels| labels[index]),
            foot_contacts.map(|contacts| contacts.cast(osteon_motion::Dtype::F64)),
        );
        Ok(clip)
    };
    let clips = names.iter().enumerate().map(|(index, name)| {
        read_clip(index, name).map_err(|cause| format!("clip {index} ({name}): {cause}"))
    });
    let clips = clips.collect::<Result<Vec<_>, _>>()?;

    let contents = Contents {
        positions,
        centering: centering.unwrap_or_default(),
        center_root: archive.integers("center_root")? == [1],
        dtype: osteon_motion::Dtype::F64,
        body: Body::Rig(Rig {
            representation,
            feet,
            skeleton: clips[0].motion.as_take().map_or(&shared, Take::skeleton).clone(),
        }),
    };
    let (classes, skipped) =
        extras.map(|extras| (extras.classes, extras.skipped)).unwrap_or_default();
    let mut manifest = Manifest::new(contents, classes);
    (manifest.clips, manifest.skipped) =
        (clips.iter().map(|clip| clip.info.clone()).collect(), skipped);
    clips.iter().try_for_each(|clip| {
        Totals::of(clip)
            .and_then(|totals| manifest.statistics.merge(&totals))
            .map_err(|cause| format!("{}: {cause}", clip.info.name))
    })?;
    Ok(Dataset::new(manifest, Source::Memory(clips)))
}

/// A clip that pybvh-ml itself wrote.
fn foreign_clip(
    name: &str,
    mut take: Take,
    up: Option<SignedAxis>,
    positions: Option<Space>,
    index: usize,
) -> Result<LoadedClip, Cause> {
    if let Some(space) = positions {
        take = with_measured_bones(take, space)?;
    }
    let axes = take.guess_axes(up)?.axes;
    let calibration_pose = take.starts_with_calibration_pose()?;
    let mut clip =
        LoadedClip::new(name.to_owned(), Motion::Take(take.with_axes(axes).with_fitted_mirror()?));
    clip.info.calibration_pose = calibration_pose;
    if positions.is_none() && index > 0 {
        clip.info.warn("bones_shared", "it has the first clip's bones, as the file holds no others and no positions to measure");
    }
    Ok(clip)
}
