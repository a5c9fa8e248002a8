//! New clips, as animations of a character's file.

use std::collections::HashSet;

use gltf::json::accessor::Type;
use gltf::json::animation::{Interpolation, Sampler};
use gltf::json::validation::Checked;
use osteon_anim::{self as anim, Clip, Curve, Track};
use osteon_rotation::to_wxyz;
use osteon_skeleton::NodeId;
use serde_json::{Value, json};

use super::excerpt::Keys;
use super::storage::take_list;
use crate::above::Above;
use crate::error::{entry, invalid};
use crate::read::accessors::Accessors;
use crate::read::schema::Root;
use crate::write::animation;
use crate::write::binary::Binary;
use crate::{Asset, Error, Warning};

pub(super) struct Animations<'a> {
    pub asset: &'a Asset,
    pub root: &'a Root,
    pub accessors: Accessors<'a>,
    pub binary: Binary,
}

impl Animations<'_> {
    /// `old` is the index and the JSON of the animation that it replaces, and `excerpt` the time in
    /// that at which it starts, if it is only a part.
    pub fn encode(
        &mut self,
        clip: &Clip,
        excerpt: Option<f64>,
        old: Option<(usize, Value)>,
        warnings: &mut Vec<Warning>,
    ) -> Result<Value, Error> {
        let Asset { skeleton, file_nodes, .. } = self.asset;
        let (unfolded, file_node) = (unfolded(self.asset, clip)?, |node: usize| file_nodes[node]);
        let new =
            animation::encode(skeleton, file_node, &unfolded, 1.0, &mut self.binary, warnings);
        let mut new = json!(new?);
        let Some((index, mut old)) = old.filter(|(_, old)| old.is_object()) else { return Ok(new) };

        let (mut channels, mut samplers) =
            (take_list(&mut new, "channels"), take_list(&mut new, "samplers"));
        let (source, duration) = (&self.root.animations[index], self.asset.clips[index].duration());
        let frame = clip.fps().map_or(0.0, f64::recip);
        let is_alike = (clip.duration() - duration).abs() <= frame || duration == 0.0;
        let stretch = if is_alike { 1.0 } else { clip.duration() / duration };
        let mut start = 0.0f64;
        for channel in &source.channels {
            let times = self.accessors.read::<1>(source.samplers[channel.sampler].input.value())?;
            start = times.first().map_or(start, |[first]| start.min(*first));
        }

        let ours: HashSet<_> = file_nodes.iter().collect();
        let mut end = new["extras"]["osteon"]["last_key"].as_f64().unwrap_or(0.0) as f32;
        for (channel, mut kept) in source.channels.iter().zip(take_list(&mut old, "channels")) {
            let mut sampler = old["samplers"][channel.sampler].clone();
            let is_ours = channel.target.transform().is_some_and(|(node, _)| ours.contains(&node));
            if is_ours || !kept.is_object() || !sampler.is_object() {
                continue;
            }
            let own = &source.samplers[channel.sampler];
            let is_rotation = kept["target"]["path"] == "rotation";
            end = end.max(match excerpt.map(|from| start + from) {
                Some(from) => {
                    self.cut(own, &mut sampler, [from, from + clip.duration()], is_rotation)?
                }
                None => self.retime(own, &mut sampler, start, stretch)?,
            });
            kept["sampler"] = samplers.len().into();
            channels.push(kept);
            samplers.push(sampler);
        }
        new["extras"]["osteon"]["last_key"] = end.into();
        if old["extras"].is_object() || old["extras"].is_null() {
            old["extras"]["osteon"] = new["extras"]["osteon"].take();
        }
        (old["name"], old["channels"], old["samplers"]) =
            (clip.name().into(), channels.into(), samplers.into());
        Ok(old)
    }

    /// Moves a sampler's keys to the new clip's times, and gives the last of them.
    fn retime(
        &mut self,
        sampler: &Sampler,
        json: &mut Value,
        start: f64,
        stretch: f64,
    ) -> Result<f32, Error> {
        let times = self.accessors.read::<1>(sampler.input.value())?;
        let mut times: Vec<_> = times.iter().map(|[at]| ((at - start) * stretch) as f32).collect();
        if (start, stretch) != (0.0, 1.0) {
            (1..times.len()).for_each(|key| times[key] = times[key].max(times[key - 1].next_up()));
            json["input"] = self.binary.push_times(&times).into();
        }
        // A spline's tangents are changes in a second.
        if stretch.is_normal()
            && stretch != 1.0
            && sampler.interpolation == Checked::Valid(Interpolation::CubicSpline)
        {
            let (kind, width, values) = self.output(sampler)?;
            let part = (values.len() / (3 * times.len()).max(1)).max(1);
            let slowed = |(at, value): (usize, &f64)| match at / part % 3 {
                1 => *value as f32,
                _ => (value / stretch) as f32,
            };
            let values: Vec<_> = values.iter().enumerate().map(slowed).collect();
            json["output"] = self.binary.push(kind, width, &values).into();
        }
        Ok(times.last().copied().unwrap_or(0.0))
    }

    /// Keeps a sampler's keys within a span, from time 0, and gives the last of them.
    fn cut(
        &mut self,
        sampler: &Sampler,
        json: &mut Value,
        span: [f64; 2],
        is_rotation: bool,
    ) -> Result<f32, Error> {
        let times = self.flat::<1>(sampler.input.value())?;
        let (kind, width, values) = self.output(sampler)?;
        let keys = Keys::new(&times, &values, sampler.interpolation, is_rotation)
            .ok_or_else(|| invalid("a sampler", "its values do not match its times"))?;
        let (times, values) = keys.between(span);
        json["input"] = self.binary.push_times(&times).into();
        json["output"] = self.binary.push(kind, width, &values).into();
        Ok(times[times.len() - 1])
    }

    /// The type of a sampler's values, the numbers in each, and all of them.
    fn output(&mut self, sampler: &Sampler) -> Result<(&'static str, usize, Vec<f64>), Error> {
        let output = sampler.output.value();
        Ok(match entry(&self.root.accessors, "accessor", output)?.type_ {
            Checked::Valid(Type::Vec2) => ("VEC2", 2, self.flat::<2>(output)?),
            Checked::Valid(Type::Vec3) => ("VEC3", 3, self.flat::<3>(output)?),
            Checked::Valid(Type::Vec4) => ("VEC4", 4, self.flat::<4>(output)?),
            _ => ("SCALAR", 1, self.flat::<1>(output)?),
        })
    }

    fn flat<const N: usize>(&mut self, accessor: usize) -> Result<Vec<f64>, Error> {
        Ok(self.accessors.read::<N>(accessor)?.into_flattened())
    }
}

