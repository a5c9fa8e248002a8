//! A glTF character as GLB, with all that its file had.

use osteon_gltf::{Asset, Character, Writer, Written};
use osteon_motion::Take;

use crate::error::Error;
use crate::recording::{Recording, Wearer};
use crate::warning::Warning;

/// With every clip as it is, or only the one that was asked for. A new rate applies to the chosen.
pub(super) fn converted(
    recording: &Recording,
    asset: &Asset,
    writer: &Writer,
    warnings: &mut Vec<Warning>,
) -> Result<Written, Error> {
    let reader = &recording.reader;
    let resampled = match recording.chosen_clip(asset).filter(|_| reader.fps.is_some()) {
        Some(clip) => {
            let take = recording.grounded_take()?.without("channels_ignored");
            // The character keeps its scales, so none is lost.
            Some((clip.name(), take.without("scale_baked").add_to(warnings)))
        }
        None => None,
    };
    write(asset, writer, warnings, |mut character| {
        if let Some(name) = &reader.clip {
            character = character.only_clips(&[name])?;
        }
        if let Some((name, take)) = &resampled {
            character = character.with_take(name, take)?;
        }
        Ok(character.up(reader.up))
    })
}

/// With a take among its clips.
pub(super) fn animated(
    Wearer { asset, clip, start }: &Wearer,
    take: &Take,
    writer: &Writer,
    warnings: &mut Vec<Warning>,
) -> Result<Written, Error> {
    let up = take.skeleton().axes().up();
    write(asset, writer, warnings, |character| match *start {
        Some(start) => character.up(up).with_excerpt(clip, take, start),
        None => character.up(up).with_take(clip, take),
    })
}

fn write(
    asset: &Asset,
    writer: &Writer,
    warnings: &mut Vec<Warning>,
    edit: impl Fn(Character<'_>) -> Result<Character<'_>, osteon_gltf::Error>,
) -> Result<Written, Error> {
    let mut lost = |why: String| {
        warnings.push(Warning::new("meshes_left_out", format!("{why}, so the GLB has no meshes")));
    };
    if asset.format() != "gltf" {
        lost("only the skeleton and takes of an FBX file are read".to_owned());
    }
    match writer.write_character(&edit(Character::new(asset))?) {
        // A file opens without the buffers that hold no motion.
        Err(error @ osteon_gltf::Error::BufferUnreadable { .. }) => {
            lost(error.to_string());
            let (joints, clips) = (asset.joints().to_vec(), asset.clips().to_vec());
            let bare = Asset::from_rig("gltf", asset.skeleton().clone(), joints, clips)?;
            Ok(writer.write_character(&edit(Character::new(&bare))?)?)
        }
        written => Ok(written?),
    }
}
