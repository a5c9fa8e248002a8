//! From a clip to an animation.

use osteon_anim::{Clip, Curve, Interpolation};
use osteon_rotation::to_wxyz;
use osteon_skeleton::Skeleton;
use serde_json::json;

use super::binary::Binary;
use super::json::{Object, Raw, raw};
use super::trim;
use crate::extras::{self, ClipExtras};
use crate::{Error, Warning};

/// A curve as glTF stores it.
struct Channel {
    node: usize,
    path: &'static str,
    /// The numbers in a value.
    width: usize,
    interpolation: Interpolation,
    times: Vec<f32>,
    /// For a spline, each key's in-tangent, value and out-tangent.
    output: Vec<f32>,
    /// Whether it had keys before time 0.
    trimmed: bool,
}

impl Channel {
    fn new<const N: usize>(
        node: usize,
        path: &'static str,
        curve: &Curve<N>,
        factor: f64,
    ) -> Result<Self, Error> {
        let trimmed = curve.times()[0] < 0.0;
        let curve = &if trimmed { trim::from_zero(curve)? } else { curve.clone() };
        // A spline needs two keys.
        let tangents =
            curve.in_tangents().zip(curve.out_tangents()).filter(|(all, _)| all.len() > 1);
        let interpolation =
            if curve.times().len() > 1 { curve.interpolation() } else { Interpolation::Linear };
        let mut output = Vec::new();
        for (key, &value) in curve.values().iter().enumerate() {
            let parts = tangents.map_or([None, Some(value), None], |(arriving, leaving)| {
                [arriving[key], value, leaving[key]].map(Some)
            });
            for mut part in parts.into_iter().flatten() {
                // glTF puts w last.
                part.rotate_left(N - 3);
                output.extend(part.map(|number| (number * factor) as f32));
            }
        }
        let mut times: Vec<_> = curve.times().iter().map(|&time| time as f32).collect();
        // Keys that `f32` cannot tell apart must still be in order.
        for key in 1..times.len() {
            times[key] = times[key].max(times[key - 1].next_up());
        }
        Ok(Self { node, path, width: N, interpolation, times, output, trimmed })
    }

    fn end(&self) -> f32 {
        self.times[self.times.len() - 1]
    }

    /// Adds a key that holds the last value until `time`.
    fn hold_until(&mut self, time: f32) {
        let (end, width) = (self.output.len(), self.width);
        if self.interpolation == Interpolation::CubicSpline {
            self.output[end - width..].fill(0.0);
            self.output.extend_from_within(end - width..end);
            self.output.extend_from_within(end - 2 * width..end);
        } else {
            self.output.extend_from_within(end - width..end);
        }
        self.times.push(time);
    }

    fn sampler(&self, binary: &mut Binary) -> Raw {
        let interpolation = match self.interpolation {
            Interpolation::Step => "STEP",
            Interpolation::CubicSpline => "CUBICSPLINE",
            _ => "LINEAR",
        };
        let input = binary.push_times(&self.times);
        let output = binary.push(&format!("VEC{}", self.width), self.width, &self.output);
        raw(json!({ "input": input, "output": output, "interpolation": interpolation }))
    }
}

/// `file_node` gives each node's index in the file, and `scale` multiplies the translations.
pub(crate) fn encode(
    skeleton: &Skeleton,
    file_node: impl Fn(usize) -> usize,
    clip: &Clip,
    scale: f64,
    binary: &mut Binary,
    warnings: &mut Vec<Warning>,
) -> Result<Object<'static>, Error> {
    let (mut channels, mut names) = (Vec::new(), Vec::new());
    for (track, node) in clip.tracks().iter().zip(clip.nodes(skeleton)?) {
        let Some(node) = node.map(|node| node.index()) else {
            names.push(track.name().to_owned());
            continue;
        };
        channels.extend(
            track
                .translation()
                .map(|curve| Channel::new(node, "translation", curve, scale))
                .transpose()?,
        );
        channels.extend(
            track.rotation().map(|curve| Channel::new(node, "rotation", curve, 1.0)).transpose()?,
        );
        channels.extend(
            track.scale().map(|curve| Channel::new(node, "scale", curve, 1.0)).transpose()?,
        );
    }
    if !names.is_empty() {
        warnings.push(Warning::TracksIgnored { clip: clip.name().to_owned(), names });
    }
    // An animation needs a channel, and ends at its last key.
    if channels.is_empty() {
        let rest = Curve::constant(to_wxyz(&skeleton.nodes()[0].rest().rotation))?;
        channels.push(Channel::new(0, "rotation", &rest, 1.0)?);
    }
    let (end, duration) =
        (channels.iter().map(Channel::end).fold(0.0, f32::max), clip.duration() as f32);
    if end < duration {
        channels[0].hold_until(duration);
    }
    if !end.max(duration).is_finite() {
        let what = format!("clip `{}`", clip.name());
        return Err(Error::Unwritable { what, problem: "its length is beyond the range of f32" });
    }
    if !channels.iter().flat_map(|channel| &channel.output).all(|number| number.is_finite()) {
        let what = format!("clip `{}`", clip.name());
        return Err(Error::Unwritable { what, problem: "it has a number beyond the range of f32" });
    }
    if channels.iter().any(|channel| channel.trimmed) {
        warnings.push(Warning::EarlyKeysCut { clip: clip.name().to_owned() });
    }

    let target = |(sampler, channel): (usize, &Channel)| {
        let target = json!({ "node": file_node(channel.node), "path": channel.path });
        raw(json!({ "sampler": sampler, "target": target }))
    };
    let events =
        clip.events().iter().map(|event| (event.name().to_owned(), event.time())).collect();
    let noted = ClipExtras {
        last_key: end.max(duration),
        duration: clip.duration(),
        fps: clip.fps(),
        events,
    };
    Ok(Object::from([
        ("name", raw(clip.name())),
        ("channels", raw(channels.iter().enumerate().map(target).collect::<Vec<_>>())),
        (
            "samplers",
            raw(channels.iter().map(|channel| channel.sampler(binary)).collect::<Vec<_>>()),
        ),
        ("extras", raw(extras::write(noted))),
    ]))
}
