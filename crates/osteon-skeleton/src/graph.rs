//! Edges and adjacency matrices, for graph networks.

use std::collections::VecDeque;

use crate::error::check_index;
use crate::{Error, Skeleton, Space};

/// The most vertices that a dense matrix is made for.
const DENSE_LIMIT: usize = 4096;

/// A count from a file must not be able to exhaust memory.
const MOST_VERTICES: usize = 1 << 24;

/// A bone, by the indices of its two ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Edge {
    /// The end further from the root.
    pub child: usize,
    /// The end nearer the root.
    pub parent: usize,
}

/// Vertices and edges: a [skeleton's](Skeleton::graph), or any set of keypoints'.
///
/// Matrices are flat, row-major and limited to 4,096 vertices.
///
/// ```
/// let graph = osteon_skeleton::Graph::new(3, [(1, 0), (2, 1)])?;
/// assert_eq!(graph.adjacency()?, [0.0, 1.0, 0.0, 1.0, 0.0, 1.0, 0.0, 1.0, 0.0]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(try_from = "crate::serde_impl::RawGraph")
)]
pub struct Graph {
    vertex_count: usize,
    edges: Vec<Edge>,
}

impl Skeleton {
    /// The tree as a graph, with edges in the order of their children.
    pub fn graph(&self, space: Space) -> Graph {
        let parents = self.parents(space).into_iter().enumerate();
        let edges =
            parents.filter_map(|(child, parent)| Some(Edge { child, parent: parent? })).collect();
        Graph { vertex_count: self.count(space), edges }
    }
}

impl Graph {
    /// A graph from `(child, parent)` pairs. An edge from a vertex to itself, which is how bone
    /// lists often mark the root, is dropped.
    ///
    /// # Errors
    ///
    /// [`Error::Index`] for an edge that leaves the graph, or over 2²⁴ vertices.
    pub fn new(
        vertex_count: usize,
        edges: impl IntoIterator<Item = (usize, usize)>,
    ) -> Result<Self, Error> {
        check_index("vertex", vertex_count.saturating_sub(1), MOST_VERTICES)?;
        let mut graph = Self { vertex_count, edges: Vec::new() };
        for (child, parent) in edges {
            check_index("vertex", child.max(parent), vertex_count)?;
            graph.edges.extend((child != parent).then_some(Edge { child, parent }));
        }
        Ok(graph)
    }

    /// The number of vertices, V.
    pub fn vertex_count(&self) -> usize {
        self.vertex_count
    }

    /// The edges.
    pub fn edges(&self) -> &[Edge] {
        &self.edges
    }

    /// Each vertex's parent; `None` for a root.
    ///
    /// # Errors
    ///
    /// [`Error::SeveralParents`] if a vertex has two.
    pub fn parents(&self) -> Result<Vec<Option<usize>>, Error> {
        let mut parents = vec![None; self.vertex_count];
        for &Edge { child, parent } in &self.edges {
            if parents[child].replace(parent).is_some_and(|earlier| earlier != parent) {
                return Err(Error::SeveralParents { vertex: child });
            }
        }
        Ok(parents)
    }

    /// `A`, (V, V): 1 where an edge joins two vertices, either way, else 0.
    ///
    /// # Errors
    ///
    /// [`Error::TooManyVertices`] beyond the limit.
    pub fn adjacency(&self) -> Result<Vec<f64>, Error> {
        let size = self.vertex_count;
        if size > DENSE_LIMIT {
            return Err(Error::TooManyVertices { vertices: size, limit: DENSE_LIMIT });
        }
        let mut matrix = vec![0.0; size * size];
        for &Edge { child, parent } in &self.edges {
            matrix[child * size + parent] = 1.0;
            matrix[parent * size + child] = 1.0;
        }
        Ok(matrix)
    }

    /// `A + I` and its row sums.
    fn looped(&self) -> Result<(Vec<f64>, Vec<f64>), Error> {
        let mut matrix = self.adjacency()?;
        matrix.iter_mut().step_by(self.vertex_count + 1).for_each(|diagonal| *diagonal = 1.0);
        let degrees = matrix.chunks(self.vertex_count.max(1)).map(|row| row.iter().sum()).collect();
        Ok((matrix, degrees))
    }

    /// `D^-½ (A + I) D^-½`, (V, V), where `D` holds the row sums of `A + I`: the matrix of a
    /// plain graph convolution.
    ///
    /// # Errors
    ///
    /// [`Error::TooManyVertices`] beyond the limit.
    pub fn normalized_adjacency(&self) -> Result<Vec<f64>, Error> {
        let (mut matrix, degrees) = self.looped()?;
        for (index, value) in matrix.iter_mut().enumerate() {
            *value /= (degrees[index / degrees.len()] * degrees[index % degrees.len()]).sqrt();
        }
        Ok(matrix)
    }

    /// ST-GCN's spatial partitions, (3, V, V), indexed `[partition, source, target]`.
    ///
    /// They split `(A + I) D⁻¹`: 0 holds each vertex itself, 1 the flow from a neighbour at least
    /// as far from `center` as the target, and 2 the flow from a nearer one. Distances are true
    /// hop counts. ST-GCN's own code stops counting at one hop, which puts both directions of
    /// every edge beyond that into partition 1.
    ///
    /// # Invariants
    ///
    /// - `spatial_partitions_split_the_neighbourhood`: the partitions do not overlap, each
    ///   target's weights sum to 1, and in a tree centred on its root partition 1 runs from
    ///   children to parents and partition 2 back.
    ///
    /// # Errors
    ///
    /// If `center` is no vertex, or [`Error::TooManyVertices`] beyond the limit.
    pub fn spatial_partitions(&self, center: usize) -> Result<Vec<f64>, Error> {
        let size = self.vertex_count;
        check_index("vertex", center, size)?;
        let (matrix, degrees) = self.looped()?;
        let mut hops = vec![usize::MAX; size];
        hops[center] = 0;
        let mut queue = VecDeque::from([center]);
        while let Some(vertex) = queue.pop_front() {
            for next in 0..size {
                if matrix[vertex * size + next] > 0.0 && hops[next] == usize::MAX {
                    hops[next] = hops[vertex] + 1;
                    queue.push_back(next);
                }
            }
        }
        let mut partitions = vec![0.0; 3 * matrix.len()];
        for (index, value) in matrix.iter().enumerate() {
            let (source, target) = (index / size, index % size);
            let partition =
                usize::from(source != target) + usize::from(hops[source] < hops[target]);
            partitions[partition * matrix.len() + index] = value / degrees[target];
        }
        Ok(partitions)
    }
}
