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
        /// Its [kind](Warning::kind).
        kind: String,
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
    /// Clips lie loose beside labelled folders, and have the class `unlabelled`.
    #[non_exhaustive]
    Unlabelled {
        /// The first such clip.
        first: String,
        /// How many there are.
        count: usize,
    },
    /// Two classes differ only in letter case, width or punctuation.
    #[non_exhaustive]
    SimilarClasses {
        /// Their names.
        names: [String; 2],
    },
    /// Classes have a side in their names but no partner, so their samples are never mirrored.
    #[non_exhaustive]
    NotMirrored {
        /// Their names.
        classes: Vec<String>,
    },
    /// pybvh-ml's format holds one skeleton, but the clips have different bones.
    BonesShared,
    /// From the pipeline.
    Augment(osteon_augment::Warning),
    /// From the packer.
    Pack(osteon_pack::Warning),
}

impl Warning {
    /// A stable name for what kind of warning it is. One about some clips has the kind that their
    /// files' reader gave it, such as `up_assumed`.
    pub fn kind(&self) -> &str {
        match self {
            Self::Skipped(_) => "skipped",
            Self::Clips { kind, .. } => kind,
            Self::CalibrationPoses { .. } => "calibration_poses",
            Self::UnusedLabels { .. } => "unused_labels",
            Self::Unlabelled { .. } => "unlabelled",
            Self::SimilarClasses { .. } => "similar_classes",
            Self::NotMirrored { .. } => "not_mirrored",
            Self::BonesShared => "bones_shared",
            Self::Augment(warning) => warning.kind(),
            Self::Pack(warning) => warning.kind(),
        }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let clips = |first: &str, count: usize| {
            if count == 1 { first.to_owned() } else { format!("{first} and {} more", count - 1) }
        };
        match self {
            Self::Skipped(Skipped { name, cause }) => write!(f, "skipped {name}: {cause}"),
            Self::Clips { message, first, count, .. } => {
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
            Self::Unlabelled { first, count } => {
                write!(f, "{}: in no folder, so of the class `unlabelled`", clips(first, *count))
            }
            Self::NotMirrored { classes } => write!(
                f,
                "not mirrored, having a side but no opposite class: {}",
                classes.join(", ")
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
        for (index, message) in clip.warnings.iter().enumerate() {
            let kind = clip.warning_kinds.get(index).map_or("clips", String::as_str);
            groups.entry((message, kind)).or_insert((&clip.name, 0)).1 += 1;
        }
    }
    let groups = groups.into_iter().map(|((message, kind), (first, count))| Warning::Clips {
        kind: kind.to_owned(),
        message: message.clone(),
        first: first.clone(),
        count,
    });
    let mut posed = clips.iter().filter(|clip| clip.calibration_pose);
    let posed = posed.next().map(|first| Warning::CalibrationPoses {
        first: first.name.clone(),
        count: 1 + posed.count(),
    });
    let skipped = skipped.chunk_by(|a, b| a.cause == b.cause).map(|alike| match alike {
        [only] => Warning::Skipped(only.clone()),
        _ => Warning::Clips {
            kind: "skipped".to_owned(),
            message: format!("skipped, since {}", alike[0].cause),
            first: alike[0].name.clone(),
            count: alike.len(),
        },
    });
    skipped.chain(groups).chain(posed).collect()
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
