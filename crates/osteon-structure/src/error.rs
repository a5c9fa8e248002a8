//! Refusals and remarks.

use std::fmt;

/// Names for a message: the first few, in backticks.
pub fn listed(names: &[impl AsRef<str>]) -> String {
    const SHOWN: usize = 12;
    let shown: Vec<_> =
        names.iter().take(SHOWN).map(|name| format!("`{}`", name.as_ref())).collect();
    match names.len() {
        0 => "none".to_owned(),
        1..=SHOWN => shown.join(", "),
        count => format!("{} and {} more", shown.join(", "), count - SHOWN),
    }
}

fn hint(nearest: Option<&String>) -> String {
    nearest.map(|name| format!(" (did you mean `{name}`?)")).unwrap_or_default()
}

/// Why a structure, a table or a measurement was refused.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A name is empty.
    #[error("a {what} has an empty name")]
    #[non_exhaustive]
    EmptyName {
        /// What kind of thing.
        what: &'static str,
    },
    /// A name is used twice.
    #[error("the {what} `{name}` is given twice; each needs a name of its own")]
    #[non_exhaustive]
    Repeated {
        /// What kind of thing.
        what: &'static str,
        /// The name.
        name: String,
    },
    /// A name refers to nothing.
    #[error("there is no {what} `{name}`{}; there are {}", hint(.nearest.as_ref()), listed(.known))]
    #[non_exhaustive]
    Unknown {
        /// What kind of thing.
        what: &'static str,
        /// The name.
        name: String,
        /// The nearest spelling, if one is near.
        nearest: Option<String>,
        /// The names that there are.
        known: Vec<String>,
    },
    /// A segment, joint, midpoint or pair makes no sense.
    #[error("the {what} `{name}` {problem}")]
    #[non_exhaustive]
    Invalid {
        /// What kind of thing.
        what: &'static str,
        /// Its name.
        name: String,
        /// What is wrong.
        problem: String,
    },
    /// A row, a column or a batch has the wrong size.
    #[error("{what}: found {found}; pass {expected}")]
    #[non_exhaustive]
    Length {
        /// What was counted.
        what: &'static str,
        /// The size needed.
        expected: usize,
        /// The size received.
        found: usize,
    },
    /// A number is not one that can be used.
    #[error("{what} is {found}; pass {expected}")]
    #[non_exhaustive]
    Value {
        /// Which.
        what: &'static str,
        /// The number.
        found: f64,
        /// What would do.
        expected: String,
    },
    /// Two rows have the same keys and time.
    #[error("{} has two rows at time {time}; remove one, or add a column that tells them apart", listed(.labels))]
    #[non_exhaustive]
    RepeatedRow {
        /// Their keys' values.
        labels: Vec<String>,
        /// Their time.
        time: f64,
    },
    /// No attached structure has segments, or several do.
    #[error("one attached structure with segments is needed, but found {}; attach one, or choose by name", listed(.found))]
    #[non_exhaustive]
    WhichStructure {
        /// Those that have segments.
        found: Vec<String>,
    },
    /// The table has none of the structure's points.
    #[error("none of the structure's points ({}) is in the data, which has {}", listed(.points), listed(.found))]
    #[non_exhaustive]
    NoPoints {
        /// The structure's.
        points: Vec<String>,
        /// The table's.
        found: Vec<String>,
    },
    /// The structure has no joints to measure.
    #[error("the structure has no joints; add one between two of its segments")]
    NoJoints,
    /// The structure has no root to start from.
    #[error("the structure has no root; name the point that the others hang from")]
    NoRoot,
    /// Points are not connected to the root.
    #[error("no segments lead from the root to {}; add some, or leave those points out", listed(.points))]
    #[non_exhaustive]
    Unreachable {
        /// Which.
        points: Vec<String>,
    },
    /// The anchor of a rebuild does not fit the segments.
    #[error("the anchor {problem}")]
    #[non_exhaustive]
    Anchor {
        /// How not.
        problem: String,
    },
    /// Times are frame numbers, and a rate is needed.
    #[error("{what} needs a frame rate, and the data has none")]
    NoFrameRate {
        /// What needs one.
        what: &'static str,
    },
    /// The result would be far larger than the data.
    #[error(
        "{rows} rows would have to be spread over {needed:.0}; check the times and the frame rate"
    )]
    #[non_exhaustive]
    TooSparse {
        /// The rows that there are.
        rows: usize,
        /// Those that would be needed.
        needed: f64,
    },
    /// The points have no depth.
    #[error("the points are 2D, and {what} needs 3D ones")]
    Flat {
        /// What needs depth.
        what: &'static str,
    },
    /// No point is ever seen.
    #[error("every point is missing in every frame")]
    NothingSeen,
    /// The individual that was asked for is not there.
    #[error("there is no individual `{name}`; there are {}", listed(.known))]
    #[non_exhaustive]
    UnknownIndividual {
        /// The name that was asked for.
        name: String,
        /// Those that there are.
        known: Vec<String>,
    },
    /// A clip could not be made or read.
    #[error(transparent)]
    Motion(#[from] osteon_motion::Error),
}

