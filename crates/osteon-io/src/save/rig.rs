//! A rig as BVH or GLB.

use std::sync::Arc;

use osteon_bvh::{Document, PositionChannels};
use osteon_gltf::Written;
use osteon_structure::LengthUnit;

use super::{Payload, Writer, character, unit_assumed};
use crate::error::Error;
use crate::recording::{Content, Recording};
use crate::warning::Warning;

fn stated_unit(recording: &Recording) -> Option<LengthUnit> {
    recording.unit()?.parse().ok()
}

impl Writer {
    pub(super) fn bvh(
        &self,
        recording: Recording,
        warnings: &mut Vec<Warning>,
    ) -> Result<Payload, Error> {
        let converted = stated_unit(&recording).zip(self.unit);
        let factor = self.scale.unwrap_or(1.0) * converted.map_or(1.0, |(from, to)| from.per(to));
        let reader = &recording.reader;
        let is_as_read = (reader.fps, &reader.root) == (None, &None)
            && reader.position_channels == PositionChannels::Auto;
        let is_copy = is_as_read && factor == 1.0 && self.target_up.is_none();
        // Without a take in between, every channel, root and digit is kept.
        if is_copy && let Content::Bvh(document) = recording.content() {
            warnings.extend(document.warnings().iter().map(Warning::from));
            return Ok(Payload::Bvh(recording.content));
        }
        let mut take = match self.target_up {
            Some(up) => recording.grounded_take()?.add_to(warnings).with_up(up)?,
            // BVH records no up axis.
            None => recording.grounded_take()?.without("up_assumed").add_to(warnings),
        };
        if factor != 1.0 {
            take = take.scaled(factor)?;
        }
        Ok(Payload::Bvh(Arc::new(Content::Bvh(Document::from_take(&take)?))))
    }

    pub(super) fn glb(
        &self,
        recording: &Recording,
        warnings: &mut Vec<Warning>,
    ) -> Result<Vec<u8>, Error> {
        let stated = stated_unit(recording);
        if let Some(stated) = stated.filter(|_| self.unit.is_some_and(|it| it != LengthUnit::M)) {
            let message = format!("its lengths are in {stated}, and a GLB's are always in m");
            return Err(Error::unfit(message, "scale"));
        }
        let writer = |unit: Option<LengthUnit>| {
            let factor = self.scale.unwrap_or(1.0) * unit.map_or(1.0, LengthUnit::metres);
            osteon_gltf::Writer::new().scale(factor)
        };
        // A scale overrules all but a unit that is given beside it.
        let mut unit = if self.scale.is_some() { self.unit } else { stated.or(self.unit) };
        let Written { bytes, warnings: own, .. } = match recording.content() {
            Content::Gltf(asset) => {
                character::converted(recording, asset, &writer(unit), warnings)?
            }
            _ => {
                let take = recording.grounded_take()?.add_to(warnings);
                if unit.is_none() && self.scale.is_none() {
                    let size = take.body_size()?;
                    unit = LengthUnit::nearest_to_a_person(size, LengthUnit::ALL);
                    warnings.extend(unit.map(|unit| unit_assumed(unit, size)));
                }
                match recording.character.as_ref().filter(|_| take.frame_count() > 0) {
                    Some(wearer) => character::animated(wearer, &take, &writer(unit), warnings)?,
                    None => writer(unit).write_take(&recording.clip_name(), &take)?,
                }
            }
        };
        warnings.extend(own.iter().map(Warning::from));
        Ok(bytes)
    }
}
