//! From tracked points to an animated rig.

mod body;
mod matching;
mod report;
mod rig;

use osteon_ik::Limit;
use osteon_rotation::SignedAxis;
use osteon_skeleton::{Skeleton, Space};
use osteon_structure::{Figure, PointTable, Structure};
pub use report::{Fitted, Residual};

use crate::solve::{self, Model, Target};
use crate::{Error, Warning};

const USUAL_FPS: f64 = 30.0;
/// Points whose size is within this factor of the rig's are taken to be in its units.
const SAME_SIZE: f64 = 1.1;

/// How a rig and points of different sizes are brought together.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
pub enum Sizing {
    /// The points are scaled to the rig, with a warning, if their sizes differ by over a tenth.
    #[default]
    Auto,
    /// The points are multiplied by this.
    ScalePoints(f64),
    /// The points stay as they are, and the rig's bones get their median lengths.
    ResizeBones,
}

/// Recovers a root path and local rotations from 3D positions.
///
/// A joint with several children gets the rotation that best fits them, and a joint with one swings
/// to point at it. An upper arm or thigh then twists so that its elbow or knee bends as a hinge;
/// where the limb is straight, the twist is carried smoothly across. Last, each frame is refined
/// against all the points at once, by least squares weighted by confidence.
///
/// Positions cannot show everything. A joint with no point below it, such as a head or a hand,
/// keeps the rotation of the rig's [stance](Skeleton::stance), and a bone that is not a limb has no
/// twist from that. Across a gap, rotations are interpolated. A node on the ground stays there.
///
/// ```
/// use osteon_fit::Fitter;
/// use osteon_fit::skeleton::Skeleton;
/// use osteon_fit::structure::PointTable;
///
/// let rig = Skeleton::named_chain(&[[0.0; 3], [1.0, 0.0, 0.0], [2.0, 0.0, 0.0]], &["shoulder", "elbow", "wrist"])?;
/// let mut points = PointTable::builder(["keypoint"]);
/// for (name, position) in [("Shoulder", [5.0, 0.0, 0.0]), ("Elbow", [6.0, 0.0, 0.0]), ("Wrist", [6.0, 1.0, 0.0])] {
///     points.push(&[name], 0.0, &position, None)?;
/// }
/// let fitted = Fitter::new().fit_rig(&points.build()?.with_fps(30.0)?, &rig)?;
/// assert!(fitted.mean_residual < 1e-9);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[must_use]
pub struct Fitter {
    mapping: Vec<(String, Vec<String>)>,
    limits: Vec<(String, Limit)>,
    sizing: Sizing,
    keep_jitter: bool,
    individual: Option<String>,
    up: Option<SignedAxis>,
}

impl Fitter {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes a rig's joint or end site follow the mean of these points, or none.
    ///
    /// The others are matched by name, in [any usual spelling](Structure::respelled). Where the two
    /// use other words they match by [role](osteon_skeleton::Role), as `thigh_l` does `left_hip`;
    /// the spine's joints then follow no point, since no two systems number them alike.
    pub fn map(
        mut self,
        joint: impl Into<String>,
        points: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        self.mapping.push((joint.into(), points.into_iter().map(Into::into).collect()));
        self
    }

    /// Keeps a joint within a limit, measured from its rest rotation.
    pub fn limit(mut self, joint: impl Into<String>, limit: Limit) -> Self {
        self.limits.push((joint.into(), limit));
        self
    }

    /// What to do about a rig of another size (default scale the points to it).
    pub fn sizing(self, sizing: Sizing) -> Self {
        Self { sizing, ..self }
    }

    /// Smooths the points in time first, as much as the flicker of the bones' lengths shows them to
    /// be noisy (default on). Points with no noise are never changed.
    pub fn smooth(self, smooth: bool) -> Self {
        Self { keep_jitter: !smooth, ..self }
    }

    /// Whose points (default [the main individual](osteon_structure::Warning::OthersLeftOut)).
    pub fn individual(self, name: impl Into<String>) -> Self {
        Self { individual: Some(name.into()), ..self }
    }

