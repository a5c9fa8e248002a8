//! Where each feature lies in a tensor.

use std::ops::Range;

use osteon_motion::{Centering, checked_len};
use osteon_rotation::RotationFormat;
use osteon_skeleton::{Graph, Space};

use crate::facing::Facing;
use crate::{Error, Feature, humanml3d};

/// The order of a tensor's axes: channels (C), time (T) and vertices (V).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Layout {
    /// (T, D): one block of columns per feature, vertex by vertex, with no padding.
    #[default]
    Flat,
    /// (C, T, V), as graph convolutions take it: features side by side along C.
    Ctv,
    /// (T, V, C): the same values with channels last.
    Tvc,
}

osteon_rotation::named_enum!(Layout, "layout", { Flat => "flat", Ctv => "ctv", Tvc => "tvc", });

/// Everything that decides a packing, whatever the number of frames.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
pub(crate) struct Plan {
    pub(crate) layout: Layout,
    pub(crate) features: Vec<Feature>,
    pub(crate) center_root: bool,
    /// J or N; zero if only the root is packed.
    pub(crate) points: usize,
    pub(crate) rotation_format: Option<RotationFormat>,
    pub(crate) position_centering: Option<Centering>,
    pub(crate) graph: Option<Graph>,
    #[cfg_attr(feature = "serde", serde(default = "crate::serde_impl::number::<1>"))]
    pub(crate) people: usize,
    #[cfg_attr(feature = "serde", serde(default = "crate::serde_impl::number::<3>"))]
    pub(crate) dimensions: usize,
    #[cfg_attr(feature = "serde", serde(default))]
    pub(crate) feet: Vec<usize>,
    pub(crate) facing: Option<Facing>,
}

/// Where one feature lies.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Block {
    pub(crate) feature: Feature,
    /// Its first column, or first channel.
    pub(crate) start: usize,
    pub(crate) first_vertex: usize,
    pub(crate) vertices: usize,
    pub(crate) width: usize,
}

/// The flat index of a block's first value, and its steps per frame, vertex and channel.
pub(crate) struct Strides {
    pub(crate) base: usize,
    pub(crate) frame: usize,
    pub(crate) vertex: usize,
    pub(crate) channel: usize,
}

impl Strides {
    pub(crate) fn at(&self, frame: usize, vertex: usize) -> usize {
        self.base + frame * self.frame + vertex * self.vertex
    }
}

/// Where each feature lies in a packed tensor of any length. It packs further clips without
/// allocating, and takes tensors apart.
///
/// In CTV and TVC, `root_pos` is an extra vertex 0, in channels 0 to 2 with zeros after them, so
/// joint j is vertex j + 1. [`Self::graph`] is numbered the same way. With several people, each
/// layout has a first axis for them.
///
/// ```
/// # use osteon_pack::motion::{MotionArrays, Take};
/// # use osteon_pack::{rotation::EulerOrder, skeleton::Skeleton};
/// # let arrays = MotionArrays::builder()
/// #     .root_pos(vec![[0.0, 1.0, 0.0], [2.0, 1.0, 0.0]])
/// #     .joint_rot(vec![[[0.0; 3]; 2]; 2], EulerOrder::Zxy)
/// #     .build()?;
/// # let take = Take::new(Skeleton::chain(&[[0.0; 3], [0.0, 0.5, 0.0]])?, arrays, 30.0)?;
/// use osteon_pack::rotation::Representation;
/// use osteon_pack::{Feature, Packer, Tensor};
///
/// let descriptor = Packer::new().representation(Representation::Euler).describe(&take)?;
/// assert_eq!(descriptor.range(Feature::RootPos), Some(0..3));
///
/// let mut values = vec![0.0f64; take.frame_count() * descriptor.frame_len()];
/// descriptor.pack_into(&take, &mut values)?;
/// let tensor = Tensor::new(values, descriptor.shape(take.frame_count()), descriptor.time_axis())?;
/// assert_eq!(&descriptor.unpack(&tensor)?, take.arrays());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Invariants
///
/// - `descriptor_ranges_select_their_streams`: the ranges tile the columns or channels in the
///   listed order, and each holds exactly its own feature.
/// - `packed_edges_join_the_packed_vertices`: the graph has the tensor's vertices; each bone of
///   the skeleton is an edge between its two joints' vertices, and a root vertex is the parent
///   of the root joint.
#[derive(Clone, Debug, PartialEq)]
pub struct Descriptor {
    pub(crate) plan: Plan,
    pub(crate) blocks: Vec<Block>,
    /// Empty unless bones are packed.
    pub(crate) parents: Vec<Option<usize>>,
    width: usize,
}

