//! What a check found.

use std::fmt;

use crate::Summary;
use crate::text::{columns, short};

/// What is wrong. *Body size* is the largest distance between two of the structure's points, as a
/// median over time, and a *robust deviation* is 1.4826 times the median absolute deviation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum FindingKind {
    /// A segment's length varies throughout: its robust deviation, the value, is over the
    /// [tolerance](crate::Check::length_tolerance). In 2D, turning toward the camera does this too.
    Spread,
    /// A segment is too long or short: further from its expected length, or else its median, than
    /// five robust deviations, held to between one and three tolerances. The tolerance is at least
    /// 1% of body size. The value is the worst length.
    Length,
    /// A joint is outside its limits. The value is the worst angle, in radians.
    Limit,
    /// A point's step differs abruptly from those around it, by over [the
    /// least](crate::Check::jump) and eight times what is usual for it. If it jumps back within 30
    /// frames, the frames are those that it was away, as are up to five at either end of its track;
    /// otherwise they are the one that it lands in. Gaps of up to three frames are looked across.
    /// The value is the distance.
    Jump,
    /// A left and a right point probably traded places: each is far nearer where the other was
    /// heading. The value is the greatest distance between them.
    Swap,
    /// A point is missing or absent, though not before or after one of several individuals is seen.
    /// The value is the number of frames.
    Gap,
}

osteon_rotation::named_enum!(FindingKind, "kind of finding", {
    Spread => "spread",
    Length => "length",
    Limit => "limit",
    Jump => "jump",
    Swap => "swap",
    Gap => "gap",
});

/// One fault, over consecutive frames.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Finding {
    /// What is wrong.
    pub kind: FindingKind,
    /// Whose it is: the other keys and their values, such as `("individual", "mouse1")`.
    pub labels: Vec<(String, String)>,
    /// The segment, joint or point; for a swap, `left/right`.
    pub name: String,
    /// The number of its first frame.
    pub first_frame: i64,
    /// The number of its last frame.
    pub last_frame: i64,
    /// The time of its first frame.
    pub start: f64,
    /// The time of its last frame.
    pub end: f64,
    /// What was measured, which depends on [the kind](FindingKind).
    pub value: f64,
    /// The nearest value that would have passed.
    pub allowed: f64,
}

impl Finding {
    /// The value and what was allowed, in words.
    pub fn detail(&self) -> String {
        let (value, allowed) = (short(self.value), short(self.allowed));
        let side = if self.value > self.allowed { "over" } else { "under" };
        match self.kind {
            FindingKind::Spread => format!("length varies by {value}, over {allowed}"),
            FindingKind::Length => format!("length {value}, {side} {allowed}"),
            FindingKind::Limit => format!(
                "{}°, {side} {}°",
                short(self.value.to_degrees()),
                short(self.allowed.to_degrees())
            ),
            FindingKind::Jump => format!("by {value}, over {allowed}"),
            FindingKind::Swap => format!("{value} apart"),
            FindingKind::Gap => {
                format!("{} frame{}", self.value, if self.value == 1.0 { "" } else { "s" })
            }
        }
    }

    fn frames(&self) -> String {
        if self.first_frame == self.last_frame {
            self.first_frame.to_string()
        } else {
            format!("{}-{}", self.first_frame, self.last_frame)
        }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let whose: String = self.labels.iter().map(|(_, label)| format!("{label}, ")).collect();
        write!(
            f,
            "{whose}frames {}: {} at {} ({})",
            self.frames(),
            self.kind,
            self.name,
            self.detail()
        )
    }
}

/// The lengths that one individual's segment had.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct SegmentLengths {
    /// Whose it is: the other keys and their values.
    pub labels: Vec<(String, String)>,
    /// The segment.
    pub segment: String,
    /// The length that the structure expects.
    pub expected: Option<f64>,
    /// Those that were measured.
    pub summary: Summary,
}

/// What [a check](crate::Attached::check) gives.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Report {
    /// The spread of every segment that was ever measured.
    pub lengths: Vec<SegmentLengths>,
    /// The faults, by individual and then by first frame.
    pub findings: Vec<Finding>,
}

/// A heading, then each row after its labels.
fn labelled<'a>(
    heading: &[&str],
    rows: impl Iterator<Item = (&'a Vec<(String, String)>, Vec<String>)>,
) -> Vec<Vec<String>> {
    let mut table = Vec::new();
    for (labels, cells) in rows {
        if table.is_empty() {
            table.push(
                labels
                    .iter()
                    .map(|(key, _)| key.as_str())
                    .chain(heading.iter().copied())
                    .map(str::to_owned)
                    .collect(),
            );
        }
        table.push(labels.iter().map(|(_, label)| label.clone()).chain(cells).collect());
    }
    table
}

impl fmt::Display for Report {
    /// The lengths, the first 40 findings (or all, with `{:#}`) and a count of each kind.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = if f.alternate() { usize::MAX } else { 40 };
        let lengths =
            self.lengths.iter().map(|SegmentLengths { labels, segment, expected, summary }| {
                let variation = summary
                    .std
                    .filter(|_| summary.mean > 0.0)
                    .map(|std| format!("{:.1}%", 100.0 * std / summary.mean));
                let numbers = [
                    expected.map(short),
                    Some(short(summary.median)),
                    Some(short(summary.min)),
                    Some(short(summary.max)),
                    variation,
                ];
                (
                    labels,
                    [segment.clone(), summary.count.to_string()]
                        .into_iter()
                        .chain(numbers.map(Option::unwrap_or_default))
                        .collect(),
                )
            });
        let lengths = labelled(
            &["segment", "frames", "expected", "median", "min", "max", "std/mean"],
            lengths,
        );
        let findings = self.findings.iter().take(shown).map(|finding| {
            (
                &finding.labels,
                vec![
                    finding.frames(),
                    finding.kind.to_string(),
                    finding.name.clone(),
                    finding.detail(),
                ],
            )
        });
        let findings = labelled(&["frames", "finding", "at", ""], findings);
        for (table, numbers) in [(lengths, 6), (findings, 0)] {
            if let Some(width) = table.first().map(Vec::len) {
                columns(f, &table, width - numbers..width)?;
                f.write_str("\n\n")?;
            }
        }
        let count = |kind: &FindingKind| {
            Some(self.findings.iter().filter(|finding| finding.kind == *kind).count())
                .filter(|&count| count > 0)
                .map(|count| format!("{count} {kind}"))
        };
        let counts = FindingKind::ALL.iter().filter_map(count).collect::<Vec<_>>().join(", ");
        match self.findings.len() {
            0 => write!(f, "No findings."),
            total if total > shown => write!(f, "Findings: {counts}. The first {shown} are shown."),
            _ => write!(f, "Findings: {counts}."),
        }
    }
}

impl Report {
    /// The same with the angles of [`FindingKind::Limit`] in degrees, for writing out.
    #[must_use]
    pub fn in_degrees(mut self) -> Self {
        for found in self.findings.iter_mut().filter(|found| found.kind == FindingKind::Limit) {
            (found.value, found.allowed) = (found.value.to_degrees(), found.allowed.to_degrees());
        }
        self
    }
}