    /// Which way is up in the points, for the take's axes (default from the feet to the head).
    pub fn up(self, up: impl Into<Option<SignedAxis>>) -> Self {
        Self { up: up.into(), ..self }
    }

    /// Animates `rig`, in the points' world, from the first frame in which they are seen to the
    /// last.
    ///
    /// # Invariants
    ///
    /// - `fitting_recovers_a_rigs_own_positions`: from the positions of any motion of any rig whose
    ///   bones keep their lengths, the fit's are the same within 1e-3 of body size on average.
    /// - `fitted_rotations_keep_their_limits`: whatever the points, no limit is exceeded by over
    ///   1e-6.
    /// - `fitting_follows_a_shift_of_the_points`: moving every point moves the root alike and
    ///   changes no rotation, within 1e-6.
    ///
    /// # Errors
    ///
    /// For 2D points, too few that match joints, an unknown name in the options, or a rig with
    /// several roots or uneven scale.
    pub fn fit_rig(&self, points: &PointTable, rig: &Skeleton) -> Result<Fitted, Error> {
        require_points(points)?;
        let (key, mut warnings) = (points.point_key(), Vec::new());
        let sources = matching::sources(rig, key.levels(), &self.mapping)?;
        matching::check_count(
            rig,
            |node| !sources[node].is_empty(),
            key.levels(),
            !self.mapping.is_empty(),
        )?;
        let figures = points.select(key.name(), &sources.concat())?.figures()?;
        let figure = self.figure(figures, &mut warnings)?;
        let mut targets = targets(&figure, &sources);
        body::drop_ground(rig, &mut targets)?;
        matching::check_count(
            rig,
            |node| targets[node].is_some(),
            key.levels(),
            !self.mapping.is_empty(),
        )?;
        let unmatched = rig.joint_nodes().iter().filter(|node| targets[node.index()].is_none());
        let joints: Vec<_> =
            unmatched.map(|node| rig.nodes()[node.index()].name().to_owned()).collect();
        warnings.extend((!joints.is_empty()).then_some(Warning::JointsUnmatched { joints }));

        let ratio = rig::size_ratio(rig, &targets);
        let (rig, scale) = match self.sizing {
            Sizing::Auto if (1.0 / SAME_SIZE..=SAME_SIZE).contains(&ratio) => (rig.clone(), 1.0),
            Sizing::Auto => {
                warnings.push(Warning::Scaled { factor: ratio });
                (rig.clone(), ratio)
            }
            Sizing::ScalePoints(factor) if factor > 0.0 && factor.is_normal() => {
                (rig.clone(), factor)
            }
            Sizing::ScalePoints(factor) => return Err(Error::Scale { factor }),
            Sizing::ResizeBones => (rig::resized(&rig.scaled(1.0 / ratio)?, &targets)?, 1.0),
        };
        targets
            .iter_mut()
            .flatten()
            .flat_map(|target| &mut target.positions)
            .for_each(|position| *position *= scale);
        Ok(Fitted { scale, ..self.fit(rig, &targets, sources, points, warnings)? })
    }

    /// Builds a rig from the [tree](Structure::tree) of `structure`, with median lengths, and
    /// animates it. Points that are never seen are left out.
    ///
    /// The rest pose is one of the recording's most upright, and no T-pose. A joint's children keep
    /// their mean arrangement.
    ///
    /// # Errors
    ///
    /// For 2D points, fewer than two of the structure's, a structure that has no root or is not
    /// connected, or an unknown name in the options.
    pub fn fit_structure(
        &self,
        points: &PointTable,
        structure: &Structure,
    ) -> Result<Fitted, Error> {
        require_points(points)?;
        let (key, mut attached) = (points.point_key(), points.clone());
        let structure = structure.respelled(key.levels());
        let mut warnings: Vec<_> = attached
            .attach_to(structure.clone(), key.name(), key.name())?
            .into_iter()
            .map(Warning::Structure)
            .collect();
        let figure = self.figure(attached.structure(key.name())?.figures()?, &mut warnings)?;
        let own_name = |name: &str| vec![name.to_owned()];
        let rig = rig::of_structure(
            &structure,
            &targets(&figure, &figure.points.iter().map(|name| own_name(name)).collect::<Vec<_>>()),
        )?;
        let sources: Vec<_> = rig
            .nodes()
            .iter()
            .map(|node| if node.is_end_site() { Vec::new() } else { own_name(node.name()) })
            .collect();
        self.fit(rig, &targets(&figure, &sources), sources, points, warnings)
    }

