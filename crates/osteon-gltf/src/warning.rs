//! What was read, sampled or written other than as given.

use std::fmt;

use osteon_rotation::SignedAxis;

/// Something that was read, sampled or written other than as given.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Warning {
    /// The file requires extensions that might bear on its motion. They were not applied.
    #[non_exhaustive]
    ExtensionsIgnored {
        /// Their names.
        names: Vec<String>,
    },
    /// Channels that move no node, such as morph target weights, were left out.
    #[non_exhaustive]
    ChannelsIgnored {
        /// The clips that have them.
        clips: Vec<String>,
    },
    /// Keys share a time, which glTF forbids. They were read as a jump.
    #[non_exhaustive]
    RepeatedTimes {
        /// The clips that have them.
        clips: Vec<String>,
    },
    /// Clips have the name of an earlier one, and were given others.
    #[non_exhaustive]
    ClipsRenamed {
        /// The new names.
        names: Vec<String>,
    },
    /// There are several clips, and none was chosen.
    #[non_exhaustive]
    ClipAssumed {
        /// The one used.
        name: String,
        /// All of them.
        names: Vec<String>,
    },
    /// There are no clips, so the rest pose was used.
    NoClips,
    /// A take does not hold something of its clip, such as animated scale.
    Anim(osteon_anim::Warning),
    /// Tracks for nodes that the skeleton does not have were not written.
    #[non_exhaustive]
    TracksIgnored {
        /// Their clip.
        clip: String,
        /// Their names.
        names: Vec<String>,
    },
    /// Keys before time 0, which glTF cannot hold, were replaced. The clip plays the same.
    #[non_exhaustive]
    EarlyKeysCut {
        /// The clip.
        clip: String,
    },
    /// Images could not be put into a character's GLB, which still names their files.
    #[non_exhaustive]
    ImagesNotEmbedded {
        /// Their URIs.
        uris: Vec<String>,
    },
    /// The motion was written as it is, though glTF has +y up.
    /// See [`Writer::y_up`](crate::Writer::y_up).
    #[non_exhaustive]
    NotYUp {
        /// The skeleton's up axis.
        up: SignedAxis,
    },
}

/// The first few names, and a count of the others.
pub(crate) fn listed(names: &[String]) -> String {
    const SHOWN: usize = 12;
    let shown = names.iter().take(SHOWN).map(|name| format!("`{name}`")).collect::<Vec<_>>();
    match names.len() {
        0 => "none".to_owned(),
        1..=SHOWN => shown.join(", "),
        count => format!("{} and {} more", shown.join(", "), count - SHOWN),
    }
}

impl Warning {
    /// A stable name for the kind of warning, in snake case.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::ExtensionsIgnored { .. } => "extensions_ignored",
            Self::ChannelsIgnored { .. } => "channels_ignored",
            Self::RepeatedTimes { .. } => "repeated_times",
            Self::ClipsRenamed { .. } => "clips_renamed",
            Self::ClipAssumed { .. } => "clip_assumed",
            Self::NoClips => "no_clips",
            Self::Anim(warning) => warning.kind(),
            Self::TracksIgnored { .. } => "tracks_ignored",
            Self::EarlyKeysCut { .. } => "early_keys_cut",
            Self::ImagesNotEmbedded { .. } => "images_not_embedded",
            Self::NotYUp { .. } => "not_y_up",
        }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::ExtensionsIgnored { names } => {
                write!(f, "the required extensions {} were not applied", listed(names))
            }
            Self::ChannelsIgnored { clips } => write!(
                f,
                "channels of {} that move no node, such as morph weights, are no part of the skeleton's motion",
                listed(clips)
            ),
            Self::RepeatedTimes { clips } => {
                write!(f, "keys of {} share a time, and were read as a jump", listed(clips))
            }
            Self::ClipsRenamed { names } => {
                write!(f, "clips with the name of an earlier one are now {}", listed(names))
            }
            Self::ClipAssumed { name, names } => {
                write!(f, "no clip was chosen, so `{name}` was used; there are {}", listed(names))
            }
            Self::NoClips => write!(f, "there is no animation, so the rest pose was used"),
            Self::Anim(warning) => warning.fmt(f),
            Self::TracksIgnored { clip, names } => write!(
                f,
                "the tracks {} of `{clip}` were left out: there are no such nodes",
                listed(names)
            ),
            Self::EarlyKeysCut { clip } => {
                write!(f, "the keys of `{clip}` before time 0 were cut; it plays the same")
            }
            Self::ImagesNotEmbedded { uris } => write!(
                f,
                "the images {} are not in the file's folder, so the GLB only names them",
                listed(uris)
            ),
            Self::NotYUp { up } => {
                write!(f, "up is {up} and was left so; viewers of glTF take +y as up")
            }
        }
    }
}
