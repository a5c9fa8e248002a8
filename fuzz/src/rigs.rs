//! BVH, glTF and pipeline files.

use osteon::gltf::{Asset, Character, Sampling, Writer};
use osteon::prelude::*;

use super::{Outcome, WALKER, is_merely_big, points, said, show, tried};

/// Reads BVH, writes it and reads it again, and uses the motion.
pub fn bvh(bytes: &[u8]) -> Outcome {
    let document = said(Document::from_bytes(bytes))?;
    assert_eq!(said(document.to_string().parse()).as_ref(), Ok(&document));
    let extracted = said(document.extract(&Extract::new().root_index(0)))?;
    show(&extracted.warnings);
    use_take(&extracted.take, bytes.len());
    Ok(())
}

/// Reads glTF or GLB, writes it and reads it again, and samples its first clips.
pub fn gltf(bytes: &[u8]) -> Outcome {
    let asset = said(Asset::from_bytes(bytes))?;
    if let Some(written) = tried(Writer::new().y_up(true).write(asset.skeleton(), asset.clips())) {
        show(&written.warnings);
        Asset::from_bytes(&written.bytes).unwrap();
    }
    let nodes = asset.skeleton().node_count() as f64;
    let write =
        |character: Character<'_>| tried(Writer::new().scale(2.0).write_character(&character));
    write(Character::new(&asset));
    for clip in asset.clips().iter().take(2) {
        if let Some(bound) = tried(clip.bind::<f32>(asset.skeleton().clone())) {
            let pose = tried(bound.sample(0.3, Wrap::Loop));
            pose.and_then(|pose| tried(pose.world_matrices(asset.skeleton())));
        }
        if is_merely_big(clip.duration() * clip.fps().unwrap_or(30.0) * nodes) {
            continue;
        }
        let options = Sampling::new().clip(clip.name()).even_scales(true);
        tried(asset.positions(&options, Space::Node));
        if let Some(sampled) = tried(asset.to_take(&options)) {
            show(&sampled.warnings);
            let faster =
                Take::new(sampled.take.skeleton().clone(), sampled.take.arrays().clone(), 99.0);
            tried(Character::new(&asset).with_take(clip.name(), &faster.unwrap())).and_then(write);
            use_take(&sampled.take, bytes.len());
        }
    }
    Ok(())
}

/// Reads a pipeline, writes it and reads it again, and applies it to each kind of clip.
pub fn pipeline(bytes: &[u8]) -> Outcome {
    let pipeline: Pipeline = said(serde_json::from_slice(bytes))?;
    let text = serde_json::to_string(&pipeline).unwrap();
    let again: Pipeline = serde_json::from_str(&text).unwrap();
    assert_eq!(serde_json::to_string(&again).unwrap(), text);

    let (trace, mut frames) = (pipeline.draw(&mut KeyedRng::from_seed(0)), 4.0);
    for draw in trace.draws().iter().filter(|draw| draw.applied && draw.step == "speed") {
        frames = f64::max(frames / draw.values[0], 2.0);
        if is_merely_big(frames * 4.0) {
            return Ok(());
        }
    }
    let document: Document = WALKER.parse().unwrap();
    for representation in [Some(Representation::SixD), None] {
        let options = Extract::new().representation(representation).positions(Space::Joint);
        let take = document.extract(&options).unwrap().take;
        tried(pipeline.replay(take.arrays(), &trace));
        if let Some(augmented) = tried(pipeline.replay(&take, &trace)) {
            write_take(&augmented);
        }
    }
    Ok(())
}

fn write_take(take: &Take) {
    if let Some(document) = tried(Document::from_take(take)) {
        assert_eq!(said(document.to_string().parse()), Ok(document));
    }
}

/// Runs one group of commands on the take, so that each input stays quick.
pub(super) fn use_take(take: &Take, choice: usize) {
    let size = (take.frame_count() * take.skeleton().node_count()) as f64;
    match choice % 4 {
        _ if is_merely_big(size) => {}
        0 => {
            write_take(take);
            if let Some(written) = tried(Writer::new().y_up(true).write_take("take", take)) {
                Asset::from_bytes(&written.bytes).unwrap();
            }
            serde_json::from_str::<Take>(&serde_json::to_string(take).unwrap()).unwrap();
        }
        1 => {
            tried(take.body_size());
            tried(take.mirror_residual());
            tried(take.starts_with_calibration_pose());
            tried(take.foot_contacts(&take.skeleton().feet()));
            tried(take.with_up(SignedAxis::PosZ));
            tried(take.retarget(take.skeleton()));
            take.skeleton().body_parts();
            if !is_merely_big(size * 30.0 / take.fps()) {
                tried(take.resample(30.0));
            }
        }
        2 => {
            let Some(take) = tried(take.with_positions(Space::Joint, Centering::First)) else {
                return;
            };
            let built = tried(Standard::new().smooth_noise(choice % 8 == 2).build(&take));
            let mut rng = KeyedRng::from_seed(0);
            let augmented = built.and_then(|built| tried(built.pipeline.apply(&take, &mut rng)));
            let features = [Feature::RootPos, Feature::JointRot, Feature::JointBoneVel];
            let packer = Packer::new().features(features).layout(Layout::Ctv);
            let packed = tried(packer.pack::<f32>(&augmented.unwrap_or(take)));
            packed.and_then(|packed| tried(Statistics::of(&packed.tensor)));
        }
        _ => {
            if let Some(table) = tried(osteon::fit::point_table(take, Space::Node)) {
                tried(osteon::fit::Fitter::new().fit_rig(&table, take.skeleton()));
                points::use_table(&table, choice / 4);
            }
        }
    }
}
