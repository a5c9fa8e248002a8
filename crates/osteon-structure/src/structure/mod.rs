//! How points relate.

mod builder;
mod display;
mod frames;
mod legs;
mod link_frames;
mod marker_sets;
mod parts;
mod presets;
#[cfg(feature = "serde")]
mod serde_impl;
mod skeleton;
mod tree;

use std::collections::{HashMap, HashSet};

pub use builder::StructureBuilder;
pub use frames::{Frame, FrameAxis, VirtualPoint};
pub use legs::Leg;
pub(crate) use link_frames::{Direction, FrameLinks, Placement};
use osteon_skeleton::{Pair, find_pairs};
pub use parts::{Flexion, Joint, JointAxis, Midpoint, Segment};
pub use presets::Preset;
pub use tree::Branch;

/// Points, segments between them and joints between the segments: a template that holds no data.
///
/// With points alone it is a roster, with segments a graph, and with joints a constrained skeleton.
/// Cycles, isolated points and joints whose segments do not touch are allowed. Lists keep the order
/// in which they were declared, and names are case-sensitive.
///
/// ```
/// use osteon_structure::{Segment, Structure};
///
/// let arm = Structure::builder()
///     .segments([Segment::new("shoulder", "elbow"), Segment::new("elbow", "wrist")])
///     .joints_where_segments_meet()
///     .build()?;
/// assert_eq!(arm.points(), ["shoulder", "elbow", "wrist"]);
/// assert_eq!(arm.joints()[0].name(), "elbow");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Invariants
///
/// - `expectations_do_not_change_measurements`: expected lengths and limits change no segment or
///   angle that is computed, and a rest angle is only subtracted.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Deserialize),
    serde(try_from = "serde_impl::RawStructure")
)]
pub struct Structure {
    declared: StructureBuilder,
    points: Vec<String>,
    pub(crate) links: Links,
}

/// A joint's two segments or frames, and the segment that is its axis. Lines count after segments.
pub(crate) type JointLinks = ([usize; 2], Option<usize>);

/// The declared names, as indices.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Links {
    /// Each segment's two points.
    pub(crate) ends: Vec<[usize; 2]>,
    pub(crate) lines: Vec<[usize; 2]>,
    pub(crate) frames: Vec<FrameLinks>,
    pub(crate) virtual_points: Vec<(usize, Placement)>,
    pub(crate) joints: Vec<JointLinks>,
    /// Each midpoint, and the points that it is the mean of.
    pub(crate) midpoints: Vec<(usize, Vec<usize>)>,
    pub(crate) pairs: Vec<Pair>,
    pub(crate) root: Option<usize>,
}

impl Structure {
    /// Starts an empty one.
    pub fn builder() -> StructureBuilder {
        StructureBuilder::default()
    }

    /// What was declared, to add to.
    pub fn to_builder(&self) -> StructureBuilder {
        self.declared.clone()
    }

    /// The points, computed ones included.
    pub fn points(&self) -> &[String] {
        &self.points
    }

    /// Whether the points were listed, and so have an order that means something, rather than
    /// inferred from the segments.
    pub fn lists_points(&self) -> bool {
        !self.declared.points.is_empty()
    }

    /// The segments.
    pub fn segments(&self) -> &[Segment] {
        &self.declared.segments
    }

    /// The joints.
    pub fn joints(&self) -> &[Joint] {
        &self.declared.joints
    }

    /// The [lines](StructureBuilder::line).
    pub fn lines(&self) -> &[Segment] {
        &self.declared.lines
    }

    /// The frames.
    pub fn frames(&self) -> &[Frame] {
        &self.declared.frames
    }

    /// The virtual points.
    pub fn virtual_points(&self) -> &[VirtualPoint] {
        &self.declared.virtual_points
    }

    /// The names of the points that the data need not have: midpoints, then virtual points.
    pub fn computed_points(&self) -> impl Iterator<Item = &str> {
        let midpoints = self.midpoints().iter().map(Midpoint::name);
        midpoints.chain(self.virtual_points().iter().map(VirtualPoint::name))
    }

