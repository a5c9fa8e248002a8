//! A report on tracking quality.

mod jumps;
mod report;

use std::collections::HashSet;
use std::f64::consts::TAU;
use std::ops::Range;

pub use report::{Finding, FindingKind, Report, SegmentLengths};

use crate::error::check_positive;
use crate::kind::Points;
use crate::segments::measure;
use crate::statistics::{center_and_spread, present};
use crate::swaps::{Body, Swap};
use crate::table::{Group, Track, adjacent, runs, size_of};
use crate::{Attached, Error, Joint, PointTable, Summary};

/// How many robust standard deviations make a length an outlier.
const LENGTH_DEVIATIONS: f64 = 5.0;
/// However noisy a segment is, this many times the tolerance is too far.
const MOST_TOLERANCES: f64 = 3.0;
/// A length within this part of body size is right, so that short segments are not held to less
/// than a tracker can see.
const LENGTH_FLOOR: f64 = 0.01;

/// The thresholds of a check. See [`FindingKind`] for what each one decides.
///
/// ```
/// use osteon_structure::{Check, FindingKind, PointTable, Segment, Structure};
///
/// let mut rows = PointTable::builder(["keypoint"]);
/// for (frame, length) in [1.0, 1.0, 1.03, 1.0, 1.0].into_iter().enumerate() {
///     rows.push(&["hip"], frame as f64, &[0.0, 0.0], None)?;
///     rows.push(&["knee"], frame as f64, &[0.0, length], None)?;
/// }
/// let mut table = rows.build()?;
/// table.attach(Structure::builder().segment(Segment::new("hip", "knee")).build()?)?;
///
/// let report = table.only_structure()?.check(&Check::new().length_tolerance(0.02))?;
/// assert_eq!((report.findings[0].kind, report.findings[0].first_frame), (FindingKind::Length, 2));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[must_use]
pub struct Check {
    length_tolerance: f64,
    jump: f64,
    allowed_gap: usize,
}

impl Default for Check {
    fn default() -> Self {
        Self { length_tolerance: 0.1, jump: 0.05, allowed_gap: 0 }
    }
}

impl Check {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// How far a length may stray, as a part of the expected or median one (default 0.1).
    pub fn length_tolerance(self, part: f64) -> Self {
        Self { length_tolerance: part, ..self }
    }

    /// The least jump that is reported, as a part of body size (default 0.05).
    pub fn jump(self, part: f64) -> Self {
        Self { jump: part, ..self }
    }

    /// The longest gap that is not reported, in frames (default 0).
    pub fn allowed_gap(self, frames: usize) -> Self {
        Self { allowed_gap: frames, ..self }
    }
}

/// The check of one individual.
struct Inspection<'a> {
    attached: Attached<'a, Points>,
    options: &'a Check,
    group: &'a Group<'a>,
    labels: Vec<(String, String)>,
    tracks: &'a [Option<Track<'a>>],
    step: f64,
    /// The largest distance between two of the structure's points.
    size: f64,
    is_alone: bool,
    report: &'a mut Report,
}

impl Attached<'_, Points> {
    /// Looks for faults in each individual's points of this structure.
    ///
    /// # Invariants
    ///
    /// - `a_planted_fault_is_found_at_its_frames`: a smoothly moving rigid body has no findings,
    ///   and with a bone stretched, a pair swapped, a point displaced or a point hidden for some
    ///   frames, it has a finding of that kind with exactly those frames.
    ///
    /// # Errors
    ///
    /// For a threshold that is not positive, a limit of over a whole turn, a table with none of the
    /// structure's points, or 2D data with an axis other than z.
    pub fn check(&self, options: &Check) -> Result<Report, Error> {
        check_positive("the length tolerance", options.length_tolerance)?;
        check_positive("the least jump", options.jump)?;
        self.structure().check_axes(self.table.dimensions())?;
        if let Some(joint) = self.structure().joints().iter().find(|joint| {
            joint.min().into_iter().chain(joint.max()).any(|limit| limit.abs() > TAU + 0.01)
        }) {
            return Err(Error::invalid(
                "joint",
                joint.name(),
                "has a limit of over a whole turn; limits are radians, not degrees",
            ));
        }
        let (mut report, step) =
            (Report { lengths: Vec::new(), findings: Vec::new() }, self.table.time_step());
        let groups = self.groups()?;
        for group in &groups {
            let (tracks, labels, start) =
                (self.tracks(group), self.table.group_labels(group), report.findings.len());
            let size = size_of(&tracks, group.times.len());
            let mut inspection = Inspection {
                attached: *self,
                options,
                group,
                is_alone: groups.len() == 1,
                labels,
                tracks: &tracks,
                step,
                size,
                report: &mut report,
            };
            inspection.lengths();
            inspection.limits();
            inspection.swaps_and_jumps();
            inspection.gaps();
            report.findings[start..].sort_by_key(|finding| finding.first_frame);
        }
        Ok(report)
    }
}

