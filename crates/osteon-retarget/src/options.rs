//! The options of retargeting.

use osteon_motion::Take;
use osteon_skeleton::Skeleton;

use crate::{Error, Retargeter};

/// How to put one rig's motion on another.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[must_use]
pub struct Retarget {
    map: Vec<(String, Option<String>)>,
    foot_ik: bool,
}

impl Default for Retarget {
    fn default() -> Self {
        Self { map: Vec::new(), foot_ik: true }
    }
}

impl Retarget {
    /// Pairs joints by role, and keeps planted feet planted.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes a joint of the target follow this joint of the source, or none, whatever their roles.
    pub fn map<'a>(
        mut self,
        target: impl Into<String>,
        source: impl Into<Option<&'a str>>,
    ) -> Self {
        self.map.push((target.into(), source.into().map(str::to_owned)));
        self
    }

    /// Whether a take's feet stay planted where the source's are, and on the target's floor
    /// (default on). Off, each frame depends on that frame of the source alone.
    pub fn foot_ik(self, foot_ik: bool) -> Self {
        Self { foot_ik, ..self }
    }

    /// Pairs the joints of two rigs, once for any number of takes or poses. A rig whose zero pose
    /// is not a human pose needs its [stance](Take::with_fitted_stance), which the readers of files
    /// give it.
    ///
    /// # Errors
    ///
    /// For an unknown name in the map, or [`Error::NotHumanoid`].
    pub fn bind(&self, source: &Skeleton, target: &Skeleton) -> Result<Retargeter, Error> {
        Retargeter::new(source, target, &self.map, self.foot_ik)
    }

    /// The take's motion on `rig`: [`Self::bind`], then [`Retargeter::take`].
    ///
    /// # Errors
    ///
    /// Those of both.
    pub fn apply(&self, take: &Take, rig: &Skeleton) -> Result<Take, Error> {
        let take = take.clone().with_fitted_stance()?;
        self.bind(take.skeleton(), rig)?.take(&take)
    }
}
