//! From a skeleton and clips to GLB.

pub(crate) mod animation;
pub(crate) mod binary;
pub(crate) mod json;
mod rig;
mod trim;

use osteon_anim::Clip;
use osteon_motion::Take;
use osteon_rotation::nalgebra::Vector3;
use osteon_rotation::{AxisTurn, SignedAxis};
use osteon_skeleton::{Axes, Node, Skeleton, Space, Transform};
use serde_json::json;

use self::binary::Binary;
use self::json::{Object, raw};
use self::rig::{inverse_binds, node, nodes};
use crate::extras::{self, FileExtras};
use crate::{Error, Warning};

/// Writes GLB: a node for each joint and end site, one skin, and an animation for each clip.
///
/// glTF's conventions are +y up and metres. The motion is turned to +y, and [`Self::scale`] brings
/// it to metres.
///
/// ```
/// # use osteon_gltf::motion::{MotionArrays, Take};
/// # use osteon_gltf::{rotation::EulerOrder, skeleton::Skeleton};
/// # let arrays = MotionArrays::builder()
/// #     .root_pos(vec![[0.0, 1.0, 0.0], [2.0, 1.0, 0.0]])
/// #     .joint_rot(vec![[[0.0; 3]; 2]; 2], EulerOrder::Zxy)
/// #     .build()?;
/// # let take = Take::new(Skeleton::chain(&[[0.0; 3], [0.0, 0.5, 0.0]])?, arrays, 30.0)?;
/// use osteon_gltf::{Asset, Writer};
///
/// let glb = Writer::new().scale(0.01).write_take("walk", &take)?.bytes;
/// assert_eq!(Asset::from_bytes(&glb)?.clips()[0].name(), "walk");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
#[must_use]
pub struct Writer {
    y_up: bool,
    pub(crate) scale: f64,
}

/// What a [`Writer`] gives.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Written {
    /// The whole `.glb` file.
    pub bytes: Vec<u8>,
    /// What it does not hold as given.
    pub warnings: Vec<Warning>,
}

impl Default for Writer {
    fn default() -> Self {
        Self { y_up: true, scale: 1.0 }
    }
}

impl Writer {
    /// Turns the motion to +y up, and keeps its lengths.
    pub fn new() -> Self {
        Self::default()
    }

    /// Turns the world so that the skeleton's up axis is +y (default on). Off, with no scale,
    /// every position stays as it is.
    pub fn y_up(mut self, y_up: bool) -> Self {
        self.y_up = y_up;
        self
    }

    /// Multiplies every length, as by 0.01 from centimetres to metres (default 1).
    pub fn scale(mut self, factor: f64) -> Self {
        self.scale = factor;
        self
    }

    /// A skeleton and its clips. End sites, Euler orders, axes, pairs, frame rates and events go in
    /// `extras`, from where [`Reader`](crate::Reader) restores them.
    ///
    /// # Invariants
    ///
    /// - `clips_survive_glb`: read back, the skeleton has the same nodes, and a clip of any
    ///   interpolation the same duration and, within 1e-4 at unit scale, the same world
    ///   transforms at any time.
    /// - `y_up_and_scale_move_the_world`: they turn every position by [`AxisTurn::between`] and
    ///   scale it, within 1e-4 at unit scale.
    ///
    /// # Errors
    ///
    /// [`Error::Unwritable`] for a number beyond `f32`, a scale that is not
    /// positive or a file beyond 4 GiB; and those of [`Clip::nodes`].
    pub fn write(&self, skeleton: &Skeleton, clips: &[Clip]) -> Result<Written, Error> {
        self.encode(skeleton, clips, None)
    }

