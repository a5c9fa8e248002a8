//! Finding a clip's best loop, and closing its seam.

use std::ops::RangeInclusive;

use osteon_rotation::nalgebra::{Quaternion, UnitQuaternion, Vector3};
use osteon_rotation::to_wxyz;
use osteon_skeleton::{Role, Side, Space};

use super::Take;
use crate::{Array, Error, Stream};

type Vector = Vector3<f64>;
type Rotation = UnitQuaternion<f64>;

/// Seconds: the first search steps by this, and velocities count as the way covered in the second.
const STEP: f64 = 1.0 / 30.0;
const LOOK_AHEAD: f64 = 0.1;
/// A loop is at most this many seconds longer than the least that was asked for.
const LONGEST: f64 = 6.0;
/// A seam this small beside the loop's own movement is as good as none, so the shorter loop wins.
const SEAMLESS: f64 = 0.03;
/// A loop that turns by less than this many degrees is meant to go straight.
const STRAIGHT: f64 = 10.0;
/// A foot that swings by less than this share of body size takes no step.
const STRIDE: f64 = 0.1;

fn unit([w, x, y, z]: [f64; 4]) -> Rotation {
    Rotation::new_normalize(Quaternion::new(w, x, y, z))
}

/// The part of a rotation that is about `up`.
fn heading(rotation: &Rotation, up: &Vector) -> Rotation {
    let twist = Quaternion::from_parts(rotation.w, up * rotation.imag().dot(up));
    Rotation::try_new(twist, 1e-9).unwrap_or_default()
}

impl Take {
    /// The world rotation of the body's root in each frame.
    fn hips_rotations(&self) -> Result<Vec<Rotation>, Error> {
        let (turns, parents) = (
            self.arrays.require_joint_rot("looping")?.quaternions()?,
            self.skeleton.parents(Space::Joint),
        );
        let stem: Vec<_> =
            std::iter::successors(Some(self.skeleton.body_root().index()), |&at| parents[at])
                .collect();
        let world = |frame: &[[f64; 4]]| {
            stem.iter().fold(Rotation::identity(), |below, &at| unit(frame[at]) * below)
        };
        Ok(turns.as_chunks().0.chunks(parents.len()).map(world).collect())
    }

    /// Each frame's joints as seen from the spot under the hips, turning as they turn.
    fn poses_in_place(&self) -> Result<Vec<Vec<Vector>>, Error> {
        let (world, hips) = (self.world_positions(Space::Joint)?, self.hips_rotations()?);
        let (up, root, body) = (
            self.skeleton.axes().up().vector(),
            self.skeleton.body_root().index(),
            self.skeleton.body_joints(),
        );
        let pose = |(frame, turn): (&[[f64; 3]], &Rotation)| {
            let (back, at) = (
                heading(&(turn * hips[hips.len() / 2].inverse()), &up).inverse(),
                Vector::from(frame[root]),
            );
            let own = frame.iter().zip(&body).filter(|(_, is_body)| **is_body);
            own.map(|(joint, _)| back * (Vector::from(*joint) - at) + up * at.dot(&up)).collect()
        };
        Ok(world.values::<f64>().as_chunks().0.chunks(body.len()).zip(&hips).map(pose).collect())
    }

