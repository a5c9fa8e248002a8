//! Declaring a structure, and the rules that it must keep.

use std::collections::{HashMap, HashSet};

use osteon_skeleton::Pair;

use super::{
    Frame, Joint, JointAxis, JointLinks, Links, Midpoint, Segment, Structure, VirtualPoint,
};
use crate::Error;

/// The parts of a [`Structure`], not yet checked.
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use]
pub struct StructureBuilder {
    pub(super) points: Vec<String>,
    pub(super) segments: Vec<Segment>,
    pub(super) lines: Vec<Segment>,
    pub(super) frames: Vec<Frame>,
    pub(super) virtual_points: Vec<VirtualPoint>,
    pub(super) joints: Vec<Joint>,
    pub(super) midpoints: Vec<Midpoint>,
    pub(super) pairs: Vec<[String; 2]>,
    pub(super) root: Option<String>,
    pub(super) source: Option<String>,
    pub(super) citation: Option<String>,
    pub(super) license: Option<String>,
}

/// Distinct names of one kind, and their indices.
pub(super) struct Names<'a> {
    what: &'static str,
    in_order: Vec<&'a str>,
    indices: HashMap<&'a str, usize>,
}

impl<'a> Names<'a> {
    pub(super) fn new(
        what: &'static str,
        names: impl Iterator<Item = &'a str>,
    ) -> Result<Self, Error> {
        let (in_order, mut indices) = (names.collect::<Vec<_>>(), HashMap::new());
        for (index, &name) in in_order.iter().enumerate() {
            if name.is_empty() {
                return Err(Error::EmptyName { what });
            } else if indices.insert(name, index).is_some() {
                return Err(Error::Repeated { what, name: name.to_owned() });
            }
        }
        Ok(Self { what, in_order, indices })
    }

    pub(super) fn len(&self) -> usize {
        self.in_order.len()
    }

    pub(super) fn index(&self, name: &str) -> Result<usize, Error> {
        self.indices
            .get(name)
            .copied()
            .ok_or_else(|| Error::unknown(self.what, name, self.in_order.iter().copied()))
    }
}

/// Refuses the first of `parts` that has a problem.
fn refuse<T>(
    what: &'static str,
    parts: &[T],
    name: fn(&T) -> &str,
    problem: impl Fn(&T) -> Option<String>,
) -> Result<(), Error> {
    parts.iter().try_for_each(|part| {
        problem(part).map_or(Ok(()), |problem| Err(Error::invalid(what, name(part), problem)))
    })
}

impl StructureBuilder {
    /// Lists the points (default every segment's start, then every segment's end).
    pub fn points(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.points.extend(names.into_iter().map(Into::into));
        self
    }

    /// Adds a segment.
    pub fn segment(self, segment: Segment) -> Self {
        self.segments([segment])
    }

    /// Adds segments.
    pub fn segments(mut self, segments: impl IntoIterator<Item = Segment>) -> Self {
        self.segments.extend(segments);
        self
    }

    /// Adds a line: a segment that is only measured, such as the one from hip to hip. Joints can use
    /// it, but it is not drawn, checked or made an edge of the body.
    pub fn line(mut self, line: Segment) -> Self {
        self.lines.push(line);
        self
    }

    /// Adds a frame.
    pub fn frame(mut self, frame: Frame) -> Self {
        self.frames.push(frame);
        self
    }

    /// Adds a virtual point, which may use those that were added before it.
    pub fn virtual_point(mut self, point: VirtualPoint) -> Self {
        self.virtual_points.push(point);
        self
    }

    /// Changes each joint that has been added.
    pub fn map_joints(mut self, change: impl FnMut(Joint) -> Joint) -> Self {
        self.joints = self.joints.into_iter().map(change).collect();
        self
    }

    /// Adds a joint.
    pub fn joint(self, joint: Joint) -> Self {
        self.joints([joint])
    }

    /// Adds joints.
    pub fn joints(mut self, joints: impl IntoIterator<Item = Joint>) -> Self {
        self.joints.extend(joints);
        self
    }

    /// Adds a joint wherever the first segment to end at a point meets one that starts there. It is
    /// named after the point or, where several start there, after the later segment.
    pub fn joints_where_segments_meet(mut self) -> Self {
        let (mut arriving, mut leaving) = (HashMap::new(), HashMap::new());
        for segment in &self.segments {
            arriving.entry(&segment.to).or_insert(segment);
            *leaving.entry(&segment.from).or_insert(0) += 1;
        }
        let meetings: Vec<_> =
            self.segments.iter().filter_map(|b| Some((*arriving.get(&b.from)?, b))).collect();
        let names =
            meetings.iter().map(|(_, b)| if leaving[&b.from] == 1 { &b.from } else { &b.name });
        let names = crate::distinct_names(
            &self.joints.iter().map(|joint| &joint.name).chain(names).collect::<Vec<_>>(),
        );
        let names = names.into_iter().skip(self.joints.len());
        self.joints.extend(
            meetings
                .iter()
                .zip(names)
                .map(|((a, b), name)| Joint::new(&a.name, &b.name).named(name)),
        );
        self
    }