impl PointTable {
    /// [`Attached::check`], with the default thresholds and the only structure that has segments.
    ///
    /// # Errors
    ///
    /// [`Error::WhichStructure`], or those of [`Attached::check`].
    pub fn check(&self) -> Result<Report, Error> {
        self.only_structure()?.check(&Check::new())
    }
}

impl<'a> Inspection<'a> {
    fn found(
        &mut self,
        kind: FindingKind,
        name: &str,
        [start, end]: [f64; 2],
        value: f64,
        allowed: f64,
    ) {
        let table = self.attached.table;
        let (first_frame, last_frame) = (table.frame_at(start), table.frame_at(end));
        self.report.findings.push(Finding {
            kind,
            labels: self.labels.clone(),
            name: name.to_owned(),
            first_frame,
            last_frame,
            start,
            end,
            value,
            allowed,
        });
    }

    fn span(&self, rows: &Range<usize>) -> [f64; 2] {
        [self.group.times[rows.start], self.group.times[rows.end - 1]]
    }

    /// Reports each stretch of `values` outside `min..=max`, with its worst.
    fn outside(&mut self, kind: FindingKind, name: &str, values: &[f64], [min, max]: [f64; 2]) {
        let excess = |value: f64| (min - value).max(value - max);
        for run in runs(&self.group.times, self.step, |row| excess(values[row]) > 0.0) {
            let worst = values[run.clone()]
                .iter()
                .copied()
                .max_by(|&a, &b| excess(a).total_cmp(&excess(b)))
                .unwrap_or(max);
            self.found(kind, name, self.span(&run), worst, worst.clamp(min, max));
        }
    }