    /// The first and last frames of the stretch that loops best, from `shortest` seconds long to
    /// six more. Its ends are the most alike in pose and velocity, wherever the body is and faces,
    /// beside how much it moves between them. One cycle is preferred to two, and a calibration pose
    /// is never part of it.
    ///
    /// # Errors
    ///
    /// [`Error::OutOfRange`] if the take is too short, or if it has no rotations.
    pub fn find_loop(&self, shortest: f64) -> Result<RangeInclusive<usize>, Error> {
        let (poses, first) =
            (self.poses_in_place()?, usize::from(self.starts_with_calibration_pose()?));
        let frames = |seconds: f64| ((seconds * self.fps).round() as usize).max(1);
        let (least, step, last) =
            (frames(shortest).max(2), frames(STEP), poses.len().saturating_sub(1));
        let apart = |a: usize, b: usize| {
            poses[a].iter().zip(&poses[b]).map(|(a, b)| (a - b).norm_squared()).sum::<f64>()
        };
        let velocity = |frame: usize, joint: usize| {
            let (from, to) =
                (frame.saturating_sub(step).max(first), frame.saturating_add(step).min(last));
            (poses[to][joint] - poses[from][joint]) * (LOOK_AHEAD * self.fps / (to - from) as f64)
        };
        // Standing quite still is no loop, however well its ends match.
        let blur = (1e-3 * self.body_size()?).powi(2).max(f64::MIN_POSITIVE);
        let cost = |&(a, b): &(usize, usize)| {
            let jolt: f64 = (0..poses[a].len())
                .map(|at| (velocity(a, at) - velocity(b, at)).norm_squared())
                .sum();
            let movement: f64 =
                (1..4).map(|part| apart(a, a + (b - a) * part / 4)).sum::<f64>() / 3.0;
            (((apart(a, b) + jolt + blur) / movement.max(1e-3 * blur)).sqrt() + SEAMLESS)
                * (b - a) as f64
        };
        let best = |pairs: &mut dyn Iterator<Item = (usize, usize)>| {
            let long_enough =
                pairs.filter(|&(a, b)| a >= first && b <= last && b >= a.saturating_add(least));
            long_enough
                .map(|pair| (cost(&pair), pair))
                .min_by(|a, b| a.0.total_cmp(&b.0))
                .map(|(_, pair)| pair)
        };
        let ends = |a: usize| {
            let nearest = a.saturating_add(least);
            (nearest..=nearest.saturating_add(frames(LONGEST)).min(last))
                .step_by(step)
                .map(move |b| (a, b))
        };
        let near = |frame: usize| frame.saturating_sub(step.min(8))..=frame + step.min(8);
        let (a, b) = best(&mut (first..last).step_by(step).flat_map(ends))
            .and_then(|(a, b)| best(&mut near(a).flat_map(|a| near(b).map(move |b| (a, b)))))
            .ok_or_else(|| Error::OutOfRange {
                what: format!("a loop of {shortest} s"),
                frames: poses.len(),
            })?;
        Ok(a..=b)
    }