/// The clip without what reading folded into the topmost joints, and with at least one track.
fn unfolded(asset: &Asset, clip: &Clip) -> Result<Clip, Error> {
    let (rig, nodes) = (&asset.skeleton, clip.nodes(&asset.skeleton)?);
    let mut tracks: Vec<_> = clip.tracks().iter().cloned().zip(nodes).collect();
    if tracks.iter().all(|(_, node)| node.is_none()) {
        let rest = Curve::constant(to_wxyz(&rig.nodes()[0].rest().rotation))?;
        let first = NodeId::new(0);
        tracks.push((Track::for_node(rig, first)?.with_rotation(rest), Some(first)));
    }
    let unfold = |(track, node): (Track, Option<NodeId>)| {
        let Some(above) = node.and_then(|node| asset.above[node.index()]) else { return Ok(track) };
        let back = above.inverse().ok_or_else(|| {
            invalid(format!("node `{}`", track.name()), "a node above it has a scale of zero")
        })?;
        let translation = mapped(track.translation(), &back, Above::point, Above::vector)?;
        let rotation = mapped(track.rotation(), &back, Above::rotation, Above::rotation)?;
        let scale = mapped(track.scale(), &back, Above::scale, Above::scale)?;
        Ok(track.with_translation(translation).with_rotation(rotation).with_scale(scale))
    };
    let tracks = tracks.into_iter().map(unfold).collect::<Result<Vec<_>, Error>>()?;
    Ok(Clip::new(clip.name(), clip.duration(), tracks)?
        .with_fps(clip.fps())?
        .with_events(clip.events().iter().cloned())?)
}

type Change<const N: usize> = fn(&Above, [f64; N]) -> [f64; N];

fn mapped<const N: usize>(
    curve: Option<&Curve<N>>,
    by: &Above,
    value: Change<N>,
    tangent: Change<N>,
) -> Result<Option<Curve<N>>, anim::Error> {
    let Some(curve) = curve else { return Ok(None) };
    let all = |list: &[[f64; N]], change: Change<N>| -> Vec<_> {
        list.iter().map(|&each| change(by, each)).collect()
    };
    let (times, values) = (curve.times().to_vec(), all(curve.values(), value));
    match curve.in_tangents().zip(curve.out_tangents()) {
        Some((arriving, leaving)) => {
            Curve::cubic_spline(times, values, all(arriving, tangent), all(leaving, tangent))
        }
        None if curve.interpolation() == anim::Interpolation::Step => Curve::step(times, values),
        None => Curve::linear(times, values),
    }
    .map(Some)
}
