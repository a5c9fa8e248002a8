//! From a table of points to each individual's walk.

use osteon_rotation::SignedAxis;
use osteon_skeleton::{Role, Roles, Side};
use osteon_structure::{Butterworth, Cleaning, Figure, PointTable};

use crate::error::{Error, Warning};
use crate::events::{Event, Legs};
use crate::strides::Gait;
use crate::walker::{Walker, unit_of, vector_of};

/// The hip, the heel and the toe: laboratories' markers after the side's letter, and else roles.
type Landmark = (&'static str, &'static [&'static str], &'static [fn(Side) -> Role]);
const LANDMARKS: [Landmark; 3] = [
    ("hip", &["ASI", ".ASIS_study", ".ASIS"], &[Role::Thigh]),
    ("heel or ankle", &["HEE", "_calc_study", "CAL"], &[Role::Heel, Role::Foot]),
    ("foot", &["TOE", "_toe_study", "MT2", ".Toe.Tip"], &[Role::Toes, Role::Foot, Role::Heel]),
];
/// Gaps of up to this many seconds are bridged to find the steps.
const LONGEST_GAP: f64 = 0.1;
/// Faster motion than this, in hertz, is noise as far as the steps go.
const CUTOFF: f64 = 15.0;

/// Finds the steps of a walk, in any direction, over ground or on a treadmill.
///
/// It needs 3D points of both hips and both feet, which it knows by the usual marker names or by
/// their [roles](Role).
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[must_use]
pub struct Analysis {
    events: Vec<(Option<String>, Event)>,
    up: Option<SignedAxis>,
}

impl Analysis {
    /// With the events found from the points.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds an event that is known already, as from a force plate, for one individual or for any.
    /// Known events are used in place of found ones, if they make a whole stride.
    pub fn event<'a>(mut self, individual: impl Into<Option<&'a str>>, event: Event) -> Self {
        self.events.push((individual.into().map(str::to_owned), event));
        self
    }

    /// Which way is up (default from the heels to the hips).
    pub fn up(self, up: impl Into<Option<SignedAxis>>) -> Self {
        Self { up: up.into(), ..self }
    }

    /// The walk of each individual who has one.
    ///
    /// # Invariants
    ///
    /// - `a_treadmill_walk_has_the_same_strides`: turning and moving a walk, or taking a steady
    ///   velocity from it as a belt does, moves no event by over a frame and no stride's length by
    ///   over 3%.
    ///
    /// # Errors
    ///
    /// [`Error::NoWalking`] if nobody takes a whole stride, or for 2D points, points with no rate,
    /// or none of a hip or a foot.
    pub fn run(&self, table: &PointTable) -> Result<Vec<Gait>, Error> {
        if table.dimensions() != 3 {
            return Err(osteon_structure::Error::Flat { what: "gait analysis" }.into());
        }
        let fps = table
            .row_rate()
            .ok_or(osteon_structure::Error::NoFrameRate { what: "gait analysis" })?;
        let steps = Cleaning::new().fill((LONGEST_GAP * fps) as usize);
        let steps =
            steps.butterworth((fps > 2.5 * CUTOFF).then(|| Butterworth::new(CUTOFF).order(2)));
        let figures = table.clean(&steps)?.table.figures()?;
        let (mut gaits, mut refusal) = (Vec::new(), None);
        for figure in &figures {
            match self.walk(figure, table, figures.len() == 1) {
                Ok(gait) => gaits.push(gait),
                Err(error) if refusal != Some(Error::NoWalking) => refusal = Some(error),
                Err(_) => {}
            }
        }
        if gaits.is_empty() { Err(refusal.unwrap_or(Error::NoWalking)) } else { Ok(gaits) }
    }

    fn legs(&self, figure: &Figure, step: f64) -> Result<Legs, Error> {
        let (walker, roles) = (Walker(figure), Roles::of_points(&figure.points));
        let path = |(part, markers, instead): Landmark, side: Side| {
            let letter = if side == Side::Left { "L" } else { "R" };
            let names: Vec<_> = markers.iter().map(|marker| format!("{letter}{marker}")).collect();
            let by_role = || {
                let mut points = instead.iter().filter_map(|role| roles.find(role(side)));
                points.find(|&point| walker.find(&[walker.name(point)]).is_some())
            };
            walker.find(&names).or_else(by_role).map(|point| walker.path(point)).ok_or_else(|| {
                let part = format!("{side} {part}, such as {}", names[0]);
                Error::NoLandmark { part, points: figure.points.clone() }
            })
        };
        let [hips, heels, toes] = LANDMARKS.map(|landmark| {
            Ok::<_, Error>([path(landmark, Side::Left)?, path(landmark, Side::Right)?])
        });
        Ok(Legs::new(figure.times.clone(), step, [hips?, heels?, toes?], self.up.map(vector_of)))
    }

    fn walk(&self, figure: &Figure, table: &PointTable, is_alone: bool) -> Result<Gait, Error> {
        let (legs, mut warnings) = (self.legs(figure, table.time_step())?, Vec::new());
        let metres = unit_of(table, 1.8 * legs.length, &mut warnings).metres();
        let span =
            legs.times[0] - legs.step / 2.0..legs.times[legs.times.len() - 1] + legs.step / 2.0;
        let is_own = |whose: &Option<String>| {
            let is_named = |name| figure.labels.iter().any(|(_, label)| label == name);
            is_alone || whose.as_ref().is_none_or(is_named)
        };
        let known =
            self.events.iter().filter(|(whose, event)| is_own(whose) && span.contains(&event.time));
        let mut events: Vec<_> = known.map(|(_, event)| *event).collect();
        events.sort_by(|a, b| a.time.total_cmp(&b.time));
        events.dedup();

        let found = legs.events();
        let mut strides = legs.strides(&events, Some(&found), metres);
        let events_are_stored = !strides.is_empty();
        if !events_are_stored {
            warnings.extend((!events.is_empty()).then_some(Warning::StoredEventsUnused));
            (strides, events) = (legs.strides(&found, None, metres), found);
            // The steps into and out of a walk count, but not what a foot does long before or after.
            events.retain(|event| {
                let next = strides.partition_point(|stride| stride.start < event.time);
                strides[next.saturating_sub(2)..strides.len().min(next + 1)].iter().any(|it| {
                    (event.time - it.start.midpoint(it.end)).abs() < 1.5 * (it.end - it.start)
                })
            });
        }
        if strides.is_empty() {
            return Err(Error::NoWalking);
        }
        let (labels, belt_speed) = (figure.labels.clone(), legs.belt(&events).norm() * metres);
        Ok(Gait { labels, events, events_are_stored, strides, belt_speed, warnings })
    }
}
