//! The clips of a source that show, and their shared clock.

use osteon_rotation::Real;
use osteon_skeleton::{Role, Side};

use crate::ground::Ground;
use crate::wrap::{Place, saturate};
use crate::{BoundClip, Pose, Wrap};

/// Thighs that stay within this many degrees of one pose take no steps.
const STANDING: f64 = 12.0;

/// A clip of a blend, and how many of the blend's cycles it lasts.
#[derive(Clone, Debug)]
pub(crate) struct Member<T: Real> {
    pub(crate) clip: BoundClip<T>,
    pub(crate) cycles: f64,
}

/// `None` if its skeleton has no legs.
fn takes_steps<T: Real>(clip: &BoundClip<T>) -> Option<bool> {
    const SAMPLES: u32 = 24;
    let swings = |side| {
        let thigh =
            clip.skeleton().joint_nodes()[clip.skeleton().roles().find(Role::Thigh(side))?];
        let at = |sample| {
            clip.node_at(thigh.index(), clip.duration() * f64::from(sample) / f64::from(SAMPLES))
                .rotation
        };
        Some((2..SAMPLES).any(|sample| at(sample).angle_to(&at(1)) > STANDING.to_radians()))
    };
    Some(swings(Side::Left)? || swings(Side::Right)?)
}

/// An idle has no stride to keep in step, so it lasts as many cycles of the nearest gait as fit in
/// it. Then both play at their own pace.
pub(super) fn members<T: Real>(
    clips: Vec<BoundClip<T>>,
    distance: impl Fn(usize, usize) -> f64,
) -> Vec<Member<T>> {
    let steps: Vec<_> = clips.iter().map(takes_steps).collect();
    let member = |(own, clip): (usize, &BoundClip<T>)| {
        let gaits = (0..clips.len())
            .filter(|&other| steps[own] == Some(false) && steps[other] == Some(true));
        let nearest = gaits.min_by(|&a, &b| distance(own, a).total_cmp(&distance(own, b)));
        let cycles = nearest.map(|gait| clip.duration() / clips[gait].duration());
        Member {
            clip: clip.clone(),
            cycles: cycles.filter(|cycles| cycles.is_normal()).unwrap_or(1.0),
        }
    };
    clips.iter().enumerate().map(member).collect()
}

/// One clip that shows.
pub(crate) struct Share<'a, T: Real> {
    pub(crate) clip: &'a BoundClip<T>,
    cycles: f64,
    pub(crate) weight: f64,
}

/// The one to three clips of a source that show. A *position* in it is in cycles if they are
/// synced, and otherwise in seconds.
pub(crate) struct Mix<'a, T: Real> {
    pub(crate) first: Share<'a, T>,
    others: [Option<Share<'a, T>>; 2],
    pub(crate) synced: bool,
}

impl<'a, T: Real> Mix<'a, T> {
    pub(super) fn of_clip(clip: &'a BoundClip<T>) -> Self {
        Self {
            first: Share { clip, cycles: 1.0, weight: 1.0 },
            others: [None, None],
            synced: false,
        }
    }

    /// `first` has the weight that the others leave.
    pub(super) fn new(
        first: &'a Member<T>,
        others: [Option<(&'a Member<T>, f64)>; 2],
        synced: bool,
    ) -> Self {
        let share = |(member, weight): (&'a Member<T>, f64)| Share {
            clip: &member.clip,
            cycles: member.cycles,
            weight,
        };
        let left = others.iter().flatten().fold(1.0, |left, (_, weight)| left - weight);
        Self { first: share((first, left)), others: others.map(|other| other.map(share)), synced }
    }

    pub(crate) fn shares(&self) -> impl Iterator<Item = &Share<'a, T>> {
        [&self.first].into_iter().chain(self.others.iter().flatten())
    }

    /// The seconds that a position of 1 takes.
    pub(crate) fn period(&self) -> f64 {
        if !self.synced {
            return 1.0;
        }
        // A still pose has no pace, and would speed the other clips up without limit.
        let paced = self.shares().filter(|share| share.clip.duration() > 0.0);
        let mean = |(mean, total): (f64, f64), share: &Share<'a, T>| {
            let (own, total) = (share.clip.duration() / share.cycles, total + share.weight);
            (
                if total > share.weight {
                    mean + (own - mean) * (share.weight / total)
                } else {
                    own
                },
                total,
            )
        };
        paced.fold((0.0, 0.0), mean).0
    }

    /// The synced position at which the first of the clips ends.
    pub(crate) fn cycles(&self) -> f64 {
        self.shares().map(|share| share.cycles).fold(f64::INFINITY, f64::min)
    }

    /// How far the position moves in `seconds`.
    pub(crate) fn distance(&self, seconds: f64) -> f64 {
        Some(self.period())
            .filter(|&period| period > 0.0)
            .map_or(0.0, |period| saturate(seconds / period))
    }

    pub(crate) fn place(&self, share: &Share<'_, T>, position: f64, wrap: Wrap) -> Place {
        if !self.synced {
            return wrap.place(position, share.clip.duration());
        }
        let Place { cycle, time: phase } = wrap.place(saturate(position / share.cycles), 1.0);
        Place { cycle, time: phase * share.clip.duration() }
    }

    /// Samples and blends. With `ground`, each clip is first held in place.
    pub(crate) fn write(
        &self,
        position: f64,
        wrap: Wrap,
        ground: Option<&Ground>,
        scratch: &mut Pose<T>,
        out: &mut Pose<T>,
    ) {
        let sample = |share: &Share<'_, T>, out: &mut Pose<T>| {
            let time = self.place(share, position, wrap).time;
            share.clip.write(time, out);
            if let Some(ground) = ground {
                ground.hold_in_place(share.clip, time, out);
            }
        };
        sample(&self.first, out);
        let mut later = self.others[1].as_ref().map_or(0.0, |share| share.weight);
        for share in self.others.iter().flatten() {
            sample(share, scratch);
            out.mix_in(
                scratch,
                None,
                (share.weight / (1.0 - std::mem::take(&mut later))).min(1.0),
                None,
            );
        }
    }
}
