//! A list of steps.

use std::any::Any;
use std::sync::Arc;

use osteon_motion::{KeyedRng, StreamSet};

use crate::{Anatomy, Augmentable, Context, Draw, Error, Mirror, Param, Step, Trace, Warning};

/// Beyond this share of body size, mirroring is worth a warning.
const ROUGH_MIRROR: f64 = 0.03;

#[derive(Clone, Debug)]
pub(crate) struct Stage {
    pub(crate) probability: f64,
    pub(crate) step: Arc<dyn Step>,
}

impl Stage {
    pub(crate) fn step_as<S: Step>(&self) -> Option<&S> {
        (&*self.step as &dyn Any).downcast_ref()
    }
}

/// Steps that run in order, each with a probability.
///
/// A run converts the rotations to quaternions once, and back once. A rig's clip in `f32` is worked
/// on in `f32`, which is several times as fast. Any other is worked on in `f64`.
///
/// ```
/// # use osteon_augment::motion::{MotionArrays, Take};
/// # use osteon_augment::{rotation::EulerOrder, skeleton::Skeleton};
/// # let arrays = MotionArrays::builder()
/// #     .root_pos(vec![[0.0, 1.0, 0.0], [2.0, 1.0, 0.0]])
/// #     .joint_rot(vec![[[0.0; 3]; 2]; 2], EulerOrder::Zxy)
/// #     .build()?;
/// # let take = Take::new(Skeleton::chain(&[[0.0; 3], [0.0, 0.5, 0.0]])?, arrays, 30.0)?;
/// use osteon_augment::motion::KeyedRng;
/// use osteon_augment::{Param, Pipeline, Rotate, RotationNoise, Speed};
///
/// let pipeline = Pipeline::new()
///     .then(Rotate::new(-3.0..3.0))
///     .sometimes(0.5, RotationNoise::new(1f64.to_radians()))
///     .then(Speed::new(Param::log_uniform(0.5, 2.0)));
/// let augmented = pipeline.apply(&take, &mut KeyedRng::from_seed(7))?;
///
/// // The same key gives the draws behind it.
/// let trace = pipeline.draw(&mut KeyedRng::from_seed(7));
/// assert_eq!(pipeline.replay(&take, &trace)?, augmented);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Invariants
///
/// - `pipelines_keep_the_form_of_a_clip`: the streams, float types, rotation format and centering
///   are those of the input, which does not change.
/// - `augmented_poses_ignore_the_representation`: the same draws give the same world positions
///   in every representation, within 1e-9 at unit scale.
/// - `output_depends_only_on_the_key`: the same clip, pipeline, seed, epoch and sample give the
///   same bits, whatever ran before and whether or not the pipeline was stored in between.
/// - `a_pipeline_equals_its_steps_run_singly`: on the same draws, within 1e-9 at unit scale.
/// - `f32_runs_stay_near_f64_runs`: on the same draws, a clip in `f32` gets rotations within 3e-6
///   rad of those that it gets in `f64`, and positions within 1e-5 of their largest coordinate.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Pipeline {
    pub(crate) stages: Vec<Stage>,
    pub(crate) anatomy: Anatomy,
}

impl Pipeline {
    /// No steps.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a step that always runs.
    pub fn then(self, step: impl Step) -> Self {
        self.sometimes(1.0, step)
    }

    /// Adds a step that runs with this probability.
    pub fn sometimes(mut self, probability: f64, step: impl Step) -> Self {
        self.stages.push(Stage { probability, step: Arc::new(step) });
        self
    }

    /// Adds the steps of `next`, as for your own after the [standard](crate::Standard) ones. Its
    /// [anatomy](Self::anatomy) is used if this pipeline has none.
    pub fn followed_by(mut self, next: Self) -> Self {
        self.stages.extend(next.stages);
        if self.anatomy == Anatomy::new() {
            self.anatomy = next.anatomy;
        }
        self
    }

    /// Sets the axes, pairs and rate for clips that have no skeleton.
    pub fn anatomy(mut self, anatomy: Anatomy) -> Self {
        self.anatomy = anatomy;
        self
    }

    /// Each step, with its probability.
    pub fn steps(&self) -> impl ExactSizeIterator<Item = (f64, &dyn Step)> {
        self.stages.iter().map(|stage| (stage.probability, &*stage.step))
    }

    /// The streams that every step handles.
    pub fn streams(&self) -> StreamSet {
        self.steps().fold(StreamSet::ALL, |all, (_, step)| all.intersection(step.streams()))
    }

    pub(crate) fn mirrors(&self) -> bool {
        self.stages.iter().any(|stage| stage.step_as::<Mirror>().is_some())
    }

    /// Checks that every step could run on `clip`, even one of probability zero.
    ///
    /// # Invariants
    ///
    /// - `unhandled_streams_are_refused_before_any_draw`: a clip that carries a stream which some
    ///   step does not declare is refused at any probability, and the generator is left as it was.
    ///
    /// # Errors
    ///
    /// For a bad probability or parameter, an undeclared stream, or a step's unmet need.
    pub fn check(&self, clip: &impl Augmentable) -> Result<(), Error> {
        let mut context = Context::new(clip, &self.anatomy);
        for (probability, step) in self.steps() {
            context.step = step.name();
            Param::fixed(probability).check(step.name(), "probability", 0.0..=1.0)?;
            let unhandled = clip.as_ref().present_streams().difference(step.streams());
            if !unhandled.is_empty() {
                return Err(Error::UnhandledStreams {
                    step: step.name().to_owned(),
                    handled: step.streams(),
                    unhandled,
                });
            }
            step.check(&context)?;
            step.parameters()
                .iter()
                .try_for_each(|parameter| parameter.check(step.name(), "a parameter", ..))?;
        }
        Ok(())
    }

    /// What to know about running on clips like this one.
    ///
    /// # Errors
    ///
    /// For numbers that are no rotation.
    pub fn warnings(&self, clip: &impl Augmentable) -> Result<Vec<Warning>, Error> {
        let mirrored =
            clip.take().filter(|take| self.mirrors() && take.arrays().joint_rot().is_some());
        let residual = mirrored.map(|take| take.mirror_residual()).transpose()?;
        Ok(residual
            .filter(|&residual| residual > ROUGH_MIRROR)
            .map(|residual| Warning::RoughMirror { residual })
            .into_iter()
            .collect())
    }

    /// Draws everything for one run. Each step draws whether it runs, even at probability 1; if it
    /// does, it then draws its parameters in order and a seed for its noise.
    pub fn draw(&self, rng: &mut KeyedRng) -> Trace {
        let draw = |(probability, step): (f64, &dyn Step)| {
            let mut draw = Draw {
                step: step.name().to_owned(),
                applied: rng.uniform() < probability,
                values: Vec::new(),
                seed: 0,
            };
            if draw.applied {
                draw.values =
                    step.parameters().iter().map(|parameter| parameter.draw(rng)).collect();
                draw.seed = rng.next_seed();
            }
            draw
        };
        self.steps().map(draw).collect()
    }

    /// How many frames of the input make one frame of the result, as `trace` drew them.
    pub fn pace(&self, trace: &Trace) -> f64 {
        let applied = self.steps().zip(trace.draws()).filter(|(_, draw)| draw.applied);
        applied.map(|((_, step), draw)| step.pace(&draw.values)).product()
    }
}
