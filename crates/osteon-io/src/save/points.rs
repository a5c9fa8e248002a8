//! Points as CSV or TRC.

use osteon_rotation::{AxisTurn, SignedAxis};
use osteon_structure::{LengthUnit, PointTable};

use super::{Writer, unit_assumed};
use crate::error::Error;
use crate::recording::Recording;
use crate::warning::Warning;

/// The units that OpenSim knows.
const TRC_UNITS: [LengthUnit; 3] = [LengthUnit::M, LengthUnit::Cm, LengthUnit::Mm];

impl Writer {
    pub(super) fn table(
        &self,
        recording: Recording,
        for_trc: bool,
        warnings: &mut Vec<Warning>,
    ) -> Result<PointTable, Error> {
        let (stated_up, was_trc) = (recording.stated_up(), recording.format() == "trc");
        let mut table = recording.into_points()?.add_to(warnings);
        let for_trc = for_trc && table.dimensions() == 3;
        if for_trc && table.fps().is_none() {
            return Err(Error::unfit("TRC needs a frame rate, and the file has none", "fps"));
        }
        // A TRC file is already as its owner's tools want it.
        let is_for_opensim = for_trc && !(was_trc && stated_up.is_none());
        if let Some(target) = self.target_up.or(is_for_opensim.then_some(SignedAxis::PosY)) {
            let up = stated_up.map_or_else(|| table.guess_up(), |up| Ok(Some(up)))?;
            match up {
                Some(up) if up != target => {
                    table = table.turned(AxisTurn::between(up, target))?;
                    let message = format!("up was {up}, and is turned to +y as OpenSim expects");
                    let unasked = self.target_up.is_none();
                    warnings.extend(unasked.then(|| Warning::new("turned_upright", message)));
                }
                Some(_) => {}
                None => warnings.push(Warning::new(
                    "up_assumed",
                    "the points do not show which way is up, so they are not turned",
                )),
            }
        }
        Ok(match (self.unit, table.unit()) {
            (Some(unit), Some(_)) => table.in_unit(unit.name())?,
            (Some(unit), None) => table.with_unit(unit.name()),
            (None, None) if for_trc => {
                let size = table.body_size()?;
                let unit = LengthUnit::nearest_to_a_person(size, &TRC_UNITS);
                let unit = unit.unwrap_or(LengthUnit::M);
                warnings.push(unit_assumed(unit, size));
                table.with_unit(unit.name())
            }
            (None, _) => table,
        })
    }
}
