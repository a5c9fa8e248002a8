//! From a point table to a clip of keypoints.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet, VecDeque};

use osteon_motion::{Array, Centering, KeypointSet, Keypoints, MotionArrays};
use osteon_rotation::SignedAxis;
use osteon_skeleton::Pair;

use crate::{Cleaning, Error, Figure, PointTable, Structure, Warning};

/// What [`Gather::run`] gives.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Gathered {
    /// The clip, in `f64` and world centering.
    pub keypoints: Keypoints,
    /// What was left out or assumed.
    pub warnings: Vec<Warning>,
}

/// How to make [`Keypoints`] of one individual's 3D points, for augmenting and packing.
///
/// With a structure, the vertices are those of its points that the table records: in its order if
/// it lists them, else in the table's. It gives the edges, the left/right pairs and the root, which
/// may be a midpoint. With none, every point is a vertex, pairs are found by name, and `root_pos`
/// is zeros.
///
/// ```
/// use osteon_structure::{ExampleTable, Gather, Structure};
///
/// let table = ExampleTable::new().dimensions(3).build()?;
/// let clip = Gather::new().structure(Structure::example()).individual("2").run(&table)?.keypoints;
/// assert_eq!(clip.arrays().joint_pos().unwrap().shape(), [50, 11, 3]);
/// assert_eq!((clip.keypoint_set().graph().edges().len(), clip.keypoint_set().root()), (10, Some("abdomen")));
/// # Ok::<(), osteon_structure::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[must_use]
pub struct Gather {
    structure: Option<Structure>,
    individual: Option<String>,
    up: Option<SignedAxis>,
    cleaning: Option<Cleaning>,
}

impl Gather {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// The structure (default the one that is attached as `keypoint`, if any). Its points are
    /// matched in [any usual spelling](Structure::respelled).
    pub fn structure(self, structure: impl Into<Option<Structure>>) -> Self {
        Self { structure: structure.into(), ..self }
    }

    /// Whose points (default [the main individual](Warning::OthersLeftOut)).
    pub fn individual(self, name: impl Into<String>) -> Self {
        Self { individual: Some(name.into()), ..self }
    }

    /// Which way is up in the table (default from the feet to the head).
    pub fn up(self, up: impl Into<Option<SignedAxis>>) -> Self {
        Self { up: up.into(), ..self }
    }

    /// Cleans the table first (default not).
    pub fn cleaning(self, steps: impl Into<Option<Cleaning>>) -> Self {
        Self { cleaning: steps.into(), ..self }
    }

    /// The clip, from the first frame in which the individual is seen to the last.
    ///
    /// # Invariants
    ///
    /// - `gathered_keypoints_are_the_tables`: each vertex has its point's positions to the bit,
    ///   `root_pos` is the root's, the edges are the segments, and any gap is refused by name.
    ///
    /// # Errors
    ///
    /// For 2D points, gaps, an unknown individual, or a table with none of the structure's points.
    pub fn run(&self, table: &PointTable) -> Result<Gathered, Error> {
        if table.dimensions() != 3 {
            return Err(Error::Flat { what: "a training tensor" });
        }
        let (key, mut warnings) = (table.point_key(), Vec::new());
        let structure =
            self.structure.as_ref().or_else(|| Some(table.structure(key.name()).ok()?.structure()));
        let structure = structure.map(|structure| structure.respelled(key.levels()));
        let mut table = Cow::Borrowed(table);
        if let Some(structure) = &structure {
            let table = table.to_mut();
            warnings.extend(table.attach_to(structure.clone(), key.name(), key.name())?);
            *table = table.structure(key.name())?.recorded()?;
        }
        if let Some(steps) = &self.cleaning {
            table = Cow::Owned(table.clean(steps)?.table);
        }
        let figure = Figure::choose(table.figures()?, self.individual.as_deref(), &mut warnings)?;
        refuse_gaps(&figure, &table)?;

        let columns: HashMap<_, _> = figure.points.iter().zip(0..).collect();
        let in_order = structure
            .as_ref()
            .filter(|structure| structure.lists_points())
            .map_or(&figure.points[..], Structure::points);
        let names: Vec<_> = in_order.iter().filter(|name| columns.contains_key(name)).collect();
        let frames = || figure.positions.as_chunks::<3>().0.chunks(figure.points.len());
        let order: Vec<usize> = names.iter().map(|name| columns[name]).collect();
        let positions: Vec<f64> =
            frames().flat_map(|frame| order.iter().flat_map(|&column| frame[column])).collect();

        let (mut set, root) = match &structure {
            Some(structure) => describe(structure, &names)?,
            None => (KeypointSet::new(names, [])?, Vec::new()),
        };
        let mean = |frame: &[[f64; 3]]| {
            [0, 1, 2].map(|axis| {
                root.iter().fold(0.0, |sum, &vertex: &usize| {
                    sum + frame[order[vertex]][axis] / root.len() as f64
                })
            })
        };
        let guess = set.guess_axes(&positions, self.up)?;
        warnings.extend(guess.up_assumed.then_some(Warning::UpAssumed));
        set = set.with_axes(guess.axes);
        let positions = Array::new(positions, [figure.times.len(), order.len(), 3])?;
        let arrays = MotionArrays::builder()
            .root_pos(frames().map(mean).collect::<Vec<_>>())
            .joint_pos(positions)
            .position_centering(Centering::World)
            .build()?;
        Ok(Gathered { keypoints: Keypoints::new(set, arrays, table.row_rate())?, warnings })
    }
}