    /// The take made to loop: its last frame becomes its first pose, carried on by its travel. The
    /// difference is spread evenly over the frames. A turn of under 10° a loop is taken out, so
    /// that a straight gait holds its course.
    ///
    /// A gait is then rolled to start where its left foot is furthest forward, so that gaits which
    /// are closed this way are in step when they blend.
    ///
    /// # Invariants
    ///
    /// - `closed_loops_end_as_they_start`: the last frame's joints are the first's, moved over the
    ///   ground and turned about up, within 1e-9 at unit scale, in as many frames.
    ///
    /// # Errors
    ///
    /// If it has no rotations, or numbers that are no rotation.
    pub fn close_loop(&self) -> Result<Self, Error> {
        let take = self.rooted_at_body()?;
        let (hips, up) = (take.hips_rotations()?, self.skeleton.axes().up().vector());
        let Some(last @ 1..) = hips.len().checked_sub(1) else { return Ok(self.clone()) };
        let lap = Some(heading(&(hips[last] * hips[0].inverse()), &up))
            .filter(|lap| lap.angle() >= STRAIGHT.to_radians());
        let (lap, joints, root) = (
            lap.unwrap_or_default(),
            self.skeleton.joint_count(),
            self.skeleton.body_root().index(),
        );
        let rotations = take.arrays.require_joint_rot("looping")?;
        let mut turns: Vec<_> =
            rotations.quaternions()?.as_chunks().0.iter().copied().map(unit).collect();
        // The turn goes to the hips, unless the root is a bone of the body above them.
        let rest = take.skeleton.rest_positions(Space::Joint);
        let pivot = if rest[root] == rest[0] { root } else { 0 };
        let carried = |turns: &[Rotation], frame: usize| {
            let own = turns[frame * joints + pivot];
            let stem = std::iter::successors(
                take.skeleton.joints().nth(pivot).and_then(|it| it.parent()),
                |&up| take.skeleton.nodes()[up].parent(),
            );
            let above = stem
                .filter_map(|node| take.skeleton.node_joints()[node])
                .fold(Rotation::identity(), |below, at| turns[frame * joints + at.index()] * below);
            above.inverse() * lap * above * own
        };
        let mut wanted = turns[..joints].to_vec();
        wanted[pivot] = carried(&turns, 0);
        for (joint, wanted) in wanted.into_iter().enumerate() {
            let seam = (turns[last * joints + joint].inverse() * wanted).scaled_axis();
            (0..=last).for_each(|frame| {
                turns[frame * joints + joint] *= Rotation::new(seam * frame as f64 / last as f64)
            });
        }
        let closed = |array: &Array, seam: &dyn Fn(Vector) -> Vector| {
            let (values, width) = (array.values::<f64>(), array.frame_len() / 3);
            let at = |cell: usize| Vector::from(values.as_chunks::<3>().0[cell]);
            let share = |cell: usize| (cell / width) as f64 / last as f64;
            let close = |cell| {
                at(cell) + seam(at(cell % width) - at(last * width + cell % width)) * share(cell)
            };
            (0..values.len() / 3).map(close).collect::<Vec<_>>()
        };
        let path = closed(take.arrays.root_pos(), &|seam| up * seam.dot(&up));
        let offsets = take.arrays.joint_offset().map(|offsets| closed(offsets, &|seam| seam));

        let start = take.start_of_stride(&(path[last] - path[0]))?.unwrap_or(0) % last;
        let (mut new_turns, mut new_path, mut new_offsets) = (Vec::new(), Vec::new(), Vec::new());
        for later in start..=start + last {
            let (frame, is_next) = if later > last { (later - last, true) } else { (later, false) };
            let turn = |joint| {
                if is_next && joint == pivot {
                    carried(&turns, frame)
                } else {
                    turns[frame * joints + joint]
                }
            };
            new_turns.extend((0..joints).flat_map(|joint| to_wxyz(&turn(joint))));
            new_path.extend(&if is_next {
                path[last] + lap * (path[frame] - path[0])
            } else {
                path[frame]
            });
            new_offsets.extend(
                offsets.iter().flat_map(|all| all[frame * joints..][..joints].iter().flatten()),
            );
        }
        let arrays = take.arrays.try_map(|stream, array| match stream {
            Stream::JointRot => rotations.encode_like(&new_turns),
            Stream::RootPos => Ok(Array::narrowed(new_path.clone(), array.shape(), array.dtype())),
            Stream::JointOffset => {
                Ok(Array::narrowed(new_offsets.clone(), array.shape(), array.dtype()))
            }
            _ => Ok(array.clone()),
        })?;
        take.replaced(arrays).with_new_positions()?.with_ground_of(&self.skeleton)
    }

    /// The frame in which the left foot is furthest ahead of the right, if the feet take steps.
    fn start_of_stride(&self, travel: &Vector) -> Result<Option<usize>, Error> {
        let (roles, world, size) =
            (self.skeleton.roles(), self.world_positions(Space::Joint)?, self.body_size()?);
        let both = |role: fn(Side) -> Role| {
            roles.find(role(Side::Left)).zip(roles.find(role(Side::Right)))
        };
        let (Some(feet), Some(hips)) = (both(Role::Foot), both(Role::Thigh)) else {
            return Ok(None);
        };
        let lead = |frame: &[[f64; 3]]| {
            let across = |(left, right): (usize, usize)| {
                Vector::from(frame[left]) - Vector::from(frame[right])
            };
            // A gait on the spot has no travel to go by.
            let forward = if travel.norm() > STRIDE * size {
                *travel
            } else {
                across(hips).cross(&self.skeleton.axes().up().vector())
            };
            across(feet).dot(&forward.try_normalize(0.0).unwrap_or_default())
        };
        let leads: Vec<_> = world
            .values::<f64>()
            .as_chunks()
            .0
            .chunks(self.skeleton.joint_count())
            .map(lead)
            .collect();
        let most = (0..leads.len()).max_by(|&a, &b| leads[a].total_cmp(&leads[b]));
        Ok(most.filter(|&most| leads.iter().any(|lead| leads[most] - lead > STRIDE * size)))
    }
}
