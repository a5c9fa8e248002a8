//! Runs pipelines in buffers that it keeps.

use osteon_motion::KeyedRng;

use crate::work::Buffers;
use crate::{Augmentable, Context, Draft, Draw, Error, Pipeline, Provenance, Step, Trace, steps};

/// Working buffers to keep from clip to clip, one set a thread. Only the result is allocated anew.
#[derive(Clone, Debug, Default)]
pub struct Runner {
    buffers: Buffers,
}

impl Runner {
    /// Empty buffers, which grow to the largest clip.
    pub fn new() -> Self {
        Self::default()
    }

    /// [`Pipeline::apply`] in these buffers.
    ///
    /// # Errors
    ///
    /// Those of [`Pipeline::apply`].
    pub fn apply<C: Augmentable>(
        &mut self,
        pipeline: &Pipeline,
        clip: &C,
        rng: &mut KeyedRng,
    ) -> Result<C, Error> {
        pipeline.check(clip)?;
        Ok(self.run(pipeline, clip, &pipeline.draw(rng), false)?.0)
    }

    /// [`Pipeline::replay`] in these buffers.
    ///
    /// # Errors
    ///
    /// Those of [`Pipeline::replay`].
    pub fn replay<C: Augmentable>(
        &mut self,
        pipeline: &Pipeline,
        clip: &C,
        trace: &Trace,
    ) -> Result<C, Error> {
        Self::check(pipeline, clip, trace)?;
        Ok(self.run(pipeline, clip, trace, false)?.0)
    }

    /// [`Self::replay`] for a result that is only going to be packed. The streams that changed
    /// stay in these buffers, with rotations as quaternions, so nothing is converted or
    /// copied. Drop it before the next run, or that needs new buffers.
    ///
    /// # Errors
    ///
    /// Those of [`Pipeline::replay`].
    pub fn replay_in_place<C: Augmentable>(
        &mut self,
        pipeline: &Pipeline,
        clip: &C,
        trace: &Trace,
    ) -> Result<(C, Provenance), Error> {
        Self::check(pipeline, clip, trace)?;
        self.run(pipeline, clip, trace, true)
    }

    fn check(pipeline: &Pipeline, clip: &impl Augmentable, trace: &Trace) -> Result<(), Error> {
        pipeline.check(clip)?;
        let fits = |((_, step), draw): &((f64, &dyn Step), &Draw)| {
            draw.step == step.name()
                && (!draw.applied || draw.values.len() == step.parameters().len())
        };
        let index = pipeline.steps().zip(trace.draws()).take_while(fits).count();
        if index < pipeline.steps().len().max(trace.draws().len()) {
            return Err(Error::TraceMismatch { index });
        }
        Ok(())
    }

    fn run<C: Augmentable>(
        &mut self,
        pipeline: &Pipeline,
        clip: &C,
        trace: &Trace,
        in_place: bool,
    ) -> Result<(C, Provenance), Error> {
        if !trace.draws().iter().any(|draw| draw.applied) {
            return Ok((clip.clone(), Provenance::default()));
        }
        let mut context = Context::new(clip, &pipeline.anatomy);
        if let Some(take) =
            clip.take().filter(|take| pipeline.mirrors() && !take.skeleton().has_fitted_mirror())
        {
            context.skeleton = Some(take.clone().with_fitted_mirror()?.skeleton().clone());
        }
        let mut draft = Draft::load(context, &mut self.buffers)?;
        for ((_, step), draw) in
            pipeline.steps().zip(trace.draws()).filter(|(_, draw)| draw.applied)
        {
            draft.context.step = step.name();
            if !steps::works_in_f32(step) {
                draft.widen();
            }
            step.apply(&mut draft, &draw.values, &mut KeyedRng::from_seed(draw.seed))?;
        }
        let (arrays, context, provenance) = draft.finish(in_place)?;
        Ok((clip.rebuilt(arrays, context.skeleton, &provenance)?, provenance))
    }
}

impl Pipeline {
    /// [Checks](Self::check), [draws](Self::draw) and [replays](Self::replay). For many clips, a
    /// [`Runner`] saves allocating the working buffers each time.
    ///
    /// # Errors
    ///
    /// Those of [`Self::check`], or for numbers that are no rotation or a result that is too large.
    pub fn apply<C: Augmentable>(&self, clip: &C, rng: &mut KeyedRng) -> Result<C, Error> {
        Runner::new().apply(self, clip, rng)
    }

    /// Runs the steps as `trace` drew them.
    ///
    /// # Invariants
    ///
    /// - `a_trace_replays_exactly`: also after it was stored, and with noise steps.
    ///
    /// # Errors
    ///
    /// [`Error::TraceMismatch`] for another pipeline's trace, or those of [`Self::apply`].
    pub fn replay<C: Augmentable>(&self, clip: &C, trace: &Trace) -> Result<C, Error> {
        Runner::new().replay(self, clip, trace)
    }
}
