//! How most of a folder's clips are, and what brings another clip to that unit and up axis.

use std::collections::HashMap;
use std::hash::Hash;

use osteon_rotation::SignedAxis;
use osteon_skeleton::Space;
use osteon_structure::LengthUnit;
use serde::{Deserialize, Serialize};

use super::reading::Raw;
use crate::error::Cause;

/// The index of the first of the commonest keys.
pub(super) fn commonest<K: Eq + Hash>(keys: impl Iterator<Item = K>) -> Option<usize> {
    let mut tally = HashMap::new();
    keys.enumerate()
        .for_each(|(index, key)| tally.entry(key).or_insert((0, std::cmp::Reverse(index))).0 += 1);
    tally.into_values().max().map(|(_, first)| first.0)
}

/// The unit that a clip's file states or, for a rig, the one that makes it a person's size.
fn unit_of(raw: &Raw) -> Result<Option<LengthUnit>, Cause> {
    Ok(match (&raw.unit, raw.motion.as_take()) {
        (Some(stated), _) => stated.parse().ok(),
        (None, Some(take)) => LengthUnit::nearest_to_a_person(take.body_size()?, LengthUnit::ALL),
        (None, None) => None,
    })
}

fn joints_of(raw: &Raw) -> Vec<&str> {
    raw.motion.as_take().map_or(Vec::new(), |take| take.skeleton().names(Space::Joint))
}

/// How most of the files are, before anything is turned.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Usual {
    pub(super) up: SignedAxis,
    pub(super) rest_up: Option<SignedAxis>,
    /// The height of the body's lowest point, if it is known.
    pub(super) ground: Option<f64>,
    pub(super) unit: Option<LengthUnit>,
    #[serde(default)]
    pub(super) unit_stated: bool,
    pub(super) extent: Option<f64>,
    /// The names of a rig's joints. None of the above says anything about another rig.
    #[serde(default)]
    pub(super) joints: Vec<String>,
}

impl Usual {
    /// How most of `samples` are, and the first that is so.
    pub(super) fn of(samples: &[Raw]) -> Result<(Self, &Raw), Cause> {
        // A body that points as its rest pose does is very likely upright; another may be lying
        // down.
        let weight = |raw: &Raw| if raw.rest_up() == Some(raw.axes().up()) { 5 } else { 1 };
        let shown = samples.iter().filter(|raw| !raw.up_assumed);
        let votes: Vec<_> = shown.flat_map(|raw| std::iter::repeat_n(raw, weight(raw))).collect();
        let up = commonest(votes.iter().map(|raw| raw.axes().up()))
            .map(|index| votes[index].axes().up());
        let alike: Vec<_> = samples
            .iter()
            .filter(|raw| up.is_none_or(|up| !raw.up_assumed && raw.axes().up() == up))
            .collect();
        let typical =
            alike[commonest(alike.iter().map(|raw| (&raw.unit, joints_of(raw)))).unwrap_or(0)];
        let up = typical.axes().up();
        let usual = Self {
            up,
            rest_up: typical.rest_up(),
            ground: Some(typical.mean_lowest(up, |height| height)?),
            unit: unit_of(typical)?,
            unit_stated: typical.unit.is_some(),
            extent: Some(typical.extent())
                .filter(|extent| extent.is_normal() && !typical.is_flat()),
            joints: joints_of(typical).into_iter().map(str::to_owned).collect(),
        };
        Ok((usual, typical))
    }

    /// Whether the clip is on the usual rig, or is keypoints.
    pub(super) fn applies_to(&self, raw: &Raw) -> bool {
        self.joints.is_empty() || self.joints == joints_of(raw)
    }

    /// Brings the clip to the usual unit.
    pub(super) fn scale(&self, raw: &mut Raw) -> Result<(), Cause> {
        let mut factor = 1.0;
        // Two guesses could differ for an adult and a child.
        if (self.unit_stated || raw.unit.is_some())
            && let Some((own, usual)) =
                unit_of(raw)?.zip(self.unit).filter(|(own, usual)| own != usual)
        {
            factor = own.per(usual);
            raw.note(
                "unit_converted",
                format_args!("converted from {own} to {usual}, like most clips"),
            );
        }
        let ratio = self.extent.map(|usual| usual / (raw.extent() * factor));
        let is_certain = self.unit_stated && raw.unit.is_some();
        match ratio.filter(|ratio| ratio.is_normal() && !(0.25..4.0).contains(ratio)) {
            Some(_) if is_certain => {
                raw.note("odd_size", "its size differs over fourfold from most clips'; is the unit that it states right?");
            }
            Some(ratio) => {
                let power = 10f64.powi(ratio.log10().round() as i32);
                factor *= power;
                raw.note("unit_assumed", format_args!("its size differs over fourfold from most clips', so it is taken to be in another unit and is scaled by {power}"));
            }
            None => {}
        }
        if factor != 1.0 {
            raw.motion = match &raw.motion {
                osteon_motion::Motion::Take(take) => take.scaled(factor)?.into(),
                osteon_motion::Motion::Keypoints(points) => points.scaled(factor).into(),
                other => other.clone(),
            };
        }
        Ok(())
    }

    /// Settles which way is up in a clip that points another way than most, and says what is done
    /// to bring it to `target`.
    pub(super) fn settle_up(&self, raw: &mut Raw, target: SignedAxis) -> Result<(), Cause> {
        let own = raw.axes().up();
        if own == self.up {
            return Ok(());
        }
        // Someone who crawls or lies down points along the floor. If the rig is the usual one,
        // believe whichever axis puts the body on the usual ground.
        let off_the_ground =
            |up, ground: f64| raw.mean_lowest(up, |height| (height - ground).abs());
        let is_lying = raw.rest_up() == self.rest_up
            && match self.ground {
                Some(ground) => off_the_ground(self.up, ground)? <= off_the_ground(own, ground)?,
                None => true,
            };
        if raw.up_assumed || is_lying {
            raw.declare_up(self.up)?;
            raw.note("lying_down", format_args!("the body does not point up; it is taken to be lying or bent over, with {} up like most clips", self.up));
        } else if own != target {
            raw.note("turned_upright", format_args!("turned from {own} up to {target} up"));
        } else {
            raw.note(
                "not_turned",
                format_args!("not turned: unlike most clips, it is taken to have {own} up already"),
            );
        }
        Ok(())
    }
}