    /// The segments and then the lines, each with its two points.
    pub(crate) fn measured(&self) -> impl Iterator<Item = (&Segment, [usize; 2])> + Clone {
        let ends = self.links.ends.iter().chain(&self.links.lines).copied();
        self.segments().iter().chain(self.lines()).zip(ends)
    }

    /// The midpoints.
    pub fn midpoints(&self) -> &[Midpoint] {
        &self.declared.midpoints
    }

    /// The point that the others hang from.
    pub fn root(&self) -> Option<&str> {
        self.declared.root.as_deref()
    }

    /// Where the structure comes from.
    pub fn source(&self) -> Option<&str> {
        self.declared.source.as_deref()
    }

    /// How to cite it.
    pub fn citation(&self) -> Option<&str> {
        self.declared.citation.as_deref()
    }

    /// Its licence.
    pub fn license(&self) -> Option<&str> {
        self.declared.license.as_deref()
    }

    /// Each segment's start and end, as indices into [`Self::points`].
    pub fn ends(&self) -> &[[usize; 2]] {
        &self.links.ends
    }

    /// The left/right pairs, as indices into [`Self::points`]: those declared, then those that the
    /// other points' [names show](find_pairs).
    pub fn pairs(&self) -> Vec<Pair> {
        let declared: HashSet<_> =
            self.links.pairs.iter().flat_map(|pair| [pair.left, pair.right]).collect();
        let found = find_pairs(&self.points)
            .into_iter()
            .filter(|pair| !declared.contains(&pair.left) && !declared.contains(&pair.right));
        self.links.pairs.iter().copied().chain(found).collect()
    }

    /// The structure with its points spelled as `names` spells them, where the two differ only in
    /// letter case, punctuation, a namespace or how the side is written: `left_hip`, `LHip`,
    /// `hip.L`. Where the joints go by other words, as in `LeftUpLeg`, they match by
    /// [role](osteon_skeleton::Role). Names that are just the numbers from 0 stand for the listed points in order.
    #[must_use]
    pub fn respelled(&self, names: &[impl AsRef<str>]) -> Self {
        let numbers: Vec<_> = (0..names.len()).map(|number| number.to_string()).collect();
        let by_number = crate::match_names(&numbers, names);
        let midpoints: HashSet<_> = self.computed_points().collect();
        let is_recorded = |point: &String| !midpoints.contains(point.as_str());
        let is_numbered = self.lists_points()
            && by_number.iter().all(Option::is_some)
            && self.points.get(names.len()..).is_some_and(|rest| !rest.iter().any(is_recorded));
        let by_name = crate::spelling::match_points(&self.points, names);
        let matches =
            if is_numbered && by_name.iter().all(Option::is_none) { by_number } else { by_name };
        let mut renamed = self.clone();
        for (point, found) in renamed.points.iter_mut().zip(matches) {
            let found =
                found.filter(|_| self.virtual_points().iter().all(|own| own.name() != point));
            if let Some(name) =
                found.map(|index| names[index].as_ref()).filter(|name| !name.is_empty())
            {
                name.clone_into(point);
            }
        }
        let (declared, name) =
            (&mut renamed.declared, |point: usize| renamed.points[point].clone());
        // Listed points come first.
        declared.points = (0..declared.points.len()).map(name).collect();
        let segments = declared.segments.iter_mut().chain(&mut declared.lines);
        for (segment, (_, ends)) in segments.zip(self.measured()) {
            [segment.from, segment.to] = ends.map(name);
        }
        for (midpoint, (point, of)) in declared.midpoints.iter_mut().zip(&self.links.midpoints) {
            *midpoint = Midpoint { name: name(*point), of: of.iter().copied().map(name).collect() };
        }
        let indices: HashMap<_, _> = self.points.iter().zip(0..).collect();
        let in_frames = declared.frames.iter_mut().flat_map(Frame::points_mut);
        let in_chords = declared.virtual_points.iter_mut().flat_map(VirtualPoint::sources_mut);
        in_frames.chain(in_chords).for_each(|point| *point = name(indices[&*point]));
        declared.pairs =
            self.links.pairs.iter().map(|pair| [pair.left, pair.right].map(name)).collect();
        declared.root = self.links.root.map(name);
        renamed
    }
}
