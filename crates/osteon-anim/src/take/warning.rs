//! What a take could not hold.

use std::fmt;

use crate::error::listed;

/// Something of a clip that its [`Take`](osteon_motion::Take) does not hold as it was.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Warning {
    /// The skeleton has several roots, and a take has one.
    #[non_exhaustive]
    RootAdded {
        /// The new root, which stays at the origin.
        name: String,
        /// The old roots, now its children.
        roots: Vec<String>,
    },
    /// Every scale was moved into the offsets. Joint positions are kept.
    #[non_exhaustive]
    ScaleBaked {
        /// The nodes whose scale could not be kept.
        names: Vec<String>,
    },
    /// End sites move relative to their joints, and were held where they start.
    #[non_exhaustive]
    EndSitesHeld {
        /// The end sites.
        names: Vec<String>,
    },
    /// Tracks name nodes that the skeleton does not have.
    #[non_exhaustive]
    TracksIgnored {
        /// Their names.
        names: Vec<String>,
    },
    /// A take has no events.
    #[non_exhaustive]
    EventsDropped {
        /// How many the clip has.
        count: usize,
    },
    /// The clip is not a whole number of frames long.
    #[non_exhaustive]
    EndCut {
        /// The time after the last frame.
        seconds: f64,
    },
}

impl Warning {
    /// A name for programs, which does not change between releases.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::RootAdded { .. } => "root_added",
            Self::ScaleBaked { .. } => "scale_baked",
            Self::EndSitesHeld { .. } => "end_sites_held",
            Self::TracksIgnored { .. } => "tracks_ignored",
            Self::EventsDropped { .. } => "events_dropped",
            Self::EndCut { .. } => "end_cut",
        }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::RootAdded { name, roots } => {
                write!(f, "the roots {} were put under a new root, `{name}`", listed(roots))
            }
            Self::ScaleBaked { names } => write!(
                f,
                "the scale of {} is animated or uneven and cannot be kept; joint positions are kept, through the offsets",
                listed(names)
            ),
            Self::EndSitesHeld { names } => {
                write!(f, "the end sites {} move, and were held where they start", listed(names))
            }
            Self::TracksIgnored { names } => {
                write!(f, "the tracks of {} were left out: there are no such nodes", listed(names))
            }
            Self::EventsDropped { count } => write!(f, "the clip's events ({count}) were left out"),
            Self::EndCut { seconds } => {
                write!(f, "the clip ends {seconds:.4} s after the last whole frame")
            }
        }
    }
}