    /// The points that the table records, and so not computed midpoints.
    fn recorded(&self) -> impl Iterator<Item = (usize, &'a Track<'a>)> + use<'a> {
        let (members, tracks) = (&self.group.members, self.tracks);
        tracks
            .iter()
            .enumerate()
            .filter_map(|(point, track)| Some((point, members[point].and(track.as_ref())?)))
    }

    fn lengths(&mut self) {
        let (structure, tolerance) = (self.attached.structure(), self.options.length_tolerance);
        for (segment, &[from, to]) in structure.segments().iter().zip(structure.ends()) {
            let (Some(from), Some(to)) = (&self.tracks[from], &self.tracks[to]) else { continue };
            let lengths = &measure(from, to).columns[0];
            let Some(summary) = Summary::of(lengths).filter(|summary| summary.max.is_finite())
            else {
                continue;
            };
            let (median, spread) = center_and_spread(&mut present(lengths.iter().copied()));
            let (usual, floor) = (segment.length().unwrap_or(median), LENGTH_FLOOR * self.size);
            let tolerated = (tolerance * usual).max(floor);
            if spread > tolerated {
                self.found(
                    FindingKind::Spread,
                    segment.name(),
                    self.span(&(0..lengths.len())),
                    spread,
                    tolerated,
                );
            }
            let allowed =
                (LENGTH_DEVIATIONS * spread).min(MOST_TOLERANCES * tolerated).max(tolerated);
            self.outside(
                FindingKind::Length,
                segment.name(),
                lengths,
                [usual - allowed, usual + allowed],
            );
            self.report.lengths.push(SegmentLengths {
                labels: self.labels.clone(),
                segment: segment.name().to_owned(),
                expected: segment.length(),
                summary,
            });
        }
    }

    fn limits(&mut self) {
        // A straight limb with a limit of 0 should not fail on rounding.
        const ROUNDING: f64 = 1e-9;
        let structure = self.attached.structure();
        let is_limited = |joint: &Joint| joint.min().or(joint.max()).is_some();
        let (rows, dimensions) = (self.group.times.len(), self.attached.table.dimensions());
        for (index, track) in structure.joint_tracks(self.tracks, rows, dimensions, is_limited) {
            // The angles are measured from rest, and so must the limits be.
            let (joint, rest) = (&structure.joints()[index], structure.joints()[index].rest());
            let [min, max] =
                [joint.min().unwrap_or(f64::NEG_INFINITY), joint.max().unwrap_or(f64::INFINITY)]
                    .map(|limit| limit - rest.unwrap_or(0.0));
            // Limits such as 2 to 4 reach past half a turn, where measured angles start again from
            // −π.
            let wraps = joint.min().and(joint.max()).is_some()
                && (joint.axis().is_some() || dimensions == 2);
            let turns = |angle: f64| {
                if wraps { ((angle - min.midpoint(max)) / TAU).round() } else { 0.0 }
            };
            let snapped = |angle: f64| {
                if (angle - angle.clamp(min, max)).abs() < ROUNDING {
                    angle.clamp(min, max)
                } else {
                    angle
                }
            };
            let nearest = |&angle: &f64| {
                let turned = snapped(angle - turns(angle) * TAU);
                if (min..=max).contains(&turned) { turned } else { snapped(angle) }
            };
            self.outside(
                FindingKind::Limit,
                joint.name(),
                &track.columns[0].iter().map(nearest).collect::<Vec<_>>(),
                [min, max],
            );
        }
    }

    fn swaps_and_jumps(&mut self) {
        let (names, times) = (self.attached.structure().points(), &self.group.times);
        // The point and row of each end of a swap, where a jump needs no report of its own.
        let mut explained = HashSet::new();
        let body = Body { tracks: self.tracks, times, step: self.step, size: self.size };
        // A computed point only follows those that it is made of.
        let mut pairs = self.attached.structure().pairs();
        pairs.retain(|pair| {
            [pair.left, pair.right].iter().all(|&it| self.group.members[it].is_some())
        });
        for Swap { pair, rows, distance } in body.swaps(&pairs) {
            let name = format!("{}/{}", names[pair.left], names[pair.right]);
            self.found(FindingKind::Swap, &name, self.span(&rows), distance, 0.0);
            let ends = |point| [(point, rows.start), (point, rows.end)];
            explained.extend([pair.left, pair.right].into_iter().flat_map(ends));
        }
        for (point, track) in self.recorded() {
            let (found, allowed) =
                jumps::find(track, times, self.step, self.options.jump * self.size, |row| {
                    explained.contains(&(point, row))
                });
            for (rows, distance) in found {
                self.found(FindingKind::Jump, &names[point], self.span(&rows), distance, allowed);
            }
        }
    }

    fn gaps(&mut self) {
        let (names, times, step) =
            (self.attached.structure().points(), &self.group.times, self.step);
        // Where individuals come and go, nothing is missing before one appears or after it leaves.
        let is_seen = |&row: &usize| {
            self.is_alone || self.recorded().any(|(_, track)| track.position(row).is_some())
        };
        let (first, last) = (
            (0..times.len()).find(is_seen).unwrap_or(0),
            (0..times.len()).rfind(is_seen).unwrap_or(times.len() - 1),
        );
        for (point, track) in self.recorded() {
            let seen =
                (first..=last).filter(|&row| track.position(row).is_some()).map(|row| times[row]);
            let mut before = times[first] - step;
            for after in seen.chain([times[last] + step]) {
                let frames = ((after - before) / step).round() - 1.0;
                if !adjacent(before, after, step) && frames > self.options.allowed_gap as f64 {
                    self.found(
                        FindingKind::Gap,
                        &names[point],
                        [before + step, after - step],
                        frames,
                        self.options.allowed_gap as f64,
                    );
                }
                before = after;
            }
        }
    }
}