    /// Adds a point that is the mean of two or more real ones.
    pub fn midpoint(
        mut self,
        name: impl Into<String>,
        of: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        self.midpoints
            .push(Midpoint { name: name.into(), of: of.into_iter().map(Into::into).collect() });
        self
    }

    /// Declares two points to mirror each other, where their names do not show it.
    pub fn pair(mut self, left: impl Into<String>, right: impl Into<String>) -> Self {
        self.pairs.push([left.into(), right.into()]);
        self
    }

    /// The point that the others hang from.
    pub fn root(mut self, point: impl Into<String>) -> Self {
        self.root = Some(point.into());
        self
    }

    /// Where the structure comes from.
    pub fn source(mut self, text: impl Into<String>) -> Self {
        self.source = Some(text.into());
        self
    }

    /// How to cite it.
    pub fn citation(mut self, text: impl Into<String>) -> Self {
        self.citation = Some(text.into());
        self
    }

    /// Its licence.
    pub fn license(mut self, text: impl Into<String>) -> Self {
        self.license = Some(text.into());
        self
    }

    /// The structure.
    ///
    /// # Invariants
    ///
    /// - `a_structure_builds_exactly_when_no_rule_fails`: the rules are those under Errors.
    /// - `inferred_points_are_the_endpoints_in_order`: with none listed, the points are the
    ///   distinct starts of the segments, then their distinct ends.
    ///
    /// # Errors
    ///
    /// For the first of these rules that fails:
    ///
    /// 1. Names of points, then segments, then joints, are distinct and not empty.
    /// 2. A segment joins two different points, and any expected length is positive and finite.
    /// 3. A joint has two different segments, and an axis that exists and is neither of them.
    /// 4. `min ≤ rest ≤ max`, for those that are given, and they are finite.
    /// 5. The root is a point.
    /// 6. A midpoint is of two or more points that are not midpoints, and no point is in two pairs.
    /// 7. A frame gives two different axes, and a virtual point needs no later one.
    pub fn build(self) -> Result<Structure, Error> {
        let names = self.all_points();
        let points = Names::new("point", names.iter().map(String::as_str))?;
        let segments =
            Names::new("segment", self.segments.iter().chain(&self.lines).map(Segment::name))?;
        Names::new("joint", self.joints.iter().map(Joint::name))?;
        let frame_names = Names::new("frame", self.frames.iter().map(Frame::name))?;
        let frames = self.link_frames(&points)?;
        let links = Links {
            ends: link_segments(&self.segments, &points)?,
            lines: link_segments(&self.lines, &points)?,
            joints: self.link_joints(&segments, &frame_names)?,
            root: self.root.as_deref().map(|root| points.index(root)).transpose()?,
            midpoints: self.link_midpoints(&points)?,
            pairs: self.link_pairs(&points)?,
            virtual_points: self.link_virtual_points(&points, &frame_names, &frames)?,
            frames,
        };
        Ok(Structure { declared: self, points: names, links })
    }

    fn all_points(&self) -> Vec<String> {
        let both = || self.segments.iter().chain(&self.lines);
        let ends = both().map(|it| it.from.clone()).chain(both().map(|it| it.to.clone()));
        let (mut frames, mut placed) = (self.frames.clone(), self.virtual_points.clone());
        let in_frames = frames.iter_mut().flat_map(Frame::points_mut);
        let in_chords = placed.iter_mut().flat_map(VirtualPoint::sources_mut);
        let inferred = ends
            .chain(self.midpoints.iter().flat_map(|midpoint| midpoint.of.clone()))
            .chain(in_frames.chain(in_chords).map(std::mem::take))
            .filter(|_| self.points.is_empty());
        let mut seen: HashSet<_> = self.points.iter().cloned().collect();
        let added = inferred
            .chain(self.midpoints.iter().map(|midpoint| midpoint.name.clone()))
            .chain(self.virtual_points.iter().map(|point| point.name().to_owned()))
            .filter(|name| seen.insert(name.clone()));
        self.points.iter().cloned().chain(added).collect()
    }

