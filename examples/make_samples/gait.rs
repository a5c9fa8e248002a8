//! A walk along an arc. Each foot is planted for its stance, and the leg is bent to reach it.

use std::f64::consts::{PI, TAU};

use osteon::nalgebra::{UnitQuaternion, Vector3};
use osteon::skeleton::{Error, Skeleton, Transform};

/// The length of two steps, in body heights.
const STRIDE: f64 = 0.7;
/// The share of a stride for which a foot is on the ground.
const STANCE: f64 = 0.6;

pub struct Walk<'a> {
    pub skeleton: &'a Skeleton,
    pub height: f64,
    pub curvature: f64,
}

fn turn(x: f64, y: f64, z: f64) -> UnitQuaternion<f64> {
    UnitQuaternion::from_scaled_axis(Vector3::new(x, y, z).map(f64::to_radians))
}

/// Rises smoothly from 0 at `from` to 1 at `to`.
fn ease(value: f64, from: f64, to: f64) -> f64 {
    0.5 - 0.5 * (PI * ((value - from) / (to - from)).clamp(0.0, 1.0)).cos()
}

impl Walk<'_> {
    /// The point on the ground and the heading after so many strides.
    fn path(&self, strides: f64) -> (Vector3<f64>, UnitQuaternion<f64>) {
        let distance = strides * STRIDE * self.height;
        let angle = distance * self.curvature;
        let point = match self.curvature {
            0.0 => Vector3::z() * distance,
            _ => Vector3::new(1.0 - angle.cos(), 0.0, angle.sin()) / self.curvature,
        };
        (point, turn(0.0, angle.to_degrees(), 0.0))
    }

    pub fn pose(&self, seconds: f64) -> Result<Vec<Transform>, Error> {
        // Like a pendulum, a shorter leg swings faster.
        let strides = seconds / (1.1 * (self.height / 175.0).sqrt());
        let (sway, swing) = (TAU * strides).sin_cos();
        let (ground, heading) = self.path(strides);
        let bob = 0.521 - 0.011 * (2.0 * TAU * (strides - 0.03)).cos();

        let mut pose = self.skeleton.rest_pose();
        pose[0] = Transform::rigid(
            ground + heading * Vector3::new(0.01 * sway, bob, 0.0) * self.height,
            heading * turn(0.0, -5.0 * swing, 0.0) * turn(0.0, 0.0, 2.0 * sway),
        );
        self.set(&mut pose, "Spine", turn(3.0, 4.0 * swing, -2.0 * sway))?;
        self.set(&mut pose, "Chest", turn(0.0, 5.0 * swing, 0.0))?;
        self.set(&mut pose, "Neck", turn(-2.0, -4.0 * swing, 0.0))?;
        for (side, sign, lag) in [("Left", 1.0, 0.0), ("Right", -1.0, 0.5)] {
            let back = sign * swing;
            self.set(
                &mut pose,
                &format!("{side}Arm"),
                turn(4.0 + 20.0 * back, 0.0, 0.0) * turn(0.0, 0.0, -82.0 * sign),
            )?;
            self.set(
                &mut pose,
                &format!("{side}ForeArm"),
                turn(0.0, -sign * (24.0 - 12.0 * back), 0.0),
            )?;
            self.step(&mut pose, side, sign, strides, lag)?;
        }
        Ok(pose)
    }

    fn set(
        &self,
        pose: &mut [Transform],
        name: &str,
        rotation: UnitQuaternion<f64>,
    ) -> Result<(), Error> {
        pose[self.skeleton.find_node(name)?.index()].rotation = rotation;
        Ok(())
    }

    fn step(
        &self,
        pose: &mut [Transform],
        side: &str,
        sign: f64,
        strides: f64,
        lag: f64,
    ) -> Result<(), Error> {
        let phase = (strides - lag).rem_euclid(1.0);
        let (ground, heading) = self.path(strides - phase + 0.32 + ease(phase, STANCE, 1.0));
        let lift = 0.025 * (PI * ease(phase, STANCE, 1.0)).sin();
        let ball = ground + heading * Vector3::new(0.045 * sign, lift, 0.0) * self.height;
        let heel_rise = 48.0 * (ease(phase, 0.3, 0.68) - ease(phase, 0.68, 1.0));
        let foot = heading * turn(heel_rise, 0.0, 0.0);

        let hip = self.skeleton.find_node(&format!("{side}UpLeg"))?.index();
        let (knee, ankle, toe) = (hip + 1, hip + 2, hip + 3);
        let reach =
            ball - foot * pose[toe].translation - pose[0].to_affine().apply(&pose[hip].translation);
        // Thigh and shin are equally long, so each leaves the line to the ankle by the same angle.
        let bend = (reach.norm() / (2.0 * pose[knee].translation.norm())).acos().to_degrees();
        let forward = (heading * Vector3::x()).cross(&-reach);
        let thigh = UnitQuaternion::face_towards(&forward, &-reach) * turn(-bend, 0.0, 0.0);

        pose[hip].rotation = pose[0].rotation.inverse() * thigh;
        pose[knee].rotation = turn(2.0 * bend, 0.0, 0.0);
        pose[ankle].rotation = (thigh * pose[knee].rotation).inverse() * foot;
        pose[toe].rotation = turn(-heel_rise * (1.0 - ease(phase, STANCE, 0.85)), 0.0, 0.0);
        Ok(())
    }
}
