//! The usual pipeline.

use std::f64::consts::PI;

use osteon_motion::{Coordinates, Stream, StreamSet};
use osteon_skeleton::Space;

use crate::{
    Anatomy, Augmentable, Context, Error, Jitter, Mirror, Param, Pipeline, Rotate, RotationNoise,
    Scale, SmoothNoise, Speed, Warning,
};

/// What [`Standard::build`] gives.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Built {
    /// The steps.
    pub pipeline: Pipeline,
    /// What was left out, or will be rough.
    pub warnings: Vec<Warning>,
}

/// The options of the usual pipeline: rotate, mirror, smooth noise, jitter, then speed. A step
/// that is off is absent, and draws nothing. 2D points have no up axis to turn about, so in place
/// of the default turn they are scaled by 0.9 to 1.1.
///
/// ```
/// # use osteon_augment::motion::{MotionArrays, Take};
/// # use osteon_augment::{rotation::EulerOrder, skeleton::Skeleton};
/// # let arrays = MotionArrays::builder()
/// #     .root_pos(vec![[0.0, 1.0, 0.0], [2.0, 1.0, 0.0]])
/// #     .joint_rot(vec![[[0.0; 3]; 2]; 2], EulerOrder::Zxy)
/// #     .build()?;
/// # let take = Take::new(Skeleton::chain(&[[0.0; 3], [0.0, 0.5, 0.0]])?, arrays, 30.0)?;
/// use osteon_augment::{Dropout, Standard, Warning};
///
/// let built = Standard::new().speed(None).build(&take)?;
/// assert_eq!(built.warnings, [Warning::MirrorLeftOut]); // this rig has no left and right
///
/// let pipeline = built.pipeline.then(Dropout::new(0.1));
/// let names: Vec<_> = pipeline.steps().map(|(_, step)| step.name()).collect();
/// assert_eq!(names, ["rotate", "smooth_noise", "dropout"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[must_use]
pub struct Standard {
    rotate: Option<Param>,
    mirror: f64,
    noise: Option<Param>,
    smooth: bool,
    jitter: Option<Param>,
    speed: Option<Param>,
    anatomy: Anatomy,
}

impl Default for Standard {
    fn default() -> Self {
        Self {
            rotate: Some((-PI..PI).into()),
            mirror: 0.5,
            noise: Some(1f64.to_radians().into()),
            smooth: true,
            jitter: None,
            speed: Some((0.8..1.2).into()),
            anatomy: Anatomy::new(),
        }
    }
}

impl Standard {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// The angle about the up axis (default any), or `None`.
    pub fn rotate(mut self, angle: impl Into<Option<Param>>) -> Self {
        self.rotate = angle.into();
        self
    }

    /// Narrows the default turn to 0.2 radians either way, for clips whose view is normalised.
    pub fn keeping_view(self) -> Self {
        if self.rotate == Self::new().rotate {
            self.rotate(Param::uniform(-0.2, 0.2))
        } else {
            self
        }
    }

    /// The probability of mirroring (default 0.5).
    pub fn mirror(mut self, probability: f64) -> Self {
        self.mirror = probability;
        self
    }

    /// The deviation of the noise on clips that have rotations (default 1°), or `None`.
    pub fn noise(mut self, sigma: impl Into<Option<Param>>) -> Self {
        self.noise = sigma.into();
        self
    }

    /// Whether that noise is [smooth in time](SmoothNoise) (default) or independent in each frame.
    pub fn smooth_noise(mut self, smooth: bool) -> Self {
        self.smooth = smooth;
        self
    }

    /// The deviation of jitter, for clips that have only positions (default none).
    pub fn jitter(mut self, sigma: impl Into<Option<Param>>) -> Self {
        self.jitter = sigma.into();
        self
    }

    /// The speed factor (default 0.8 to 1.2), or `None`.
    pub fn speed(mut self, factor: impl Into<Option<Param>>) -> Self {
        self.speed = factor.into();
        self
    }

    /// The axes and pairs, for clips that have no skeleton.
    pub fn anatomy(mut self, anatomy: Anatomy) -> Self {
        self.anatomy = anatomy;
        self
    }

    /// Whether it adds noise to rotations.
    pub fn turns_joints(&self) -> bool {
        self.noise.is_some()
    }

    /// The streams that a clip may carry: with jitter, no rotations.
    pub fn streams(&self) -> StreamSet {
        let allowed = |stream: &Stream| {
            self.jitter.is_none() || *stream == Stream::RootPos || stream.is_position()
        };
        Stream::ALL.iter().copied().filter(allowed).collect()
    }

    /// The pipeline for clips that carry the streams of `example`. With no left/right pairs it
    /// leaves mirroring out, and warns.
    ///
    /// # Errors
    ///
    /// Those of [`Pipeline::check`] on `example`.
    pub fn build(&self, example: &impl Augmentable) -> Result<Built, Error> {
        let (arrays, context) = (example.as_ref(), Context::new(example, &self.anatomy));
        let (mut pipeline, mut warnings) =
            (Pipeline::new().anatomy(self.anatomy.clone()), Vec::new());
        if context.coordinates() != Coordinates::Space && self.rotate == Self::new().rotate {
            pipeline = pipeline.then(Scale::new(0.9..1.1));
        } else if let Some(angle) = self.rotate.clone() {
            pipeline = pipeline.then(Rotate::new(angle));
        }
        if self.mirror != 0.0 {
            match Space::ALL
                .iter()
                .all(|&space| arrays.count(space).is_none() || context.has_pairs(space))
            {
                true => pipeline = pipeline.sometimes(self.mirror, Mirror::new()),
                false => warnings.push(Warning::MirrorLeftOut),
            }
        }
        if let Some(sigma) = self.noise.clone().filter(|_| arrays.joint_rot().is_some()) {
            // With no frame rate, there is no time for it to be smooth in.
            pipeline = if self.smooth && context.fps().is_ok() {
                pipeline.then(SmoothNoise::new(sigma))
            } else {
                pipeline.then(RotationNoise::new(sigma))
            };
        }
        if let Some(sigma) = self.jitter.clone() {
            pipeline = pipeline.then(Jitter::new(
                if arrays.node_pos().is_some() { Space::Node } else { Space::Joint },
                sigma,
            ));
        }
        if let Some(factor) = self.speed.clone() {
            pipeline = pipeline.then(Speed::new(factor));
        }
        pipeline.check(example)?;
        warnings.extend(pipeline.warnings(example)?);
        Ok(Built { pipeline, warnings })
    }
}