/// The space that `features` share, if any is per vertex.
pub(crate) fn common_space(features: &[Feature]) -> Result<Option<Space>, Error> {
    if let Some(index) =
        (0..features.len()).find(|&index| features[..index].contains(&features[index]))
    {
        return Err(Error::RepeatedFeature(features[index]));
    }
    let first_in = |space| features.iter().copied().find(|feature| feature.space() == Some(space));
    match (first_in(Space::Joint), first_in(Space::Node)) {
        (Some(joint), Some(node)) => Err(Error::MixedSpaces { joint, node }),
        _ if features.len() > 1 && features.contains(&Feature::HumanMl3d) => {
            Err(Error::unsuited("`humanml3d` is packed alone"))
        }
        _ if features.is_empty() => Err(Error::NoFeatures),
        (joint, node) => Ok(joint.or(node).and_then(|feature| feature.space())),
    }
}

impl Descriptor {
    pub(crate) fn new(plan: Plan) -> Result<Self, Error> {
        let mismatch = |what, expected: usize, found: usize| Error::Mismatch {
            what,
            expected: expected.to_string(),
            found: found.to_string(),
        };
        match (common_space(&plan.features)?, checked_len(&[plan.points])?) {
            (Some(_), 0) => return Err(Error::Zero("number of joints")),
            (None, points @ 1..) => return Err(mismatch("number of joints", 0, points)),
            _ => {}
        }
        if let Some(graph) = plan.graph.as_ref().filter(|graph| graph.vertex_count() != plan.points)
        {
            return Err(mismatch("size of the graph", plan.points, graph.vertex_count()));
        }
        let parents = match plan.features.iter().find(|feature| feature.derivation().is_bone) {
            Some(&bone) => plan.graph.as_ref().ok_or(Error::MissingGraph(bone))?.parents()?,
            None => Vec::new(),
        };
        let flat = plan.layout == Layout::Flat;
        let root_vertex = usize::from(!flat && plan.features.contains(&Feature::RootPos));
        checked_len(&[plan.people, plan.points.max(1)])?;
        crate::error::nonzero("number of people", plan.people)?;
        if !matches!(plan.dimensions, 2 | 3) {
            return Err(mismatch("number of dimensions", 3, plan.dimensions));
        }
        let (mut blocks, mut next) = (Vec::new(), 0);
        for &feature in &plan.features {
            let is_root = feature == Feature::RootPos;
            let of_body = feature.space().is_none();
            if of_body && !flat && !is_root && plan.points == 0 {
                return Err(Error::unsuited(format!(
                    "`{feature}` has no joints to lie at in `{}`; pack it flat",
                    plan.layout
                )));
            }
            let width = match feature {
                Feature::JointRot => plan
                    .rotation_format
                    .as_ref()
                    .ok_or(osteon_motion::Error::MissingFormat)?
                    .width(),
                Feature::FootContacts
                    if !flat
                        && plan.features.iter().any(|other| other.space() == Some(Space::Node)) =>
                {
                    return Err(Error::MixedSpaces { joint: feature, node: Feature::NodePos });
                }
                Feature::FootContacts if flat => plan.feet.len().max(1),
                Feature::FootContacts | Feature::Confidence => 1,
                Feature::Heading => 2,
                Feature::HumanMl3d => humanml3d::WIDTH,
                _ => plan.dimensions,
            };
            let (first_vertex, vertices) =
                if is_root || (of_body && flat) { (0, 1) } else { (root_vertex, plan.points) };
            blocks.push(Block {
                feature,
                start: if is_root && !flat { 0 } else { next },
                first_vertex,
                vertices,
                width,
            });
            next += if flat { vertices * width } else { width * usize::from(!is_root) };
        }
        let width = next.max(root_vertex * plan.dimensions);
        Ok(Self { plan, blocks, parents, width })
    }

    /// M: the people in a sample.
    pub fn people(&self) -> usize {
        self.plan.people
    }

    /// The layout.
    pub fn layout(&self) -> Layout {
        self.plan.layout
    }

    /// The features, in order.
    pub fn features(&self) -> &[Feature] {
        &self.plan.features
    }

    /// How the packed rotations are written, if there are any.
    pub fn rotation_format(&self) -> Option<&RotationFormat> {
        self.plan.rotation_format.as_ref()
    }

    /// The centering of the packed positions, if there are any and it is declared.
    pub fn position_centering(&self) -> Option<Centering> {
        self.plan.position_centering
    }

