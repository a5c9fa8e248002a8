//! What bare keypoints have in place of a skeleton.

use osteon_rotation::{Real, SignedAxis};
use osteon_skeleton::{
    Axes, AxesGuess, Graph, JointId, Node, Pair, Reflection, Skeleton, find_pairs,
};

use crate::Error;

/// What the numbers of keypoints measure.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Coordinates {
    /// 3D.
    #[default]
    Space,
    /// 2D with any origin, such as pixels.
    Plane,
    /// 2D, from −1 to 1 across the image.
    Image,
}

osteon_rotation::named_enum!(Coordinates, "kind of coordinates", { Space => "space", Plane => "plane", Image => "image", });

/// The names, edges, left/right pairs and axes of [`Keypoints`](super::Keypoints). Unlike a
/// skeleton's, the points are in any order and the edges may form cycles.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(try_from = "crate::serde_impl::RawKeypointSet")
)]
pub struct KeypointSet {
    names: Vec<String>,
    graph: Graph,
    pairs: Vec<Pair>,
    root: Option<String>,
    axes: Axes,
    coordinates: Coordinates,
}

impl KeypointSet {
    /// These points with `(child, parent)` edges, the pairs that [their names show](find_pairs), no
    /// root and +y up.
    ///
    /// # Errors
    ///
    /// For an edge that leaves the points.
    pub fn new(
        names: impl IntoIterator<Item = impl Into<String>>,
        edges: impl IntoIterator<Item = (usize, usize)>,
    ) -> Result<Self, Error> {
        let names: Vec<_> = names.into_iter().map(Into::into).collect();
        Ok(Self {
            graph: Graph::new(names.len(), edges)?,
            pairs: find_pairs(&names),
            names,
            root: None,
            axes: Axes::default(),
            coordinates: Coordinates::Space,
        })
    }

    /// Replaces the pairs.
    ///
    /// # Errors
    ///
    /// For pairs that overlap or leave the points.
    pub fn with_pairs(self, pairs: impl Into<Vec<Pair>>) -> Result<Self, Error> {
        let pairs = pairs.into();
        Reflection::new(self.axes.lateral().axis(), self.names.len(), &pairs)?;
        Ok(Self { pairs, ..self })
    }

    /// Says that `root_pos` is the path of this point, which may be one that is not among the
    /// others, such as the middle of the hips.
    #[must_use]
    pub fn with_root(self, name: impl Into<String>) -> Self {
        Self { root: Some(name.into()), ..self }
    }

    /// Declares other axes.
    #[must_use]
    pub fn with_axes(self, axes: Axes) -> Self {
        Self { axes, ..self }
    }

    /// Declares what the numbers measure (default 3D space).
    #[must_use]
    pub fn with_coordinates(self, coordinates: Coordinates) -> Self {
        Self { coordinates, ..self }
    }

    /// What the numbers measure.
    pub fn coordinates(&self) -> Coordinates {
        self.coordinates
    }

    /// 2 or 3.
    pub fn dimensions(&self) -> usize {
        if self.coordinates == Coordinates::Space { 3 } else { 2 }
    }

    /// The points' names.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The edges.
    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// The left/right pairs.
    pub fn pairs(&self) -> &[Pair] {
        &self.pairs
    }

    /// The point that `root_pos` follows. With none, `root_pos` is zeros.
    pub fn root(&self) -> Option<&str> {
        self.root.as_deref()
    }

    /// The up and lateral axes.
    pub fn axes(&self) -> Axes {
        self.axes
    }

    /// Finds the axes from `positions`, (F, V, 3), as [`Skeleton::guess_axes`] does.
    ///
    /// # Errors
    ///
    /// If there are no points, or `positions` does not hold whole frames.
    pub fn guess_axes<T: Real>(
        &self,
        positions: &[T],
        up: Option<SignedAxis>,
    ) -> Result<AxesGuess, Error> {
        let star = self
            .names
            .iter()
            .enumerate()
            .map(|(index, name)| Node::joint(name, (index > 0).then_some(0), [0.0; 3]));
        let pairs =
            self.pairs.iter().map(|pair| (JointId::new(pair.left), JointId::new(pair.right)));
        Ok(Skeleton::new(star)?.with_pairs(pairs)?.guess_axes(positions, up)?)
    }
}
