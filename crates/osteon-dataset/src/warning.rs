//! What to know about a dataset or a loader.

use std::collections::BTreeMap;
use std::fmt;

use unicode_normalization::UnicodeNormalization;

use crate::{ClipInfo, Skipped};

/// Something to know about a dataset or a loader.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Warning {
    /// A file was left out.
    Skipped(Skipped),
    /// Something was odd about some clips, or was changed to make them like the others.
    #[non_exhaustive]
    Clips {
        /// What.
        message: String,
        /// The first such clip.
        first: String,
        /// How many there are.
        count: usize,
    },
    /// Clips start with a calibration pose, which was kept.
    #[non_exhaustive]
    CalibrationPoses {
        /// The first such clip.
        first: String,
        /// How many there are.
        count: usize,
    },
    /// Rows of the labels file name no clip.
    #[non_exhaustive]
    UnusedLabels {
        /// How many.
        count: usize,
    },
    /// Folder names are not used as labels, because a clip is in no folder.
    #[non_exhaustive]
    NoFolderLabels {
        /// The first such clip.
        loose: String,
    },
    /// Two classes differ only in letter case, width or punctuation.
    #[non_exhaustive]
    SimilarClasses {
        /// Their names.
        names: [String; 2],
    },
    /// The folder has BVH files, so its marker and NTU files are not used.
    KeypointsLeftOut,
    /// pybvh-ml's format holds one skeleton, but the clips have different bones.
    BonesShared,
    /// From the pipeline.
    Augment(osteon_augment::Warning),
    /// From the packer.
    Pack(osteon_pack::Warning),
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let clips = |first: &str, count: usize| {
            if count == 1 { first.to_owned() } else { format!("{first} and {} more", count - 1) }
        };
        match self {
            Self::Skipped(Skipped { name, cause }) => write!(f, "skipped {name}: {cause}"),
            Self::Clips { message, first, count } => {
                write!(f, "{}: {message}", clips(first, *count))
            }
            Self::CalibrationPoses { first, count } => {
                write!(f, "{}: the first frame is a calibration pose", clips(first, *count))
            }
            Self::UnusedLabels { count } => {
                write!(f, "rows of the labels file that name no clip: {count}")
            }
            Self::SimilarClasses { names: [a, b] } => {
                write!(f, "`{a}` and `{b}` are separate classes; if they are one, spell them alike")
            }
            Self::NoFolderLabels { loose } => {
                write!(f, "there are no labels, because {loose} is in no folder")
            }
            Self::KeypointsLeftOut => write!(
                f,
                "the folder has BVH files, so its files of keypoints are left out; give those a folder of their own"
            ),
            Self::BonesShared => write!(
                f,
                "the clips have different bones, but pybvh-ml will give them all the first clip's"
            ),
            Self::Augment(warning) => warning.fmt(f),
            Self::Pack(warning) => warning.fmt(f),
        }
    }
}

/// Each message once, however many clips it concerns.
pub(crate) fn summarise(clips: &[ClipInfo], skipped: &[Skipped]) -> Vec<Warning> {
    let mut groups = BTreeMap::new();
    for clip in clips {
        for message in &clip.warnings {
            groups.entry(message).or_insert((&clip.name, 0)).1 += 1;
        }
    }
    let groups = groups.into_iter().map(|(message, (first, count))| Warning::Clips {
        message: message.clone(),
        first: first.clone(),
        count,
    });
    let mut posed = clips.iter().filter(|clip| clip.calibration_pose);
    let posed = posed.next().map(|first| Warning::CalibrationPoses {
        first: first.name.clone(),
        count: 1 + posed.count(),
    });
    skipped.iter().cloned().map(Warning::Skipped).chain(groups).chain(posed).collect()
}

pub(crate) fn similar_classes(classes: &[String]) -> Vec<Warning> {
    let mut seen = BTreeMap::new();
    let twin = |class: &String| {
        let letters: String = class
            .nfkc()
            .filter(|character| character.is_alphanumeric())
            .flat_map(char::to_lowercase)
            .collect();
        seen.insert(letters, class.clone())
            .map(|earlier| Warning::SimilarClasses { names: [earlier, class.clone()] })
    };
    classes.iter().filter_map(twin).collect()
}
