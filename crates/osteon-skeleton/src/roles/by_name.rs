//! Roles from a list of names alone.

use std::collections::HashMap;

use super::words::{Reading, Term};
use super::{Finger, Role};
use crate::Side;

/// The terms that a list uses, which settle what its doubtful ones mean.
struct Usage {
    terms: Vec<(Option<Side>, Term)>,
    /// Whether numbered fingers start with the thumb as 0, and not as 1.
    counts_from_zero: bool,
}

impl Usage {
    fn has(&self, side: Side, terms: &[Term]) -> bool {
        terms.iter().any(|&term| self.terms.contains(&(Some(side), term)))
    }

    /// The role, and a rank that is lower for a better claim to it.
    fn role(&self, reading: &Reading) -> Option<(Role, u8)> {
        use Term as T;
        let term = reading.link()?;
        let Some(side) = reading.side else {
            return Some(match term {
                T::Pelvis => (Role::Hips, 0),
                T::Hip => (Role::Hips, 1),
                T::Spine => (Role::Spine, 0),
                T::Neck => (Role::Neck, 0),
                T::Head => (Role::Head, 0),
                T::Nose => (Role::Nose, 0),
                T::Tail => (Role::Tail, 0),
                _ => return None,
            });
        };
        // Where places are named, `thigh` is a marker along the bone and `hip` is its start.
        let place = |middle| if self.has(side, &[middle]) { 0 } else { 2 };
        let names_arm = self.has(side, &[T::UpperArm, T::Arm]) && !self.has(side, &[T::Elbow]);
        Some(match term {
            T::Eye => (Role::Eye(side), 0),
            T::Ear => (Role::Ear(side), 0),
            T::Collar => (Role::Collar(side), 0),
            T::Shoulder if names_arm => (Role::Collar(side), 1),
            T::Shoulder => (Role::UpperArm(side), 0),
            T::UpperArm => (Role::UpperArm(side), 1),
            T::Arm if self.has(side, &[T::UpperArm]) => (Role::Forearm(side), 2),
            T::Arm => (Role::UpperArm(side), 2),
            T::Elbow => (Role::Forearm(side), 0),
            T::Forearm => (Role::Forearm(side), 1),
            T::Wrist => (Role::Hand(side), 0),
            T::Hand => (Role::Hand(side), 1),
            T::Finger(Some(finger)) => (Role::Finger(side, finger), 0),
            T::Finger(None) => {
                let number = reading.digit?.checked_sub(u32::from(!self.counts_from_zero))?;
                (Role::Finger(side, *Finger::ALL.get(number as usize)?), 0)
            }
            T::Hip => (Role::Thigh(side), place(T::Knee)),
            T::Thigh => (Role::Thigh(side), 1),
            T::Leg if self.has(side, &[T::Knee, T::Shin]) => (Role::Thigh(side), 3),
            T::Leg => (Role::Shin(side), 2),
            T::Knee => (Role::Shin(side), 0),
            T::Shin => (Role::Shin(side), 1),
            T::Ankle => (Role::Foot(side), 0),
            T::Foot if self.has(side, &[T::Ankle]) => (Role::Toes(side), 1),
            T::Foot => (Role::Foot(side), 1),
            T::Heel => (Role::Heel(side), 0),
            T::Toe => (Role::Toes(side), 0),
            _ => return None,
        })
    }
}

/// A role that is no chain goes to the best claim, then the plainest name, then the first.
pub(super) fn roles(readings: &[Reading]) -> Vec<Option<Role>> {
    let mut usage = Usage { terms: Vec::new(), counts_from_zero: false };
    for (reading, term) in readings.iter().filter_map(|reading| Some((reading, reading.link()?))) {
        if !usage.terms.contains(&(reading.side, term)) {
            usage.terms.push((reading.side, term));
        }
        usage.counts_from_zero |= term == Term::Finger(None) && reading.digit == Some(0);
    }
    let (mut roles, mut best) = (vec![None; readings.len()], HashMap::new());
    for (index, reading) in readings.iter().enumerate() {
        match usage.role(reading) {
            Some((role, _)) if role.is_chain() => roles[index] = Some(role),
            Some((role, rank)) => {
                let claim = (rank, reading.extras, index);
                best.entry(role).and_modify(|held| *held = claim.min(*held)).or_insert(claim);
            }
            None => {}
        }
    }
    best.into_iter().for_each(|(role, (.., index))| roles[index] = Some(role));
    roles
}
