//! From recordings to the tables of points that panels show.

use std::borrow::Cow;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

use osteon_io::rotation::SignedAxis;
use osteon_io::skeleton::{Skeleton, Space};
use osteon_io::structure::{Cleaning, PointTable, Preset, Structure, point_table};
use osteon_io::{Content, Error, Lab, Recording, Warning};

use crate::Result;
use crate::options::View;
use crate::upright::up_of;

/// The rate of a file that states none.
const USUAL_FPS: f64 = 30.0;

/// What one panel shows.
pub struct Subject {
    pub file: Option<PathBuf>,
    pub title: String,
    /// Its times are seconds.
    pub table: PointTable,
    pub up: SignedAxis,
    /// A rig's own bones, which are drawn whatever structure it is measured with.
    pub rig: Option<Structure>,
    /// The point of a rig that the body hangs from. Those above it belong to the ground.
    pub hips: Option<String>,
    /// Whether to give the angles and findings of the table's structure.
    pub measured: bool,
    /// The least confidence of a point that is drawn or measured, where the table has less.
    least_confidence: Option<f64>,
    pub lab: Lab,
    pub warnings: Vec<Warning>,
}

pub fn prepare(recordings: Vec<Recording>, view: &View) -> Result<Vec<Subject>> {
    let titles: Vec<_> = recordings.iter().map(|own| title(own, &recordings)).collect();
    let subject = |(recording, title): (Recording, _)| {
        let file = recording.path().map(Path::to_owned);
        Subject::new(recording, title, view).map_err(|error| error.about(file.as_deref()))
    };
    let mut subjects =
        recordings.into_iter().zip(titles).map(subject).collect::<Result<Vec<_>>>()?;
    view.structure.iter().try_for_each(|structure| attach(structure, &mut subjects))?;
    Ok(subjects)
}

/// The file's name, or its path where another file has that name.
fn title(recording: &Recording, all: &[Recording]) -> String {
    let Some(file) = recording.path() else { return String::new() };
    let (mut others, name) = (all.iter().filter_map(Recording::path), file.file_name());
    let is_shared = others.any(|other| other != file && other.file_name() == name);
    let name = name.filter(|_| !is_shared).unwrap_or(file.as_os_str()).display();
    recording.chosen_clip_name().map_or_else(|| name.to_string(), |clip| format!("{name}: {clip}"))
}

/// The point that a rig's body hangs from, and the structure that `check` and `angles` use for it.
fn anatomy_of(rig: &Skeleton) -> (String, Structure) {
    let node = rig.joint_nodes()[rig.body_root().index()];
    let hips = Structure::from_skeleton(rig, Space::Node).points()[node.index()].clone();
    (hips, Structure::from_skeleton(rig, Space::Joint))
}

impl Subject {
    fn new(recording: Recording, title: String, view: &View) -> Result<Self> {
        let (file, is_rig) = (recording.path().map(Path::to_owned), recording.is_rig());
        let (mut up, lab, mut warnings) = (recording.stated_up(), recording.lab()?, Vec::new());
        let mut anatomy = if let Content::Gltf(asset) = recording.content() {
            Some(anatomy_of(asset.skeleton()))
        } else {
            None
        };
        let mut table = if let Content::Bvh(_) | Content::Amass(_) | Content::Take(_) =
            recording.content()
        {
            let take = recording.grounded_take()?.add_to(&mut warnings);
            drop(recording);
            (up, anatomy) = (Some(take.skeleton().axes().up()), Some(anatomy_of(take.skeleton())));
            let mut table = point_table(&take, Space::Node)?;
            if !view.keep_calibration && take.starts_with_calibration_pose()? {
                let message = "its first frame is a calibration pose, and is left out";
                warnings.push(Warning::new("calibration_pose_hidden", message));
                table = table.select_frames(1..);
            }
            // Only now, so that no calibration pose is blended into the motion.
            view.fps.into_iter().try_fold(table, PointTable::resample)?
        } else {
            let reader = recording.reader().clone().end_sites(true);
            let reread =
                recording.with_reader(view.fps.into_iter().fold(reader, |it, fps| it.fps(fps)));
            let is_array = matches!(recording.content(), Content::Array(_));
            drop(recording);
            // An array that holds no positions is likely to be a tensor.
            let hinted = |error: Error| match is_array && error.option().is_none() {
                true => Error::unfit(error.problem(), "like"),
                false => error,
            };
            reread.into_points().map_err(hinted)?.add_to(&mut warnings)
        };
        table = part(table, view, &mut warnings)?;
        let up = up.map_or_else(|| up_of(&table, &mut warnings), Ok)?;
        let own = table.structure("keypoint").ok().map(|attached| attached.structure().clone());
        let measured = view.angles && own.is_some();
        let (hips, joints) = anatomy.unzip();
        if let Some(joints) = joints.filter(|_| measured) {
            table.attach(joints)?;
        }
        let is_masked = view.min_confidence.is_none() && (view.angles || view.structure.is_some());
        Ok(Self {
            file,
            title,
            table,
            up,
            hips,
            rig: own.filter(|_| is_rig),
            measured,
            least_confidence: is_masked.then_some(Cleaning::USUAL_CONFIDENCE),
            lab,
            warnings,
        })
    }

