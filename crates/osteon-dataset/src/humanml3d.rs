//! Brings clips to the body that HumanML3D's features describe.

use osteon_motion::{Centering, Dtype, Keypoints, Motion, Take};
use osteon_pack::humanml3d;
use osteon_skeleton::Space;
use rayon::prelude::*;

use crate::contents::{Body, Contents};
use crate::dataset::Source;
use crate::error::Cause;
use crate::store::manifest::Manifest;
use crate::{ClipInfo, Dataset, Error, LoadedClip, retargeting, threads};

/// SMPL's 22 joints of a clip, with y up and at 20 frames a second.
pub(crate) fn smpl_joints(clip: &Motion) -> Result<Keypoints, Cause> {
    let is_other_rig = |take: &&Take| !humanml3d::has_joints(&take.skeleton().names(Space::Joint));
    Ok(match clip.as_take().filter(is_other_rig) {
        // At the lower rate first, since that leaves fewer frames to retarget.
        Some(take) => humanml3d::body(
            &retargeting::onto(&take.resample(humanml3d::FPS)?, &humanml3d::rig()?)?.into(),
        )?,
        None => humanml3d::body(clip)?,
    })
}

/// The dataset's clips as SMPL's joints, in memory.
pub(crate) fn of_dataset(dataset: &Dataset, threads: usize) -> Result<Dataset, Error> {
    let convert = |(index, info): (usize, &ClipInfo)| {
        let joints = smpl_joints(&dataset.motion(index)?.0)
            .map_err(|cause| Error::clip(&info.name, cause))?;
        let info = ClipInfo {
            frames: joints.frame_count(),
            has_offsets: false,
            people: 1,
            ..info.clone()
        };
        Ok(LoadedClip { info, motion: joints.into(), foot_contacts: None })
    };
    let clips: Vec<Result<_, Error>> = threads::pool(threads)?
        .install(|| dataset.clips().par_iter().enumerate().map(convert).collect());
    let clips = clips.into_iter().collect::<Result<Vec<_>, _>>()?;
    let set = clips[0].motion.as_keypoints().map(|joints| joints.keypoint_set().clone());
    let contents = Contents {
        positions: Some(Space::Joint),
        centering: Centering::World,
        center_root: false,
        dtype: Dtype::F64,
        body: Body::Keypoints(set.ok_or(Error::option("there are no joints"))?),
    };
    let mut manifest = Manifest::new(contents, dataset.classes().to_vec());
    manifest.clips = clips.iter().map(|clip| clip.info.clone()).collect();
    Ok(Dataset::new(manifest, Source::Memory(clips)))
}