    /// Whether packing centres the root.
    pub fn centers_root(&self) -> bool {
        self.plan.center_root
    }

    /// D for the flat layout, C for the others.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The vertex of the first joint: 1 if the root is a vertex of its own, else 0.
    pub fn first_joint_vertex(&self) -> usize {
        usize::from(self.layout() != Layout::Flat && self.features().contains(&Feature::RootPos))
    }

    /// V: the joints or nodes, and the root if it is a vertex.
    pub fn vertex_count(&self) -> usize {
        self.first_joint_vertex() + self.plan.points
    }

    /// The shape of a tensor of `frames` frames.
    pub fn shape(&self, frames: usize) -> Vec<usize> {
        let one: &[usize] = match self.layout() {
            Layout::Flat => &[frames, self.width],
            Layout::Ctv => &[self.width, frames, self.vertex_count()],
            Layout::Tvc => &[frames, self.vertex_count(), self.width],
        };
        Some(self.people()).filter(|&people| people > 1).iter().chain(one).copied().collect()
    }

    /// The samples and frames in a tensor of this shape: one sample, or a stack along first axes.
    ///
    /// # Errors
    ///
    /// [`Error::Mismatch`], naming both shapes, if its last axes are not those of [`Self::shape`].
    pub fn read_shape(&self, shape: &[usize]) -> Result<(usize, usize), Error> {
        let (batch, sample) = shape.split_at(shape.len().saturating_sub(self.shape(0).len()));
        let frames = sample.get(self.time_axis()).copied().unwrap_or(0);
        if sample == self.shape(frames) {
            return Ok((batch.iter().product(), frames));
        }
        let spell = |shape: &[usize]| shape.iter().map(usize::to_string).collect::<Vec<_>>();
        let mut expected = spell(&self.shape(0));
        expected[self.time_axis()] = "frames".to_owned();
        let features: Vec<_> = self.features().iter().map(|feature| feature.name()).collect();
        let rotations =
            self.rotation_format().map(|format| format!(" in {}", format.representation()));
        Err(Error::Mismatch {
            what: "tensor's shape",
            expected: format!(
                "({}) for {}{}, {}",
                expected.join(", "),
                features.join(", "),
                rotations.unwrap_or_default(),
                self.layout()
            ),
            found: format!("({})", spell(shape).join(", ")),
        })
    }

    /// The number of values in one frame, over all people.
    pub fn frame_len(&self) -> usize {
        self.people()
            * self.width
            * if self.layout() == Layout::Flat { 1 } else { self.vertex_count() }
    }

    /// Which axis of [`Self::shape`] is time.
    pub fn time_axis(&self) -> usize {
        usize::from(self.people() > 1) + usize::from(self.layout() == Layout::Ctv)
    }

    /// A feature's columns (flat) or channels (CTV and TVC). `None` if it is not packed, and for
    /// a root that is a vertex.
    pub fn range(&self, feature: Feature) -> Option<Range<usize>> {
        let block = self.blocks.iter().find(|block| block.feature == feature)?;
        match self.layout() {
            Layout::Flat => Some(block.start..block.start + block.vertices * block.width),
            _ => (feature != Feature::RootPos).then(|| block.start..block.start + block.width),
        }
    }

    /// The edges between the tensor's vertices, if the clip had a skeleton or a graph was given.
    /// A root vertex is the parent of each vertex that had none.
    pub fn graph(&self) -> Option<Graph> {
        let (graph, shift) = (self.plan.graph.as_ref()?, self.first_joint_vertex());
        let mut is_root = vec![shift == 1; graph.vertex_count()];
        graph.edges().iter().for_each(|edge| is_root[edge.child] = false);
        let to_root =
            (0..is_root.len()).filter(|&vertex| is_root[vertex]).map(|vertex| (vertex + 1, 0));
        let shifted = graph.edges().iter().map(|edge| (edge.child + shift, edge.parent + shift));
        Graph::new(self.vertex_count(), to_root.chain(shifted)).ok()
    }

    pub(crate) fn strides(&self, block: &Block, frames: usize) -> Strides {
        let (vertices, width) = (self.vertex_count(), self.width);
        let (frame, vertex, channel) = match self.layout() {
            Layout::Flat => (width, block.width, 1),
            Layout::Ctv => (vertices, 1, frames * vertices),
            Layout::Tvc => (vertices * width, width, 1),
        };
        Strides {
            base: block.start * channel + block.first_vertex * vertex,
            frame,
            vertex,
            channel,
        }
    }
}