    /// The table less the points that `Recording::angles` leaves out.
    pub fn trusted(&self) -> Cow<'_, PointTable> {
        let mut table = Cow::Borrowed(&self.table);
        if let Some(least) = self.least_confidence.filter(|_| self.table.has_confidence()) {
            table.to_mut().mask(least);
        }
        table
    }
}

/// The part of the table that was asked for, with its times in seconds.
fn part(mut table: PointTable, view: &View, warnings: &mut Vec<Warning>) -> Result<PointTable> {
    let times = table.times();
    if times.is_empty() {
        return Err(Error::unfit("it has no frames to show", None));
    } else if table.fps().is_none() {
        let message = format!("it has no frame rate, and plays at {USUAL_FPS}");
        warnings.extend((times.len() > 1).then(|| Warning::new("rate_assumed", message)));
        table = table.with_fps(USUAL_FPS)?;
    }
    if view.start.is_some() || view.end.is_some() {
        let times = table.times();
        let (first, length) = (times[0], times[times.len() - 1] - times[0]);
        let frame = |seconds: f64| table.frame_at(first + seconds);
        let frames = frame(view.start.unwrap_or(0.0))..=frame(view.end.unwrap_or(length));
        table = table.select_frames(frames);
        if table.row_count() == 0 {
            let message =
                format!("it has no frames in the part chosen; it lasts {length:.2} seconds");
            return Err(Error::unfit(message, "start"));
        }
    }
    if let Some(least) = view.min_confidence {
        table.mask(least);
    }
    Ok(table)
}

/// Attaches the structure to the subjects that it fits.
fn attach(structure: &Structure, subjects: &mut [Subject]) -> Result<()> {
    let is_preset = structure.source().is_some_and(|source| source.parse::<Preset>().is_ok());
    let fitted = |subject: &Subject| {
        let names = subject.table.point_key().levels();
        let spelled = if is_preset { structure.respelled(names) } else { structure.clone() };
        let mut known: HashSet<_> = names.iter().map(String::as_str).collect();
        let found = spelled.points().iter().filter(|point| known.contains(point.as_str())).count();
        // A rig shares a few names, such as `Head`, with nearly any structure.
        let least = if subject.rig.is_some() { spelled.points().len() / 2 + 1 } else { 1 };
        known.extend(spelled.computed_points());
        let is_known = |&point: &usize| known.contains(spelled.points()[point].as_str());
        let has_bone = spelled.ends().iter().any(|ends| ends.iter().all(is_known));
        (found >= least && (has_bone || spelled.ends().is_empty())).then(|| spelled.clone())
    };
    let fits: Vec<_> = subjects.iter().map(fitted).collect();
    if fits.iter().all(Option::is_none) {
        let few = |names: &[String]| names[..names.len().min(5)].join(", ");
        let message = format!(
            "the structure fits no file: its points start {}, and those of {} start {}",
            few(structure.points()),
            subjects[0].title,
            few(subjects[0].table.point_key().levels())
        );
        return Err(Error::unfit(message, None));
    }
    for (subject, fit) in subjects.iter_mut().zip(fits) {
        if let Some(structure) = fit {
            let structure = subject
                .lab
                .calibrate_if_possible(&structure, &subject.table)
                .add_to(&mut subject.warnings);
            subject.warnings.extend(subject.table.attach(structure)?.iter().map(Warning::from));
            subject.measured = true;
        } else {
            let message = "it has too few of the structure's points, and is shown without it";
            subject.warnings.push(Warning::new("structure_unfit", message));
        }
    }
    Ok(())
}
