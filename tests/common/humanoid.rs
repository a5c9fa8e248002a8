//! A person, in the many ways that rigs spell and build one.

use std::f64::consts::TAU;

use osteon::anim::{BoundClip, Controller, State, StateMachine, Transition};
use osteon::nalgebra::{UnitQuaternion, Vector3};
use osteon::prelude::*;
use osteon::rotation::{from_wxyz, to_wxyz};
use osteon::skeleton::{Node, Role, Side};

pub type Rotation = UnitQuaternion<f64>;

/// Hips, spine, neck and head; then collar, arm, elbow, wrist, hip, knee, ankle and toes. `*` is
/// the side, `#` a number along a chain and `~` a space.
pub const NAMINGS: [([&str; 2], &str); 9] = [
    (
        ["Left", "Right"],
        "Hips Spine# Neck# Head *Shoulder *Arm *ForeArm *Hand *UpLeg *Leg *Foot *ToeBase",
    ),
    (
        ["l", "r"],
        "pelvis spine_0# neck_0# head clavicle_* upperarm_* lowerarm_* hand_* thigh_* calf_* foot_* ball_*",
    ),
    (
        ["L", "R"],
        "Hips Chest# Neck# Head Shoulder_* UpperArm_* LowerArm_* Hand_* UpperLeg_* LowerLeg_* Foot_* Toes_*",
    ),
    (["l", "r"], "hip abdomen# neck# head *Collar *Shldr *ForeArm *Hand *Thigh *Shin *Foot *Toe"),
    (
        ["L", "R"],
        "Bip01~Pelvis Bip01~Spine# Bip01~Neck# Bip01~Head Bip01~*~Clavicle Bip01~*~UpperArm Bip01~*~Forearm \
        Bip01~*~Hand Bip01~*~Thigh Bip01~*~Calf Bip01~*~Foot Bip01~*~Toe0",
    ),
    (
        ["left", "right"],
        "pelvis spine# neck# head *_collar *_shoulder *_elbow *_wrist *_hip *_knee *_ankle *_foot",
    ),
    (
        ["l", "r"],
        "root thorax# lowerneck# head *clavicle *humerus *radius *hand *femur *tibia *foot *toes",
    ),
    (
        ["L", "R"],
        "spine spine.00# spine.01# spine.020 shoulder.* upper_arm.* forearm.* hand.* thigh.* shin.* foot.* toe.*",
    ),
    (
        ["L", "R"],
        "torso_0 torso_# neck_# neck_9 clav_* arm_*_1 arm_*_2 arm_*_3 leg_*_1 leg_*_2 leg_*_3 leg_*_5",
    ),
];

/// A rig in a T-pose, in metres, with +y up, facing +z, and standing on y = 0.
#[derive(Clone, Debug)]
pub struct Build {
    pub naming: usize,
    pub spine: usize,
    pub neck: usize,
    /// Whether the hips hang from a node on the ground.
    pub ground: bool,
    /// Whether it has twist bones and, on the ground, IK controls.
    pub helpers: bool,
    pub thigh: f64,
    pub shin: f64,
    pub hip_width: f64,
}

impl Default for Build {
    fn default() -> Self {
        let (thigh, shin, hip_width) = (0.43, 0.41, 0.18);
        Self { naming: 0, spine: 2, neck: 1, ground: false, helpers: false, thigh, shin, hip_width }
    }
}

