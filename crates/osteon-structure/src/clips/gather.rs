//! From a point table to a clip of keypoints.

use std::borrow::Cow;
use std::collections::HashMap;

use osteon_motion::{Array, Centering, Coordinates, Keypoints, MotionArrays};
use osteon_rotation::SignedAxis;
use osteon_skeleton::Axes;

use super::anatomy;
use super::cast::Cast;
use crate::{Cleaning, Error, PointTable, Structure, Warning};

/// What [`Gather::run`] gives.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Gathered {
    /// The clip, in `f64` and world centering.
    pub keypoints: Keypoints,
    /// What was left out or assumed.
    pub warnings: Vec<Warning>,
}

/// How to make [`Keypoints`] of a table's 2D or 3D points, for augmenting and packing.
///
/// With a structure, the vertices are those of its points that the table records: in its order if
/// it lists them, else in the table's. It gives the edges, the left/right pairs and the root, which
/// may be a midpoint. With none, every point is a vertex, and pairs, edges and the hips are found
/// by name. With no hips, `root_pos` is zeros.
///
/// Everyone who is really there is kept, with [the main one](Warning::OthersLeftOut) first. Those who
/// are seen for a few frames or never move are slips of the tracker's.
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

    /// Whose points (default those of everyone who is really there).
    pub fn individual(self, name: impl Into<String>) -> Self {
        Self { individual: Some(name.into()), ..self }
    }

    /// Which way is up in the table (default from the feet to the head).
    pub fn up(self, up: impl Into<Option<SignedAxis>>) -> Self {
        Self { up: up.into(), ..self }
    }

    /// [`Self::up`], unless one is already given.
    pub fn or_up(self, up: Option<SignedAxis>) -> Self {
        Self { up: self.up.or(up), ..self }
    }

    /// The structure that was given.
    pub fn given_structure(&self) -> Option<&Structure> {
        self.structure.as_ref()
    }

    /// Cleans the table first (default not).
    pub fn cleaning(self, steps: impl Into<Option<Cleaning>>) -> Self {
        Self { cleaning: steps.into(), ..self }
    }

    /// The clip, from the first frame in which anyone is seen to the last. Gaps stay NaN, but the
    /// root's path is drawn straight across them.
    ///
    /// # Invariants
    ///
    /// - `gathered_keypoints_are_the_tables`: each vertex has its point's positions and gaps to the
    ///   bit, `root_pos` is the root's, and the edges are the segments.
    ///
    /// # Errors
    ///
    /// For an unknown individual, or a table with none of the structure's points.
    pub fn run(&self, table: &PointTable) -> Result<Gathered, Error> {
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
        let cast = Cast::of(
            table.figures()?,
            self.individual.as_deref(),
            table.time_step(),
            &mut warnings,
        )?;

        let columns: HashMap<_, _> = cast.points.iter().zip(0..).collect();
        let listed = structure.as_ref().filter(|structure| structure.lists_points());
        let in_order = listed.map_or(key.levels(), Structure::points);
        let names: Vec<_> = in_order.iter().filter(|name| columns.contains_key(name)).collect();
        let order: Vec<usize> = names.iter().map(|name| columns[name]).collect();
        let reordered = |values: &[f64], width: usize| -> Vec<f64> {
            let people = values.chunks(cast.points.len() * width);
            people
                .flat_map(|person| order.iter().flat_map(move |at| &person[at * width..][..width]))
                .copied()
                .collect()
        };
        let (positions, count) = (reordered(&cast.positions, 3), cast.people * order.len());
        let frames = positions.len() / 3 / count;
        let first_person = || positions.as_chunks::<3>().0.chunks(order.len()).step_by(cast.people);

        let (mut set, root) = match &structure {
            Some(structure) => anatomy::from_structure(structure, &names)?,
            None => anatomy::from_names(&names)?,
        };
        set = if table.dimensions() == 2 {
            // A picture's y runs downward.
            set.with_coordinates(Coordinates::Plane).with_axes(
                Axes::new(SignedAxis::NegY, SignedAxis::PosX)
                    .map_err(osteon_motion::Error::from)?,
            )
        } else {
            let guess = set.guess_axes(&without_gaps(first_person()), self.up)?;
            warnings.extend(guess.up_assumed.then_some(Warning::UpAssumed));
            set.with_axes(guess.axes)
        };
        let arrays = MotionArrays::builder().root_pos(root_path(first_person(), &root));
        let arrays = arrays
            .joint_pos(Array::new(positions, [frames, count, 3])?)
            .position_centering(Centering::World);
        let confidence =
            cast.confidence.as_ref().map(|all| Array::new(reordered(all, 1), [frames, count]));
        let keypoints = Keypoints::of_people(cast.people, set, arrays.build()?, table.row_rate())?;
        Ok(Gathered { keypoints: keypoints.with_confidence(confidence.transpose()?)?, warnings })
    }
}

/// The mean of the points that are seen; NaN if none is.
fn mean<'a>(points: impl Iterator<Item = &'a [f64; 3]> + Clone) -> [f64; 3] {
    let seen = points.filter(|point| !point[0].is_nan());
    let count = seen.clone().count() as f64;
    [0, 1, 2].map(|axis| {
        seen.clone().map(|point| point[axis] / count).reduce(|a, b| a + b).unwrap_or(f64::NAN)
    })
}

/// The frames in which anything is seen, with each gap at the middle of the rest.
fn without_gaps<'a>(frames: impl Iterator<Item = &'a [[f64; 3]]>) -> Vec<f64> {
    let seen =
        frames.map(|frame| (frame, mean(frame.iter()))).filter(|(_, middle)| !middle[0].is_nan());
    let filled = seen.flat_map(|(frame, middle)| {
        frame.iter().map(move |&at| if at[0].is_nan() { middle } else { at })
    });
    filled.flatten().collect()
}

/// The mean of the `root` vertices, or zeros if there are none. A root that is never seen is the
/// middle of what is.
fn root_path<'a>(
    frames: impl Iterator<Item = &'a [[f64; 3]]> + Clone,
    root: &[usize],
) -> Vec<[f64; 3]> {
    let whole = |frame: &[[f64; 3]]| {
        [0, 1, 2].map(|axis| {
            root.iter().fold(0.0, |sum, &vertex| sum + frame[vertex][axis] / root.len() as f64)
        })
    };
    let mut path: Vec<_> = frames.clone().map(whole).collect();
    if path.iter().all(|at| at[0].is_nan()) {
        path = frames.map(|frame| mean(frame.iter())).collect();
    }
    let seen: Vec<_> = (0..path.len()).filter(|&frame| !path[frame][0].is_nan()).collect();
    for frame in 0..path.len() {
        if let Err(next) = seen.binary_search(&frame) {
            let [from, to] = [next.saturating_sub(1), next.min(seen.len() - 1)].map(|at| seen[at]);
            let t = frame.saturating_sub(from) as f64 / (to - from).max(1) as f64;
            path[frame] =
                [0, 1, 2].map(|axis| path[from][axis] + (path[to][axis] - path[from][axis]) * t);
        }
    }
    path
}
