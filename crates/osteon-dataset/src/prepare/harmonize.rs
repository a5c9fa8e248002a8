//! What is done to each BVH file to make it like the others.

use osteon_bvh::{Document, Extracted, Warning};
use osteon_motion::{Motion, Take};
use osteon_rotation::{EulerOrder, Representation, SignedAxis};
use osteon_skeleton::{Skeleton, Space};
use serde::{Deserialize, Serialize};

use super::options::Settings;
use super::plan::commonest;
use super::{Bones, Prepare};
use crate::LoadedClip;
use crate::error::Cause;
use crate::manifest::{Body, Contents, Rig};

/// Beyond this, a rate is more likely a mistake, such as a frame time in milliseconds.
const MOST_UPSAMPLING: f64 = 16.0;

/// Everything that decides a clip, besides its file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Recipe {
    settings: Settings,
    pub(super) contents: Contents,
    rig: Rig,
    fps: Option<f64>,
    /// Whether the rate was asked for, so that resampling needs no remark.
    fps_given: bool,
    share_bones: bool,
    usual: Usual,
    stance: Stance,
}

/// How most of the files are, before anything is turned.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Usual {
    up: SignedAxis,
    rest_up: Option<SignedAxis>,
    /// The height of the body's lowest joint.
    ground: f64,
}

impl Settings {
    pub(super) fn extract(&self, document: &Document) -> Result<Extracted, Cause> {
        if document.frame_count() == 0 {
            return Err("it has no frames".into());
        }
        Ok(document.extract(&self.reading)?)
    }
}

/// The mean of `measure` of the lowest joint's height along `up`.
pub(super) fn mean_lowest(
    take: &Take,
    up: SignedAxis,
    measure: impl Fn(f64) -> f64,
) -> Result<f64, Cause> {
    let positions = take.world_positions(Space::Joint)?;
    let is_finite = positions.values::<f64>().iter().all(|value| value.is_finite());
    let lowest = |frame: &[f64]| {
        frame
            .chunks(3)
            .map(|point| point[up.axis().index()] * up.sign())
            .fold(f64::INFINITY, f64::min)
    };
    let total: f64 =
        positions.values().chunks(positions.frame_len()).map(|frame| measure(lowest(frame))).sum();
    Some(total / take.frame_count().max(1) as f64)
        .filter(|mean| is_finite && mean.is_finite())
        .ok_or("a position is not finite".into())
}

fn total_length(skeleton: &Skeleton) -> f64 {
    skeleton.nodes()[1..].iter().map(|node| node.rest().translation.norm()).sum()
}

/// Which way a rest pose stands and faces, where that is clear.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Stance {
    up: Option<SignedAxis>,
    forward: Option<SignedAxis>,
}

impl Stance {
    /// Turns the take's rest pose to match, so that equal poses have equal rotations.
    fn align(self, mut take: Take) -> Result<Take, Cause> {
        if let Some(up) =
            self.up.filter(|&up| take.skeleton().rest_up().is_some_and(|own| own != up))
        {
            take = take.with_rest_up(up)?;
        }
        if let Some(forward) = self
            .forward
            .filter(|&forward| take.skeleton().rest_forward().is_some_and(|own| own != forward))
        {
            take = take.with_rest_forward(forward)?;
        }
        Ok(take)
    }
}

impl Recipe {
    /// `samples` starts with the first clip.
    pub(super) fn new(
        options: &Prepare,
        samples: &[Extracted],
        orders: Vec<EulerOrder>,
        usual_fps: f64,
    ) -> Result<Self, Cause> {
        // A body that points as its rest pose does is very likely upright; another may be lying
        // down.
        let votes = samples
            .iter()
            .filter(|sample| !sample.warnings.contains(&Warning::UpAssumed))
            .flat_map(|sample| {
                let skeleton = sample.take.skeleton();
                std::iter::repeat_n(
                    sample,
                    if skeleton.rest_up() == Some(skeleton.axes().up()) { 5 } else { 1 },
                )
            });
        let votes: Vec<_> = votes.collect();
        let typical = &commonest(votes.iter().map(|sample| sample.take.skeleton().axes().up()))
            .map_or(&samples[0], |index| votes[index])
            .take;
        let up = typical.skeleton().axes().up();
        let usual = Usual {
            up,
            rest_up: typical.skeleton().rest_up(),
            ground: mean_lowest(typical, up, |height| height)?,
        };
        let typical = typical.with_up(options.up.unwrap_or(up))?;

        let bones = match &options.bones {
            Bones::Own => None,
            Bones::First => Some(&samples[0].take),
            Bones::Of(take) => Some(&**take),
        };
        let mut skeleton = Skeleton::clone(typical.skeleton());
        let stance = Stance { up: skeleton.rest_up(), forward: skeleton.rest_forward() };
        if let Some(bones) = bones {
            if let Some(difference) = bones.skeleton().hierarchy_difference(&skeleton) {
                return Err(format!(
                    "the skeleton whose bones are to be shared is another tree: {difference}"
                )
                .into());
            }
            let aligned = stance.align(bones.with_up(skeleton.axes().up())?)?;
            skeleton = skeleton.with_rest_pose(&aligned.skeleton().rest_pose())?;
        }
        let orders =
            options.euler_order.map_or(orders, |order| vec![order; skeleton.joint_count()]);
        let feet = match options.feet.as_deref() {
            None => Vec::new(),
            Some([]) => Some(skeleton.feet())
                .filter(|feet| !feet.is_empty())
                .ok_or(osteon_motion::Error::NoFeet)?,
            Some(names) => {
                names.iter().map(|name| skeleton.find_joint(name)).collect::<Result<_, _>>()?
            }
        };
        if let Some(fps) = options.fps {
            typical.slice(..1)?.resample(fps)?;
        }
        let rig = Rig {
            representation: options.representation,
            feet,
            skeleton: skeleton.with_euler_orders(&orders)?.into(),
        };
        let fps = options.fps.or((!options.settings.keep_fps).then_some(usual_fps));
        Ok(Self {
            settings: options.settings.clone(),
            contents: options.contents(Body::Rig(rig.clone()))?,
            rig,
            fps,
            fps_given: options.fps.is_some(),
            share_bones: bones.is_some(),
            usual,
            stance,
        })
    }

