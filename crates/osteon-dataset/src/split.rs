//! Training and validation parts.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use osteon_motion::KeyedRng;
use serde::{Deserialize, Serialize};

use crate::pattern::Pattern;
use crate::{ClipInfo, Dataset, Error};

/// One side of a [`Split`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Part {
    /// The clips to train on.
    #[default]
    Train,
    /// The clips that are held out.
    Val,
}

impl std::str::FromStr for Part {
    type Err = osteon_rotation::UnknownName;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "train" => Ok(Self::Train),
            "val" => Ok(Self::Val),
            _ => Err(Self::Err::new("part", text, &["train", "val"])),
        }
    }
}

/// How to divide a dataset's clips between training and validation. A clip is never divided.
///
/// Patterns are regular expressions, tried on a clip's file name and then on its path.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[must_use]
pub struct Split {
    rule: Rule,
    seed: u64,
    group: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Rule {
    Fraction(f64),
    HoldOut(String),
}

pub(crate) fn shuffle<T>(items: &mut [T], rng: &mut KeyedRng) {
    (1..items.len()).rev().for_each(|last| items.swap(last, rng.below(last + 1)));
}

impl Split {
    /// Trains on this share of each label's clips, drawn at random.
    pub fn new(fraction: f64) -> Self {
        Self { rule: Rule::Fraction(fraction), seed: 0, group: None }
    }

    /// Holds out the clips whose names match, such as `s0[78]_`.
    pub fn holding_out(pattern: impl Into<String>) -> Self {
        Self { rule: Rule::HoldOut(pattern.into()), seed: 0, group: None }
    }

    /// The seed of the draw (default 0).
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Keeps together the clips in whose names this matches the same text, such as a subject's
    /// `s\d+` (default none). If it has groups, the first counts.
    pub fn by_group(self, pattern: impl Into<Option<String>>) -> Self {
        Self { group: pattern.into(), ..self }
    }

    /// The indices of the training clips and of the validation clips, each in order.
    ///
    /// # Invariants
    ///
    /// - `splits_divide_each_label_in_proportion`: each clip is in exactly one part, and each
    ///   label's share of the training part is within two clips of the fraction. With groups, no
    ///   group is in both.
    ///
    /// # Errors
    ///
    /// For a fraction outside 0 to 1, a bad pattern, a name with no group, or an empty part.
    pub fn indices(&self, dataset: &Dataset) -> Result<[Vec<usize>; 2], Error> {
        let clips = dataset.clips();
        let held = match &self.rule {
            Rule::HoldOut(pattern) => {
                let pattern = Pattern::new(pattern)?;
                clips.iter().map(|clip| pattern.find(&clip.name).is_some()).collect()
            }
            &Rule::Fraction(fraction) if fraction > 0.0 && fraction < 1.0 => {
                self.draw(clips, 1.0 - fraction)?
            }
            Rule::Fraction(fraction) => {
                return Err(Error::option(format!(
                    "the share to train on is {fraction}; pass a number between 0 and 1"
                )));
            }
        };
        let (val, train): (Vec<_>, Vec<_>) = (0..clips.len()).partition(|&index| held[index]);
        match (train.len(), val.len()) {
            (0, _) => Err(Error::option("the split leaves no clip to train on")),
            (_, 0) => Err(Error::option("the split leaves no clip for validation")),
            _ => Ok([train, val]),
        }
    }

    /// The groups in a random order, except that those of one commonest label come together.
    fn groups(&self, clips: &[ClipInfo]) -> Result<Vec<Vec<usize>>, Error> {
        let (pattern, mut groups) =
            (self.group.as_deref().map(Pattern::new).transpose()?, BTreeMap::new());
        for (index, clip) in clips.iter().enumerate() {
            let key = pattern
                .as_ref()
                .map_or(Ok(&clip.name[..]), |pattern| pattern.require(&clip.name))?;
            groups.entry(key).or_insert_with(Vec::new).push(index);
        }
        let mut groups: Vec<_> = groups.into_values().collect();
        shuffle(&mut groups, &mut KeyedRng::from_seed(self.seed));
        groups.sort_by_cached_key(|group| {
            let counts = tally(group.iter().map(|&index| &clips[index]));
            let label = counts.into_iter().max_by_key(|&(label, count)| (count, Reverse(label)));
            KeyedRng::new(self.seed, 1, label.and_then(|(label, _)| label).unwrap_or(0) as u64)
                .next_seed()
        });
        Ok(groups)
    }

    /// Walks the groups, and holds one out whenever that keeps the running share nearer `share`.
    fn draw(&self, clips: &[ClipInfo], share: f64) -> Result<Vec<bool>, Error> {
        let groups = self.groups(clips)?;
        let (mut held, mut left) = (vec![false; clips.len()], tally(clips.iter()));
        let (mut passed, mut taken, mut spare) = (0, 0, None);
        for group in &groups {
            passed += group.len();
            let counts = tally(group.iter().map(|&index| &clips[index]));
            // A label that is never trained on cannot be learnt.
            if counts.iter().any(|(label, count)| left[label] == *count) {
                continue;
            }
            spare = Some(group);
            if taken as f64 + group.len() as f64 / 2.0 <= share * passed as f64 + 1e-9 {
                taken += group.len();
                group.iter().for_each(|&index| held[index] = true);
                counts
                    .into_iter()
                    .for_each(|(label, count)| *left.entry(label).or_default() -= count);
            }
        }
        // Too few clips for the share, or a label for each group.
        let last_resort = spare.or(groups.last().filter(|_| groups.len() > 1));
        last_resort
            .into_iter()
            .flatten()
            .filter(|_| taken == 0)
            .for_each(|&index| held[index] = true);
        Ok(held)
    }
}

fn tally<'a>(clips: impl Iterator<Item = &'a ClipInfo>) -> BTreeMap<Option<i64>, usize> {
    let mut counts = BTreeMap::new();
    clips.for_each(|clip| *counts.entry(clip.label).or_default() += 1);
    counts
}