impl Error {
    pub(crate) fn unknown<'a>(
        what: &'static str,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        let known: Vec<_> = known.into_iter().map(str::to_owned).collect();
        Self::Unknown {
            what,
            name: name.to_owned(),
            nearest: crate::nearest(name, &known).map(str::to_owned),
            known,
        }
    }

    pub(crate) fn invalid(what: &'static str, name: &str, problem: impl Into<String>) -> Self {
        Self::Invalid { what, name: name.to_owned(), problem: problem.into() }
    }
}

pub(crate) fn check_length(what: &'static str, found: usize, expected: usize) -> Result<(), Error> {
    if found == expected { Ok(()) } else { Err(Error::Length { what, expected, found }) }
}

pub(crate) fn check_value(
    what: &'static str,
    found: f64,
    valid: bool,
    expected: &str,
) -> Result<(), Error> {
    if valid { Ok(()) } else { Err(Error::Value { what, found, expected: expected.to_owned() }) }
}

pub(crate) fn check_positive(what: &'static str, found: f64) -> Result<(), Error> {
    check_value(what, found, found > 0.0 && found.is_normal(), "a positive number")
}

/// Refuses to spread `rows` over `needed`, where a stray time would exhaust memory.
pub(crate) fn check_spread(rows: usize, needed: f64) -> Result<(), Error> {
    // A file of labels has a few frames of a long video, so a small table may be far sparser.
    let if_small = (rows as f64 * 4096.0).clamp(f64::from(1 << 22), f64::from(1 << 24));
    let most = (rows as f64 * 64.0).max(if_small);
    if needed <= most { Ok(()) } else { Err(Error::TooSparse { rows, needed }) }
}

/// Something to know about a structure that was attached, or points that became a clip.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Warning {
    /// Points are not in the data. They stay in the structure, since another file may have them.
    #[non_exhaustive]
    PointsAbsent {
        /// The key that was searched.
        variable: String,
        /// The points.
        points: Vec<String>,
        /// For each, the nearest spelling in the data, if one is near.
        nearest: Vec<Option<String>>,
    },
    /// There are several individuals, and only the main one is used: of those that are seen at
    /// least half as much as any, the one that moves most.
    #[non_exhaustive]
    OthersLeftOut {
        /// Its name.
        used: String,
    },
    /// Frames in which nothing is seen, or every point is zero as in padding, are left out at the
    /// start or the end.
    #[non_exhaustive]
    EndsLeftOut {
        /// How many at the start.
        before: usize,
        /// How many at the end.
        after: usize,
    },
    /// Nothing shows which way is up, so it is taken to be +y.
    UpAssumed,
}

impl Warning {
    /// A name for this kind of warning, which later releases keep.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::PointsAbsent { .. } => "points_absent",
            Self::OthersLeftOut { .. } => "others_left_out",
            Self::EndsLeftOut { .. } => "ends_left_out",
            Self::UpAssumed => "up_assumed",
        }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::PointsAbsent { variable, points, nearest } => {
                let named: Vec<_> = points
                    .iter()
                    .zip(nearest)
                    .map(|(point, nearest)| format!("`{point}`{}", hint(nearest.as_ref())))
                    .collect();
                write!(f, "the `{variable}` column has no {}", named.join(", "))
            }
            Self::OthersLeftOut { used } => {
                write!(f, "there are several individuals; only `{used}`, which moves most, is used")
            }
            Self::EndsLeftOut { before, after } => {
                write!(f, "the first {before} and last {after} frames are empty, and are left out")
            }
            Self::UpAssumed => {
                write!(f, "the points do not show which way is up, so it is taken to be +y")
            }
        }
    }
}
