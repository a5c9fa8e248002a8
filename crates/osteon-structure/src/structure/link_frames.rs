//! The rules for frames and virtual points, and their names as indices.

use super::builder::{Names, StructureBuilder};
use super::frames::{FrameAxis, VirtualPoint};
use crate::Error;
use crate::nalgebra::Vector3;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Direction {
    Between([usize; 2]),
    Fixed(Vector3<f64>),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct FrameLinks {
    pub(crate) origin: Option<usize>,
    /// The index of each of the two axes that are given, and where it points.
    pub(crate) axes: [(usize, Direction); 2],
}

impl FrameLinks {
    pub(crate) fn points(&self) -> impl Iterator<Item = usize> {
        let ends = self.axes.iter().flat_map(|(_, direction)| match direction {
            Direction::Between(ends) => &ends[..],
            Direction::Fixed(_) => &[],
        });
        ends.chain(&self.origin).copied()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Placement {
    InFrame(usize, Vector3<f64>),
    /// The marker, the centre above and the wand; then the depth.
    Chord([usize; 3], f64),
}

impl Placement {
    pub(crate) fn points(&self, frames: &[FrameLinks]) -> Vec<usize> {
        match self {
            Self::InFrame(frame, _) => frames[*frame].points().collect(),
            Self::Chord(points, _) => points.to_vec(),
        }
    }
}

impl StructureBuilder {
    pub(super) fn link_frames(&self, points: &Names<'_>) -> Result<Vec<FrameLinks>, Error> {
        let mut linked = Vec::new();
        for frame in &self.frames {
            let invalid = |problem| Err(Error::invalid("frame", &frame.name, problem));
            let link = |axis: &FrameAxis| match axis {
                FrameAxis::Between { from, to, .. } if from == to => {
                    invalid("has an axis from a point to itself")
                }
                FrameAxis::Between { from, to, .. } => {
                    Ok(Direction::Between([points.index(from)?, points.index(to)?]))
                }
                FrameAxis::Fixed { along, .. } if Vector3::from(*along).norm().is_normal() => {
                    Ok(Direction::Fixed((*along).into()))
                }
                FrameAxis::Fixed { .. } => invalid("has an axis with no direction"),
            };
            let [first, second] = [&frame.first, &frame.second].map(|it| it.axis().index());
            if first == second {
                invalid("gives one axis twice")?;
            }
            linked.push(FrameLinks {
                origin: frame.origin.as_deref().map(|name| points.index(name)).transpose()?,
                axes: [(first, link(&frame.first)?), (second, link(&frame.second)?)],
            });
        }
        Ok(linked)
    }

    pub(super) fn link_virtual_points(
        &self,
        points: &Names<'_>,
        names: &Names<'_>,
        frames: &[FrameLinks],
    ) -> Result<Vec<(usize, Placement)>, Error> {
        let own = self.virtual_points.iter().map(VirtualPoint::name);
        let computed = own.chain(self.midpoints.iter().map(|midpoint| midpoint.name()));
        Names::new("virtual point", computed)?;
        let mut is_waiting = vec![false; points.len()];
        for point in &self.virtual_points {
            is_waiting[points.index(point.name())?] = true;
        }
        for midpoint in &self.midpoints {
            if midpoint.of.iter().any(|name| points.index(name).is_ok_and(|it| is_waiting[it])) {
                return Err(Error::invalid("midpoint", &midpoint.name, "is of a virtual point"));
            }
        }
        let mut linked = Vec::new();
        for point in &self.virtual_points {
            let invalid = |problem| Err(Error::invalid("virtual point", point.name(), problem));
            let placement = match point {
                VirtualPoint::InFrame { frame, at, .. } if at.iter().all(|it| it.is_finite()) => {
                    Placement::InFrame(names.index(frame)?, (*at).into())
                }
                VirtualPoint::Chord { marker, above, wand, depth, .. }
                    if (0.0..f64::INFINITY).contains(depth) =>
                {
                    let [marker, above, wand] = [marker, above, wand].map(|it| points.index(it));
                    Placement::Chord([marker?, above?, wand?], *depth)
                }
                _ => return invalid("has a length that is negative or not finite"),
            };
            if placement.points(frames).iter().any(|&source| is_waiting[source]) {
                return invalid("needs itself or a later virtual point; list that one first");
            }
            let index = points.index(point.name())?;
            is_waiting[index] = false;
            linked.push((index, placement));
        }
        Ok(linked)
    }
}