impl Build {
    /// The rig, with the role that each joint was built for.
    pub fn rig(&self) -> (Skeleton, Vec<Option<Role>>) {
        let (sides, names) = NAMINGS[self.naming];
        let names: Vec<_> = names.split_whitespace().map(|name| name.replace('~', " ")).collect();
        let (mut nodes, mut roles) = (Vec::new(), Vec::new());
        let mut add = |name: String, parent: Option<usize>, offset: [f64; 3], role| {
            match parent.filter(|_| name.is_empty()) {
                Some(parent) => nodes.push(Node::end_site("End Site", parent, offset)),
                None => {
                    nodes.push(Node::joint(name, parent, offset));
                    roles.push(role);
                }
            }
            Some(nodes.len() - 1)
        };
        let ground = self.ground.then(|| add("Reference".into(), None, [0.0; 3], None)).flatten();
        let height = self.thigh + self.shin + 0.13;
        let hips = add(names[0].clone(), ground, [0.0, height, 0.0], Some(Role::Hips));
        let mut chain = |from, name: &str, count: usize, length: f64, role| {
            (1..=count).fold(from, |above, link| {
                let offset = [0.0, length / count as f64, 0.0];
                add(name.replace('#', &link.to_string()), above, offset, Some(role))
            })
        };
        let chest = chain(hips, &names[1], self.spine, 0.34, Role::Spine);
        let neck = chain(chest, &names[2], self.neck, 0.18, Role::Neck);
        let head = chain(neck, &names[3], 1, 0.1, Role::Head);
        add(String::new(), head, [0.0, 0.16, 0.0], None);
        // Depth first, as in a BVH file.
        let (left, right) = ((Side::Left, sides[0], 1.0), (Side::Right, sides[1], -1.0));
        for (limb, (side, word, x)) in [(0, left), (0, right), (1, left), (1, right)] {
            let arm = [[0.04, 0.13, 0.0], [0.14, 0.0, 0.0], [0.29, 0.0, 0.0], [0.26, 0.0, 0.0]];
            let leg = [
                [self.hip_width / 2.0, -0.05, 0.0],
                [0.0, -self.thigh, 0.0],
                [0.0, -self.shin, 0.0],
                [0.0, -0.06, 0.13],
            ];
            let ([upper, fore, hand], [thigh, shin, foot]) = (Role::arm(side), Role::leg(side));
            for (from, first, offsets, roles, tip) in [
                (chest, 4, arm, [Role::Collar(side), upper, fore, hand], [0.17 * x, 0.0, 0.0]),
                (hips, 8, leg, [thigh, shin, foot, Role::Toes(side)], [0.0, 0.0, 0.07]),
            ]
            .into_iter()
            .skip(limb)
            .take(1)
            {
                let mut above = from;
                for (link, ([a, b, c], role)) in offsets.into_iter().zip(roles).enumerate() {
                    let (name, mut offset) =
                        (names[first + link].replace('*', word), [a * x, b, c]);
                    if self.helpers && [fore, hand, shin].contains(&role) {
                        offset = offset.map(|length| length / 2.0);
                        let twist = names[first + link - 1].replace('*', word) + "_twist";
                        above = add(twist, above, offset, None);
                    }
                    above = add(name, above, offset, Some(role));
                }
                add(String::new(), above, tip, None);
            }
            if self.helpers && self.ground && limb == 1 {
                add(names[10].replace('*', word) + "_IK", ground, [0.1 * x, 0.08, 0.0], None);
            }
        }
        (Skeleton::new(nodes).unwrap(), roles)
    }

    /// `pose` gives the hips' position and each role's rotation vector at a time.
    pub fn moving(
        &self,
        frames: usize,
        fps: f64,
        pose: impl Fn(f64, Role) -> [f64; 3],
        path: impl Fn(f64) -> [f64; 3],
    ) -> Take {
        let (rig, roles) = self.rig();
        let times = || (0..frames).map(|frame| frame as f64 / fps);
        let share = |role| roles.iter().filter(|own| **own == Some(role)).count() as f64;
        let turns = times().flat_map(|time| {
            let turn = |role| pose(time, role).map(|angle| angle / share(role));
            roles.iter().flat_map(|role| role.map_or([0.0; 3], turn)).collect::<Vec<_>>()
        });
        let turns = Array::new(turns.collect::<Vec<_>>(), [frames, roles.len(), 3]).unwrap();
        let mut arrays = MotionArrays::builder().joint_rot(turns, Representation::AxisAngle);
        if self.ground {
            let rests: Vec<[f64; 3]> =
                rig.joints().map(|it| it.rest().translation.into()).collect();
            let offsets = times().flat_map(|time| [&[[0.0; 3], path(time)], &rests[2..]].concat());
            let offsets =
                Array::new(offsets.flatten().collect::<Vec<_>>(), [frames, roles.len(), 3]);
            arrays = arrays.root_pos(vec![[0.0; 3]; frames]).joint_offset(offsets.unwrap());
        } else {
            arrays = arrays.root_pos(times().map(path).collect::<Vec<_>>());
        }
        Take::new(rig, arrays.build().unwrap(), fps).unwrap()
    }