fn refuse_gaps(figure: &Figure, table: &PointTable) -> Result<(), Error> {
    let width = figure.points.len();
    let mut gaps = figure
        .positions
        .iter()
        .step_by(3)
        .enumerate()
        .filter(|(_, x)| x.is_nan())
        .map(|(cell, _)| cell)
        .peekable();
    let Some(&first) = gaps.peek() else { return Ok(()) };
    let points: HashSet<_> = gaps.map(|cell| cell % width).collect();
    let points =
        (0..width).filter(|point| points.contains(point)).map(|point| figure.points[point].clone());
    Err(Error::Gaps {
        points: points.collect(),
        first_frame: table.frame_at(figure.times[first / width]),
    })
}

/// The set of these of a structure's points, and the vertices whose mean is the root.
fn describe(structure: &Structure, names: &[&String]) -> Result<(KeypointSet, Vec<usize>), Error> {
    let vertices: HashMap<_, _> = names.iter().map(|name| name.as_str()).zip(0..).collect();
    let midpoints: HashMap<_, _> =
        structure.midpoints().iter().map(|midpoint| (midpoint.name(), midpoint.of())).collect();
    let sources = |name: &str| -> Option<Vec<usize>> {
        vertices.get(name).map(|&vertex| vec![vertex]).or_else(|| {
            midpoints
                .get(name)?
                .iter()
                .map(|source| vertices.get(source.as_str()).copied())
                .collect()
        })
    };
    let root = structure.root().and_then(|name| Some((name, sources(name)?)));
    let links = structure
        .segments()
        .iter()
        .filter_map(|segment| Some([sources(segment.from())?, sources(segment.to())?]));
    let edges =
        edges(names.len(), links.collect(), root.as_ref().map_or(&[], |(_, sources)| sources));
    let vertex = |point: usize| vertices.get(structure.points()[point].as_str()).copied();
    let pairs = structure
        .pairs()
        .into_iter()
        .filter_map(|pair| Some(Pair { left: vertex(pair.left)?, right: vertex(pair.right)? }));
    let set =
        KeypointSet::new(names.iter().copied(), edges)?.with_pairs(pairs.collect::<Vec<_>>())?;
    Ok(match root {
        Some((name, sources)) => (set.with_root(name), sources),
        None => (set, Vec::new()),
    })
}

/// `(child, parent)` edges. A midpoint is no vertex, so a link to one goes to each of its points
/// instead, where that joins parts that would otherwise be apart.
///
/// They run away from the root. If that is a midpoint, they run from the nearest vertex that is as
/// far from each of its points, so that left and right stay alike.
fn edges(count: usize, mut links: Vec<[Vec<usize>; 2]>, root: &[usize]) -> Vec<(usize, usize)> {
    let is_virtual = |link: &[Vec<usize>; 2]| link.iter().any(|end| end.len() > 1);
    links.sort_by_key(|link @ [from, to]| {
        (is_virtual(link), from.iter().any(|vertex| to.contains(vertex)))
    });
    let (mut parts, mut edges, mut neighbours) =
        ((0..count).collect::<Vec<_>>(), Vec::new(), vec![Vec::new(); count]);
    for link @ [from, to] in &links {
        for (from, to) in (0..from.len().max(to.len()))
            .map(|index| (from[index % from.len()], to[index % to.len()]))
        {
            let [a, b] = [from, to].map(|mut vertex| {
                while parts[vertex] != vertex {
                    parts[vertex] = parts[parts[vertex]];
                    vertex = parts[vertex];
                }
                vertex
            });
            if a != b || !is_virtual(link) {
                parts[b] = a;
                edges.push((to, from));
                neighbours[from].push(to);
                neighbours[to].push(from);
            }
        }
    }
    let from_each: Vec<_> = root.iter().map(|&start| hops(&neighbours, start)).collect();
    let distance = |vertex: &usize| {
        from_each
            .first()
            .map(|hops| hops[*vertex])
            .filter(|&first| first < count && from_each.iter().all(|hops| hops[*vertex] == first))
    };
    let Some(center) = (0..count)
        .filter(|vertex| distance(vertex).is_some())
        .min_by_key(distance)
        .or(root.first().copied())
    else {
        return edges;
    };
    let hops = hops(&neighbours, center);
    edges
        .into_iter()
        .map(
            |(child, parent)| {
                if hops[child] < hops[parent] { (parent, child) } else { (child, parent) }
            },
        )
        .collect()
}

/// `usize::MAX` where there is no way.
fn hops(neighbours: &[Vec<usize>], start: usize) -> Vec<usize> {
    let (mut hops, mut queue) = (vec![usize::MAX; neighbours.len()], VecDeque::from([(start, 0)]));
    while let Some((vertex, distance)) = queue.pop_front() {
        if hops[vertex] == usize::MAX {
            hops[vertex] = distance;
            queue.extend(neighbours[vertex].iter().map(|&next| (next, distance + 1)));
        }
    }
    hops
}