    /// A take, as one animation of this name with a key at each frame.
    ///
    /// # Invariants
    ///
    /// - `takes_survive_glb`: not turned, it reads back with the same joints, end sites, pairs,
    ///   Euler orders, axes, frame count and rate, and world positions within 1e-4 at unit scale.
    ///
    /// # Errors
    ///
    /// Those of [`Clip::from_take`] and [`Self::write`].
    pub fn write_take(&self, name: &str, take: &Take) -> Result<Written, Error> {
        match take.frame_count() {
            0 => self.encode(take.skeleton(), &[], Some(take.fps())),
            _ => self.write(take.skeleton(), &[Clip::from_take(name, take)?]),
        }
    }

    /// The turn to give a motion that has these axes, and the names of its axes then.
    pub(crate) fn turn(
        &self,
        axes: Axes,
        warnings: &mut Vec<Warning>,
    ) -> Result<(AxisTurn, [String; 2]), Error> {
        if !(self.scale > 0.0 && (self.scale as f32).is_normal()) {
            let what = format!("a scale of {}", self.scale);
            let problem = "pass a positive number that f32 holds";
            return Err(Error::Unwritable { what, problem });
        }
        let up = if self.y_up { SignedAxis::PosY } else { axes.up() };
        warnings.extend((up != SignedAxis::PosY).then_some(Warning::NotYUp { up }));
        let turn = AxisTurn::between(axes.up(), up);
        Ok((turn, [up, turn.apply_to_axis(axes.lateral())].map(|axis| axis.to_string())))
    }

    pub(crate) fn encode(
        &self,
        skeleton: &Skeleton,
        clips: &[Clip],
        empty_take_fps: Option<f64>,
    ) -> Result<Written, Error> {
        let mut warnings = Vec::new();
        let (turn, axes) = self.turn(skeleton.axes(), &mut warnings)?;
        let world = Transform::rigid(Vector3::zeros(), turn.to_quaternion());
        // The scale goes into the lengths themselves, since engines dislike a scaled armature.
        let (pairs, skeleton) = (stated_pairs(skeleton)?, &skeleton.scaled(self.scale)?);

        let mut nodes = nodes(skeleton)?;
        let mut tops: Vec<_> = skeleton.roots().map(|root| root.index()).collect();
        // A skin's joints must have one root between them.
        if tops.len() > 1 || world != Transform::identity() {
            nodes.push(node(&Node::joint("Armature", None, world), &tops)?);
            tops = vec![nodes.len() - 1];
        }
        let mut binary = Binary::default();
        let joints: Vec<_> = skeleton.joint_nodes().iter().map(|joint| joint.index()).collect();
        let mut skin = json!({ "joints": joints, "skeleton": tops[0] });
        if let Some(matrices) = inverse_binds(skeleton, &world)? {
            skin["inverseBindMatrices"] = binary.push("MAT4", 16, &matrices).into();
        }
        let animations = clips.iter().map(|clip| {
            animation::encode(skeleton, |node| node, clip, self.scale, &mut binary, &mut warnings)
        });
        let animations = animations.collect::<Result<Vec<_>, _>>()?;

        let mut root = Object::from([
            ("asset", raw(json!({ "version": "2.0", "generator": "Osteon" }))),
            ("extras", raw(extras::write(FileExtras { axes: Some(axes), pairs, empty_take_fps }))),
            ("scene", raw(0)),
            ("scenes", raw(json!([{ "nodes": tops }]))),
            ("nodes", raw(nodes)),
            ("skins", raw([skin])),
        ]);
        root.extend((!animations.is_empty()).then(|| ("animations", raw(animations))));
        Ok(Written { bytes: binary.into_glb(root, Vec::new())?, warnings })
    }
}

/// The nodes of each left and right pair, unless reading would find the same by their names.
fn stated_pairs(skeleton: &Skeleton) -> Result<Option<Vec<[usize; 2]>>, Error> {
    let pairs = skeleton.pairs(Space::Joint);
    let by_name = Skeleton::new(skeleton.nodes().iter().cloned())?.pairs(Space::Joint);
    let node = |joint: usize| skeleton.joint_nodes()[joint].index();
    Ok((pairs != by_name).then(|| pairs.iter().map(|it| [node(it.left), node(it.right)]).collect()))
}