    fn figure(&self, figures: Vec<Figure>, warnings: &mut Vec<Warning>) -> Result<Figure, Error> {
        let mut own = Vec::new();
        let figure = Figure::choose(figures, self.individual.as_deref(), &mut own)?;
        warnings.extend(own.into_iter().map(Warning::Structure));
        Ok(figure)
    }

    fn fit(
        &self,
        rig: Skeleton,
        targets: &[Option<Target>],
        sources: Vec<Vec<String>>,
        points: &PointTable,
        mut warnings: Vec<Warning>,
    ) -> Result<Fitted, Error> {
        let fps = points.row_rate().unwrap_or(USUAL_FPS);
        warnings.extend(points.fps().is_none().then_some(Warning::RateAssumed { fps }));
        let (body, root) = body::of(&rig)?;
        let model = Model::new(&body, root, &self.limits)?;
        let own: Vec<_> = model.rig_nodes().map(|node| targets[node].clone()).collect();
        if own.iter().all(Option::is_none) {
            matching::check_count(&rig, |_| false, points.point_key().levels(), true)?;
        }
        let noise = solve::noise(&model, &own);
        let solution = solve::solve(&model, own, if self.keep_jitter { 0.0 } else { noise }, fps)?;
        let take = body::take(body, &model, solution, fps)?.with_ground_of(&rig)?;
        let guess = take.guess_axes(self.up)?;
        warnings.extend(guess.up_assumed.then_some(Warning::UpAssumed));
        let positions = take.world_positions(Space::Node)?;
        Ok(Fitted {
            noise,
            ..Fitted::measure(
                take.with_axes(guess.axes),
                &positions.values(),
                targets,
                sources,
                warnings,
            )
        })
    }
}

fn require_points(points: &PointTable) -> Result<(), Error> {
    match points.dimensions() {
        3 if points.row_count() == 0 => Err(osteon_structure::Error::NothingSeen.into()),
        3 => Ok(()),
        _ => Err(osteon_structure::Error::Flat { what: "fitting a rig" }.into()),
    }
}

/// For each list of points, the path of their mean; `None` if that is never seen.
fn targets(figure: &Figure, sources: &[Vec<String>]) -> Vec<Option<Target>> {
    let (width, positions) = (figure.points.len(), figure.positions.as_chunks::<3>().0);
    let columns: std::collections::HashMap<_, _> = figure.points.iter().zip(0..).collect();
    // Scores may exceed 1, or all be far below it.
    let best = figure.confidence.iter().flatten().copied().fold(0.0, f64::max);
    let weight = |cell: usize| {
        figure
            .confidence
            .as_ref()
            .map(|confidence| confidence[cell] / best)
            .filter(|weight| !weight.is_nan())
            .map_or(1.0, |weight| weight.clamp(0.0, 1.0))
    };
    let target = |names: &Vec<String>| {
        let columns: Vec<usize> = names
            .iter()
            .map(|name| columns.get(name).copied())
            .collect::<Option<_>>()
            .filter(|_| !names.is_empty())?;
        let sample = |frame: usize| {
            let cells = || columns.iter().map(|column| frame * width + column);
            let mean =
                cells().map(|cell| solve::Vector::from(positions[cell])).sum::<solve::Vector>()
                    / columns.len() as f64;
            if mean.x.is_nan() {
                (solve::Vector::zeros(), 0.0)
            } else {
                (mean, cells().map(weight).fold(1.0, f64::min))
            }
        };
        let (positions, weights): (Vec<_>, Vec<_>) = (0..figure.times.len()).map(sample).unzip();
        Target::new(positions, weights)
    };
    sources.iter().map(target).collect()
}