    fn link_joints(
        &self,
        segments: &Names<'_>,
        frames: &Names<'_>,
    ) -> Result<Vec<JointLinks>, Error> {
        let sides = self.joints.iter().map(|joint| {
            let names = if joint.order.is_some() { frames } else { segments };
            Ok([names.index(&joint.a)?, names.index(&joint.b)?])
        });
        let sides = sides.collect::<Result<Vec<_>, Error>>()?;
        let rule = |problem: fn(&Joint) -> Option<String>| {
            refuse("joint", &self.joints, Joint::name, problem)
        };
        rule(|joint| {
            (joint.a == joint.b).then(|| format!("has `{}` as both of its segments", joint.a))
        })?;
        rule(|joint| {
            let problem = match (&joint.axis, joint.order, joint.flexion) {
                (_, Some(_), Some(_)) => "has both an order and a kind of flexion",
                (None | Some(JointAxis::Segment(_)), Some(_), _) => {
                    "has an order, so its axis must be x, y or z"
                }
                (Some(JointAxis::Segment(_)), ..) | (_, _, None) => return None,
                _ => "measures flexion, so its axis must be a segment or a line",
            };
            Some(problem.to_owned())
        })?;
        let axis = |joint: &Joint| match &joint.axis {
            Some(JointAxis::Segment(name)) if [&joint.a, &joint.b].contains(&name) => {
                Err(Error::invalid(
                    "joint",
                    &joint.name,
                    format!(
                        "has its own segment `{name}` as its axis, so it would never have an angle"
                    ),
                ))
            }
            Some(JointAxis::Segment(name)) => segments.index(name).map(Some).map_err(|_| {
                Error::unknown(
                    "axis",
                    name,
                    ["x", "y", "z"].into_iter().chain(segments.in_order.iter().copied()),
                )
            }),
            _ => Ok(None),
        };
        let axes = self.joints.iter().map(axis).collect::<Result<Vec<_>, _>>()?;
        rule(|joint| {
            joint
                .min
                .zip(joint.max)
                .filter(|(min, max)| min > max)
                .map(|(min, max)| format!("has min {min} above max {max}"))
        })?;
        rule(|joint| {
            let outside = |rest: &f64| {
                joint.min.is_some_and(|min| *rest < min) || joint.max.is_some_and(|max| *rest > max)
            };
            joint.rest.filter(outside).map(|rest| format!("rests at {rest}, outside its limits"))
        })?;
        rule(|joint| {
            [joint.min, joint.max, joint.rest]
                .into_iter()
                .flatten()
                .any(f64::is_infinite)
                .then(|| "has an infinite angle".to_owned())
        })?;
        Ok(sides.into_iter().zip(axes).collect())
    }

    fn link_midpoints(&self, points: &Names<'_>) -> Result<Vec<(usize, Vec<usize>)>, Error> {
        let midpoints = Names::new("midpoint", self.midpoints.iter().map(Midpoint::name))?;
        refuse("midpoint", &self.midpoints, Midpoint::name, |midpoint| {
            let nested =
                midpoint.of.iter().any(|name| midpoints.indices.contains_key(name.as_str()));
            (nested || midpoint.of.len() < 2)
                .then(|| "must be of two or more points that are not midpoints".to_owned())
        })?;
        let link = |Midpoint { name, of }: &Midpoint| {
            Ok((
                points.index(name)?,
                of.iter().map(|name| points.index(name)).collect::<Result<_, _>>()?,
            ))
        };
        self.midpoints.iter().map(link).collect()
    }

    fn link_pairs(&self, points: &Names<'_>) -> Result<Vec<Pair>, Error> {
        let pairs = self.pairs.iter().map(|[left, right]| {
            Ok(Pair { left: points.index(left)?, right: points.index(right)? })
        });
        let (pairs, mut seen) = (pairs.collect::<Result<_, Error>>()?, HashSet::new());
        match self.pairs.iter().flatten().find(|name| !seen.insert(*name)) {
            Some(name) => Err(Error::invalid("point", name, "is in two pairs")),
            None => Ok(pairs),
        }
    }
}

fn link_segments(segments: &[Segment], points: &Names<'_>) -> Result<Vec<[usize; 2]>, Error> {
    let ends = segments
        .iter()
        .map(|segment| Ok([points.index(&segment.from)?, points.index(&segment.to)?]));
    let ends = ends.collect::<Result<_, Error>>()?;
    let rule = |problem: fn(&Segment) -> Option<String>| {
        refuse("segment", segments, Segment::name, problem)
    };
    rule(|segment| {
        (segment.from == segment.to).then(|| format!("starts and ends at `{}`", segment.from))
    })?;
    rule(|segment| {
        let length = segment.length.filter(|length| *length <= 0.0 || length.is_infinite())?;
        Some(format!("has length {length}; pass a positive number, or none"))
    })?;
    Ok(ends)
}
