//! Refusals and remarks.

use std::{fmt, io};

use osteon_structure::listed;

/// Why a file could not be read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The system could not read or write it.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It is none of the [formats](crate::Format).
    #[error("{problem}")]
    #[non_exhaustive]
    Unrecognized {
        /// What it looks like instead.
        problem: String,
    },
    /// A line is wrong or ambiguous.
    #[error("line {line}: {problem}")]
    #[non_exhaustive]
    Parse {
        /// Which, from 1.
        line: usize,
        /// What is wrong.
        problem: String,
    },
    /// It ends too soon.
    #[error("the file is cut short: {problem}")]
    #[non_exhaustive]
    Truncated {
        /// Where.
        problem: String,
    },
    /// It is damaged, or lacks something that it must have.
    #[error("{problem}")]
    #[non_exhaustive]
    Invalid {
        /// What is wrong.
        problem: String,
    },
    /// The format's reader was left out of this build.
    #[error("reading this file needs the `{feature}` feature of osteon-tracks")]
    #[non_exhaustive]
    FeatureOff {
        /// The feature to switch on.
        feature: &'static str,
    },
    /// The format cannot hold the table.
    #[error("{problem}")]
    #[non_exhaustive]
    Unwritable {
        /// Why not.
        problem: String,
    },
    /// The rows or the structure break a rule.
    #[error(transparent)]
    Structure(#[from] osteon_structure::Error),
}

impl Error {
    pub(crate) fn line(line: usize, problem: impl Into<String>) -> Self {
        Self::Parse { line, problem: problem.into() }
    }

    pub(crate) fn invalid(problem: impl ToString) -> Self {
        Self::Invalid { problem: problem.to_string() }
    }

    pub(crate) fn truncated(problem: impl Into<String>) -> Self {
        Self::Truncated { problem: problem.into() }
    }
}

/// Something odd about a file that could still be read or written.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Warning {
    /// A count in the header disagrees with the file, which is believed.
    #[non_exhaustive]
    Count {
        /// What is counted.
        what: &'static str,
        /// The header's.
        declared: f64,
        /// The file's.
        found: usize,
    },
    /// Rows end before the last points, which are taken as missing.
    #[non_exhaustive]
    ShortRows {
        /// The first such line.
        line: usize,
    },
    /// A name is repeated, or is one that the format cannot hold.
    #[non_exhaustive]
    Renamed {
        /// The name.
        from: String,
        /// What it became.
        to: String,
    },
    /// Some frame has several instances with no track. They are numbered in each frame, so one
    /// number need not be one animal.
    Untracked,
    /// Some rows leave a key empty, and make an individual or trial of their own.
    #[non_exhaustive]
    EmptyLabels {
        /// The key.
        key: String,
        /// The first such line.
        line: usize,
    },
    /// Two labels differ only in letter case, width or the punctuation around them.
    #[non_exhaustive]
    SimilarLabels {
        /// The labels.
        names: [String; 2],
    },
    /// No column gives distinct frame numbers, so rows are numbered from 0.
    RowsNumbered,
    /// The time column does not increase, so times come from frame numbers and the rate.
    TimesFromFrames,
    /// The header's rate disagrees with the time column, which is believed.
    #[non_exhaustive]
    Rate {
        /// The header's.
        declared: f64,
        /// That of the times.
        found: f64,
    },
    /// Points are at exactly 0, 0, 0 in every frame, which is also how some programs write a marker
    /// that was never seen. They are kept.
    #[non_exhaustive]
    AtOrigin {
        /// Their names.
        names: Vec<String>,
    },
    /// The format has no such unit, so lengths were converted.
    #[non_exhaustive]
    UnitChanged {
        /// The table's unit.
        from: String,
        /// The file's.
        to: &'static str,
    },
    /// Entries that are not positions, such as a C3D file's angles and forces, are left out.
    #[non_exhaustive]
    NotPositions {
        /// Their names.
        names: Vec<String>,
    },
}

impl Warning {
    /// A stable name for the kind of warning, in snake case.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Count { .. } => "count",
            Self::ShortRows { .. } => "short_rows",
            Self::Renamed { .. } => "renamed",
            Self::Untracked => "untracked",
            Self::EmptyLabels { .. } => "empty_labels",
            Self::SimilarLabels { .. } => "similar_labels",
            Self::RowsNumbered => "rows_numbered",
            Self::TimesFromFrames => "times_from_frames",
            Self::Rate { .. } => "rate",
            Self::AtOrigin { .. } => "at_origin",
            Self::UnitChanged { .. } => "unit_changed",
            Self::NotPositions { .. } => "not_positions",
        }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Count { what, declared, found } => {
                write!(f, "the header says {declared} {what}, but there are {found}")
            }
            Self::ShortRows { line } => write!(
                f,
                "line {line} ends before its last points; such points are taken as missing"
            ),
            Self::Renamed { from, to } => write!(f, "`{from}` is renamed `{to}`"),
            Self::Untracked => write!(
                f,
                "some frames have several instances with no track; they are numbered within each frame, so one number may be different animals"
            ),
            Self::EmptyLabels { key, line } => {
                write!(f, "line {line} has no `{key}`, unlike others; such rows are kept apart")
            }
            Self::SimilarLabels { names: [a, b] } => {
                write!(f, "`{a}` and `{b}` are kept apart; if they are one, spell them alike")
            }
            Self::RowsNumbered => {
                write!(f, "no column gives distinct frame numbers, so rows are numbered from 0")
            }
            Self::TimesFromFrames => write!(
                f,
                "the time column does not increase, so times come from the frame numbers and the rate"
            ),
            Self::Rate { declared, found } => write!(
                f,
                "the header says {declared} frames a second, but the times say {found}, which is used"
            ),
            Self::AtOrigin { names } => write!(
                f,
                "at exactly 0, 0, 0 throughout, and kept, though they may never have been seen: {}",
                listed(names)
            ),
            Self::UnitChanged { from, to } => {
                write!(f, "OpenSim does not know the unit `{from}`, so lengths are written in {to}")
            }
            Self::NotPositions { names } => {
                write!(f, "left out, since they are not positions: {}", listed(names))
            }
        }
    }
}

/// Adds a warning unless there is one of its kind.
pub(crate) fn warn_once(warnings: &mut Vec<Warning>, warning: Warning) {
    if !warnings.iter().any(|own| std::mem::discriminant(own) == std::mem::discriminant(&warning)) {
        warnings.push(warning);
    }
}

#[cfg(test)]
mod tests {
    use super::Warning;

    #[test]
    fn a_warning_names_a_few_points_and_counts_the_rest() {
        let names: Vec<_> = (1..=80).map(|index| format!("P{index}")).collect();
        for warning in [Warning::NotPositions { names: names.clone() }, Warning::AtOrigin { names }]
        {
            assert!(warning.to_string().ends_with("`P11`, `P12` and 68 more"), "{warning}");
        }
    }
}