    pub(super) fn clip(&self, name: &str, bytes: &[u8]) -> Result<LoadedClip, Cause> {
        let Extracted { mut take, warnings, .. } =
            self.settings.extract(&Document::from_bytes(bytes)?)?;
        let (contents, up_assumed) = (&self.contents, warnings.contains(&Warning::UpAssumed));
        let takes_usual_up = up_assumed && self.usual.up != take.skeleton().axes().up();
        let mut notes: Vec<_> = warnings
            .iter()
            .filter(|warning| !takes_usual_up || **warning != Warning::UpAssumed)
            .map(ToString::to_string)
            .collect();

        let calibration_pose = take.starts_with_calibration_pose()?;
        if calibration_pose && self.settings.drop_calibration {
            take = take.slice(1..)?;
        }
        take = self.upright(take, up_assumed, &mut notes)?;
        if let Some(fps) = self.fps.filter(|&fps| fps != take.fps()) {
            if !self.fps_given && fps > MOST_UPSAMPLING * take.fps() {
                return Err(format!("its {} fps is far below the usual {fps}; check its frame time, or ask for a rate", take.fps()).into());
            }
            notes.extend(
                (!self.fps_given).then(|| {
                    format!("resampled from {} to {fps} fps, like most clips", take.fps())
                }),
            );
            take = take.resample(fps)?;
        }
        if self.share_bones {
            take = take.retarget(&self.rig.skeleton)?;
        } else if let 0.0..0.25 | 4.0.. =
            total_length(take.skeleton()) / total_length(&self.rig.skeleton)
        {
            notes.push("its size differs over fourfold from the first upright clip's; are its units the same?".to_owned());
        }
        let orders = self.rig.skeleton.euler_orders();
        if take.skeleton().euler_orders() != orders {
            notes.extend(
                (self.rig.representation == Representation::Euler)
                    .then(|| "its Euler angles are converted to the dataset's orders".to_owned()),
            );
            take = take.with_skeleton(take.skeleton().with_euler_orders(&orders)?)?;
        }
        let foot_contacts =
            (!self.rig.feet.is_empty()).then(|| take.foot_contacts(&self.rig.feet)).transpose()?;
        if let Some(space) = contents.positions {
            take = take.with_positions(space, contents.centering)?;
        }
        let rotations = take
            .arrays()
            .require_joint_rot("preparing")?
            .convert_as(self.rig.rotation_format(), contents.dtype)?;
        take = take.with_arrays(
            take.arrays().to_builder().joint_rot(rotations.array(), rotations.format()).build()?,
        )?;
        take = if contents.center_root { take.center_root()? } else { take }.cast(contents.dtype);

        let mut clip = LoadedClip {
            foot_contacts: foot_contacts.map(|contacts| contacts.cast(contents.dtype)),
            ..LoadedClip::new(name.to_owned(), Motion::Take(take))
        };
        (clip.info.calibration_pose, clip.info.warnings) =
            (calibration_pose && !self.settings.drop_calibration, notes);
        Ok(clip)
    }

    /// Turns the clip to the dataset's up axis.
    fn upright(
        &self,
        mut take: Take,
        up_assumed: bool,
        notes: &mut Vec<String>,
    ) -> Result<Take, Cause> {
        let (own, usual, model) = (take.skeleton().axes().up(), &self.usual, &self.rig.skeleton);
        if own != usual.up {
            // Someone who crawls or lies down points along the floor. If the rig is the usual one,
            // believe whichever axis puts the body on the usual ground.
            let off_the_ground =
                |up| mean_lowest(&take, up, |height| (height - usual.ground).abs());
            let lying = take.skeleton().rest_up() == usual.rest_up
                && off_the_ground(usual.up)? <= off_the_ground(own)?;
            if up_assumed || lying {
                notes.push(format!(
                    "the body does not point up; it is taken to be lying or bent over, with {} up like most clips",
                    usual.up
                ));
                let axes = take.guess_axes(Some(usual.up))?.axes;
                take = take.with_axes(axes);
            } else if own != model.axes().up() {
                notes.push(format!("turned from {own} up to {} up", model.axes().up()));
            } else {
                notes.push(format!(
                    "not turned: unlike most clips, it is taken to have {own} up already"
                ));
            }
        }
        self.stance.align(take.with_up(model.axes().up())?)
    }
}