    /// Two seconds of striding along a slant, far from the origin. The feet slide.
    pub fn striding(&self) -> Take {
        let pose = |time: f64, role: Role| {
            let x = if role.side() == Some(Side::Right) { -1.0 } else { 1.0 };
            let swing = (TAU * time).sin() * x;
            match role {
                Role::Hips => [0.05, 0.3 + 0.1 * swing, 0.03 * swing],
                Role::Spine => [0.1, -0.2 * swing, 0.0],
                Role::Head => [0.1 * swing, 0.2 * swing, 0.0],
                Role::UpperArm(_) => [0.2 * swing, 0.2 * swing * x, -1.2 * x],
                Role::Forearm(_) => [0.0, (-0.7 + 0.2 * swing) * x, 0.0],
                Role::Hand(_) => [0.2 * swing, 0.0, 0.1],
                Role::Thigh(_) => [-0.2 - 0.5 * swing, 0.05 * x, 0.0],
                Role::Shin(_) => [0.55 + 0.45 * swing, 0.0, 0.0],
                Role::Foot(_) => [-0.2 + 0.1 * swing, 0.0, 0.0],
                _ => [0.0; 3],
            }
        };
        let height = self.thigh + self.shin + 0.1;
        self.moving(61, 30.0, pose, |time| [1.0 + 0.4 * time, height, 1.3 * time - 4.0])
    }

    /// Two strides of a second each along +z. Each foot is flat and still on a floor at this height
    /// for half of a stride, while the hips turn and sway.
    pub fn walking(&self, floor: f64) -> Take {
        let leg = self.thigh + self.shin;
        let path = |time: f64| {
            Vector3::new(0.03 * (TAU * time).sin(), floor + 0.13 + 0.9 * leg, leg * time)
        };
        let pose = |time: f64, role: Role| {
            let hips = Rotation::new(Vector3::y() * 0.2 * (TAU * time).cos());
            let (x, time_of_foot) =
                if role.side() == Some(Side::Right) { (-1.0, time + 0.5) } else { (1.0, time) };
            let swing = (2.0 * time_of_foot.fract() - 1.0).max(0.0);
            let ahead = 0.25 + time - time_of_foot.fract() + swing * swing * (3.0 - 2.0 * swing);
            let ankle =
                Vector3::new(0.1 * x, floor + 0.08 + 0.1 * (TAU * swing / 2.0).sin(), leg * ahead);
            let span =
                ankle - path(time) - hips * Vector3::new(self.hip_width / 2.0 * x, -0.05, 0.0);
            let bend = ((span.norm_squared() - self.thigh.powi(2) - self.shin.powi(2))
                / (2.0 * self.thigh * self.shin))
                .acos();
            let knee = Rotation::new(Vector3::x() * bend);
            let chord = -Vector3::y() * self.thigh - knee * Vector3::y() * self.shin;
            let thigh = Rotation::rotation_between(&chord, &span).unwrap();
            let turn = match role {
                Role::Hips => hips,
                Role::Thigh(_) => hips.inverse() * thigh,
                Role::Shin(_) => knee,
                Role::Foot(_) => (thigh * knee).inverse(),
                _ => Rotation::identity(),
            };
            turn.scaled_axis().into()
        };
        self.moving(61, 30.0, pose, |time| path(time).into())
    }
}

/// One cycle in which the thighs swing by this many radians, and the head nods.
pub fn gait(name: &str, seconds: f64, swing: f64) -> BoundClip {
    let pose = |time: f64, role| match role {
        Role::Thigh(_) => [swing * (TAU * time / seconds).sin(), 0.0, 0.0],
        Role::Head => [0.2 * (TAU * time / seconds).sin(), 0.0, 0.0],
        _ => [0.0; 3],
    };
    let take = Build::default().moving(21, 20.0 / seconds, pose, |time| [0.0, 1.0, swing * time]);
    Clip::from_take(name, &take).unwrap().bind(take.skeleton()).unwrap()
}

/// It idles, walks and runs by `speed`, and jumps for a second on `jump`.
pub fn character() -> Controller {
    let clips = [
        gait("idle", 3.0, 0.0),
        gait("walk", 1.0, 0.5),
        gait("run", 0.6, 0.8),
        gait("jump", 1.0, 0.3),
    ];
    let machine = StateMachine::new()
        .parameter("speed", 0.0)
        .trigger("jump")
        .state(State::blend("move", "speed", [(0.0, "idle"), (1.0, "walk"), (3.0, "run")]))
        .state(State::clip("jump", "jump").wrap(Wrap::Clamp))
        .transition(Transition::from_any("jump").on("jump"))
        .transition(Transition::new("jump", "move").exit_time(0.9));
    machine.bind(&clips).unwrap()
}

