//! From animations to clips.

use std::collections::BTreeMap;
use std::sync::Arc;

use gltf::json::animation::{Interpolation, Property, Sampler};
use gltf::json::validation::Checked;
use osteon_anim::{Clip, Curve, Track};

use super::accessors::Accessors;
use super::names;
use super::rig::Rig;
use super::schema::{Animation, Root};
use super::timing::Timing;
use crate::above::Above;
use crate::error::invalid;
use crate::{Error, Warning};

pub(super) fn read(
    root: &Root,
    rig: &Rig,
    accessors: &mut Accessors,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<Clip>, Error> {
    let mut names = names::filled("animation", root.animations.iter().map(|it| it.name.as_deref()));
    let renamed = names::make_distinct(&mut names);
    let (mut clips, mut partial, mut jumping) = (Vec::new(), Vec::new(), Vec::new());
    for (animation, name) in root.animations.iter().zip(names) {
        let located = |error| match error {
            Error::Invalid { place, problem } => {
                invalid(format!("clip `{name}`, {place}"), problem)
            }
            other => other,
        };
        let timing = Timing::read(animation, accessors).map_err(located)?;
        let tracks = tracks(animation, &timing, rig, accessors).map_err(located)?;
        if animation.channels.iter().any(|channel| channel.target.transform().is_none()) {
            partial.push(name.clone());
        }
        jumping.extend(timing.repeats.then(|| name.clone()));
        clips.push(
            Clip::new(name, timing.duration, tracks)?
                .with_fps(timing.fps)?
                .with_events(timing.events)?,
        );
    }
    warnings.extend((!renamed.is_empty()).then_some(Warning::ClipsRenamed { names: renamed }));
    warnings.extend((!partial.is_empty()).then_some(Warning::ChannelsIgnored { clips: partial }));
    warnings.extend((!jumping.is_empty()).then_some(Warning::RepeatedTimes { clips: jumping }));
    Ok(clips)
}

fn tracks(
    animation: &Animation,
    timing: &Timing,
    rig: &Rig,
    accessors: &mut Accessors,
) -> Result<Vec<Track>, Error> {
    let mut tracks = BTreeMap::new();
    for (index, channel) in animation.channels.iter().enumerate() {
        let Some((target, property)) = channel.target.transform() else { continue };
        let Some((node, above)) = rig.placed(target) else { continue };
        let sampler = &animation.samplers[channel.sampler];

        let keys =
            Keys { index, sampler, times: timing.times[&sampler.input.value()].clone(), above };
        let track: Track =
            tracks.remove(&node).map_or_else(|| Track::for_node(&rig.skeleton, node), Ok)?;
        let track = match property {
            Property::Translation if track.translation().is_none() => track.with_translation(
                keys.curve(accessors.read(sampler.output.value())?, Above::point, Above::vector)?,
            ),
            Property::Rotation if track.rotation().is_none() => {
                let xyzw = accessors.read(sampler.output.value())?;
                let wxyz = xyzw.into_iter().map(|[x, y, z, w]| [w, x, y, z]).collect();
                track.with_rotation(keys.curve(wxyz, Above::rotation, Above::rotation)?)
            }
            Property::Scale if track.scale().is_none() => track.with_scale(keys.curve(
                accessors.read(sampler.output.value())?,
                Above::scale,
                Above::scale,
            )?),
            _ => return Err(keys.faulty("an earlier channel has the same node and path")),
        };
        tracks.insert(node, track);
    }
    Ok(tracks.into_values().collect())
}

/// One channel, but for its values.
struct Keys<'a> {
    index: usize,
    sampler: &'a Sampler,
    times: Arc<[f64]>,
    above: Option<Above>,
}

type Fold<const N: usize> = fn(&Above, [f64; N]) -> [f64; N];

impl Keys<'_> {
    fn faulty(&self, problem: impl std::fmt::Display) -> Error {
        invalid(format!("channel {}", self.index), problem)
    }

    fn curve<const N: usize>(
        &self,
        output: Vec<[f64; N]>,
        fold_value: Fold<N>,
        fold_tangent: Fold<N>,
    ) -> Result<Curve<N>, Error> {
        let Checked::Valid(interpolation) = self.sampler.interpolation else {
            return Err(self.faulty("its interpolation is not STEP, LINEAR or CUBICSPLINE"));
        };
        let per_key = if interpolation == Interpolation::CubicSpline { 3 } else { 1 };
        let (times, found) = (self.times.clone(), output.len());
        if found != times.len() * per_key {
            let problem =
                format!("it has {found} values for {} times, not {per_key} each", times.len());
            return Err(self.faulty(problem));
        }
        let column = |first: usize, fold: Fold<N>| -> Vec<_> {
            let values = output.iter().skip(first).step_by(per_key);
            values.map(|&value| self.above.map_or(value, |above| fold(&above, value))).collect()
        };
        match interpolation {
            Interpolation::Step => Curve::step(times, column(0, fold_value)),
            Interpolation::Linear => Curve::linear(times, column(0, fold_value)),
            Interpolation::CubicSpline => Curve::cubic_spline(
                times,
                column(1, fold_value),
                column(0, fold_tangent),
                column(2, fold_tangent),
            ),
        }
        .map_err(|error| self.faulty(error))
    }
}