/// Each joint's world rotation, (F, J).
pub fn world_rotations(take: &Take) -> Vec<Rotation> {
    let local = take.arrays().joint_rot().unwrap().quaternions().unwrap();
    let world = take.skeleton().world_rotations(&local).unwrap();
    world.as_chunks().0.iter().map(|&wxyz| from_wxyz(wxyz).unwrap()).collect()
}

/// The path of the first joint that has `role`.
pub fn path_of(take: &Take, role: Role) -> Vec<Vector3<f64>> {
    let (all, rig) = (super::points(&take.world_positions(Space::Joint).unwrap()), take.skeleton());
    all[rig.roles().find(role).unwrap()..].iter().step_by(rig.joint_count()).copied().collect()
}

/// The same motion with each joint's own axes turned by `axes`. With `keep_rest` the rest rotations
/// make up for that; without, they are none, as in a BVH file, and the zero pose is a tangle.
pub fn with_axes_turned(take: &Take, axes: &[Rotation], keep_rest: bool) -> Take {
    let (rig, mut rest) = (take.skeleton(), take.skeleton().rest_pose::<f64>());
    let of = |node: Option<osteon::skeleton::NodeId>| {
        let joint = node.and_then(|node| rig.node_joints()[node.index()]);
        joint.map_or(Rotation::identity(), |joint| axes[joint.index()])
    };
    for (index, node) in rig.nodes().iter().enumerate() {
        let (undo, own) =
            (of(node.parent()).inverse(), of(Some(osteon::skeleton::NodeId::new(index))));
        rest[index].translation = undo * rest[index].translation;
        if keep_rest && !node.is_end_site() {
            rest[index].rotation = undo * rest[index].rotation * own;
        }
    }
    let undo = || rig.joints().map(|joint| of(joint.parent()).inverse()).cycle();
    let turned = super::fit::rotations(take).into_iter().zip(undo()).zip(axes.iter().cycle());
    let turned: Vec<_> =
        turned.flat_map(|((old, undo), own)| to_wxyz(&(undo * old * own))).collect();
    let shape = |width| [take.frame_count(), rig.joint_count(), width];
    let mut arrays = (take.arrays().to_builder())
        .joint_rot(Array::new(turned, shape(4)).unwrap(), Representation::Quaternion);
    if let Some(offsets) = take.arrays().joint_offset() {
        let moved = super::points(offsets).into_iter().zip(undo());
        let moved: Vec<_> = moved.flat_map(|(old, undo)| <[f64; 3]>::from(undo * old)).collect();
        arrays = arrays.joint_offset(Array::new(moved, shape(3)).unwrap());
    }
    let rig = rig.with_rest_pose(&rest).unwrap();
    Take::new(rig, arrays.build().unwrap(), take.fps()).unwrap()
}

/// The take on a rig whose zero pose has every bone along +x, and whose spine is rolled.
pub fn with_bones_along_x(take: &Take) -> Take {
    let rig = take.skeleton();
    let quarter = |axis: Vector3<f64>, count: f64| Rotation::new(axis * count * 90f64.to_radians());
    let axes = (0..rig.joint_count()).map(|joint| match rig.roles().get(joint) {
        Some(Role::Hips) => quarter(Vector3::z(), 1.0),
        Some(Role::Spine | Role::Neck | Role::Head) => {
            quarter(Vector3::z(), 1.0) * quarter(Vector3::x(), 1.0)
        }
        Some(Role::Thigh(_) | Role::Shin(_)) => {
            quarter(Vector3::z(), -1.0) * quarter(Vector3::x(), 2.0)
        }
        Some(Role::Foot(_) | Role::Toes(_)) => quarter(Vector3::y(), -1.0),
        Some(role) if role.side() == Some(Side::Right) => quarter(Vector3::z(), 2.0),
        _ => Rotation::identity(),
    });
    with_axes_turned(take, &axes.collect::<Vec<_>>(), false)
}
