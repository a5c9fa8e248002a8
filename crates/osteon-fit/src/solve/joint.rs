//! What the points below one joint say of its rotation.

use osteon_structure::Summary;

use super::series::steadied;
use super::twist::{self, Bend, Swing};
use super::{Matrix, Model, Quality, Rotation, Target, Vector, best_rotation};

/// A bone shorter than this part of body size has no length.
const NO_LENGTH: f64 = 1e-5;
/// Points this near one line say too little about the twist around it: twice the misfit, held
/// between these parts of body size.
const ON_A_LINE: [f64; 2] = [1e-3, 0.015];
/// So do those within this part of the line's length, or this many times the misfit.
const SLENDER: [f64; 2] = [0.2, 10.0];
/// A fork whose point is off the line of its two children by this part of body size more or less
/// than the rig has it is not the same place in the flesh.
const OTHER_PLACE: f64 = 0.004;
/// A rotation that its points leave uncertain by a radian is averaged over this many seconds.
const SECONDS_A_RADIAN: f64 = 0.25;
/// How much a joint leans to its rest rotation against a loose aim, as a part of the aim's own
/// pull.
const LEAN: f64 = 0.25;
/// A limb that rests with less bend than this, in radians, does not show its hinge.
const STRAIGHT: f64 = 0.4;
/// How far below a joint to look for points, in nodes.
const FURTHEST_SEARCH: usize = 64;

/// A point below a joint, and where it is in that joint's frame while those between are at rest.
struct Aim<'a> {
    node: usize,
    target: &'a Target,
    local: Vector,
    weight: f64,
    /// Whether a bone with no point lies on the way, so that `local` is only roughly right.
    is_loose: bool,
}

pub(super) struct Joint<'a> {
    model: &'a Model,
    targets: &'a [Option<Target>],
    node: usize,
    aims: Vec<Aim<'a>>,
}

impl<'a> Joint<'a> {
    pub(super) fn new(model: &'a Model, targets: &'a [Option<Target>], node: usize) -> Self {
        let below = |parent: usize, turn: Rotation, at: Vector, weight: f64| {
            model.nodes[parent].children.iter().map(move |&child| (child, turn, at, weight))
        };
        let (mut aims, mut pending) = (
            Vec::new(),
            below(node, Rotation::identity(), Vector::zeros(), 1.0)
                .collect::<std::collections::VecDeque<_>>(),
        );
        for _ in 0..FURTHEST_SEARCH + pending.len() {
            let Some((child, turn, at, weight)) = pending.pop_front() else { break };
            let (part, local) = (&model.nodes[child], at + turn * model.nodes[child].offset);
            let has_length = local.norm() > NO_LENGTH * model.size;
            if let Some(target) = targets[child].as_ref().filter(|_| has_length) {
                aims.push(Aim {
                    node: child,
                    target,
                    local,
                    weight,
                    is_loose: at.norm() > NO_LENGTH * model.size,
                });
                continue;
            }
            // A joint on the way turns too, so what is past it says less. Those that only start a
            // left and a right bone from one place, as hips often do, are as good as fixed.
            let is_fork = !has_length && part.is_sided && !model.nodes[node].is_sided;
            pending.extend(
                below(
                    child,
                    turn * part.rest,
                    local,
                    if is_fork { weight } else { weight * 0.02 }.max(1e-3),
                )
                .take(FURTHEST_SEARCH),
            );
        }
        Self { model, targets, node, aims }
    }

    /// The sum of `seen · localᵀ` about the joint, or about the points' centre if that is unknown.
    fn covariance(
        &self,
        origin: Option<Vector>,
        seen: impl Fn(&Aim<'_>) -> Option<Vector>,
    ) -> Matrix {
        let seen = || self.aims.iter().filter_map(|aim| Some((aim, seen(aim)?)));
        let [center, local_center] =
            origin.map(|origin| [origin, Vector::zeros()]).unwrap_or_else(|| {
                let total: f64 = seen().map(|(aim, _)| aim.weight).sum();
                seen().fold([Vector::zeros(); 2], |[center, local], (aim, at)| {
                    [center + at * (aim.weight / total), local + aim.local * (aim.weight / total)]
                })
            });
        seen()
            .map(|(aim, at)| (at - center) * (aim.local - local_center).transpose() * aim.weight)
            .sum()
    }

    /// The direction of the furthest aim, and how far any other is from that line.
    fn line(&self, has_origin: bool) -> Option<(Vector, f64)> {
        let first = self.aims.first()?.local;
        let from_origin =
            || self.aims.iter().map(|aim| if has_origin { aim.local } else { aim.local - first });
        let axis = from_origin()
            .max_by(|a, b| a.norm().total_cmp(&b.norm()))?
            .try_normalize(0.0)
            .unwrap_or_else(|| first.normalize());
        let furthest = from_origin().map(|local| local.cross(&axis).norm()).fold(0.0, f64::max);
        Some((axis, furthest))
    }

    /// The only point below it, if there is just one.
    fn only_aim(&self) -> Option<&Aim<'a>> {
        if let [only] = &self.aims[..] { Some(only) } else { None }
    }

    /// Its only point and the next, if it is the upper bone of an arm or a leg: a long bone that a
    /// bone nearly as long follows, and a far shorter one or none after that.
    fn limb(&self) -> Option<(&Aim<'a>, Aim<'a>)> {
        const COMPARABLE: f64 = 0.55;
        let middle =
            self.only_aim().filter(|aim| self.model.nodes[aim.node].parent == self.node)?;
        let [end] =
            <[Aim<'a>; 1]>::try_from(Joint::new(self.model, self.targets, middle.node).aims)
                .ok()?;
        let (upper, lower) = (middle.local.norm(), end.local.norm());
        let after = Joint::new(self.model, self.targets, end.node)
            .only_aim()
            .map_or(0.0, |aim| aim.local.norm());
        let least =
            if self.model.nodes[self.node].is_sided { 0.05 } else { 0.15 } * self.model.size;
        let is_limb = upper.min(lower) >= (COMPARABLE * upper.max(lower)).max(least)
            && after < COMPARABLE * upper.min(lower);
        (is_limb || self.model.nodes[middle.node].limit.is_some_and(|limit| limit.is_hinge()))
            .then_some((middle, end))
    }

    /// Its local rotation in each frame that shows it.
    pub(super) fn rotations(
        &self,
        parents: &[Rotation],
        origins: &[Option<Vector>],
        Quality { fps, misfit }: Quality,
    ) -> Vec<Option<Rotation>> {
        let (part, has_origin) =
            (&self.model.nodes[self.node], origins.iter().any(Option::is_some));
        let covariance =
            |frame: usize| self.covariance(origins[frame], |aim| aim.target.clear(frame));
        let Some((axis, width)) = self.line(has_origin) else { return vec![None; parents.len()] };
        let [least, most] = ON_A_LINE.map(|part| part * self.model.size);
        let length = self.aims.iter().map(|aim| aim.local.norm()).fold(0.0, f64::max);
        let is_loose = self.aims.iter().any(|aim| aim.is_loose);
        let slender = if is_loose { 0.0 } else { (SLENDER[0] * length).min(SLENDER[1] * misfit) };
        if width >= (2.0 * misfit).clamp(least, most).max(slender) {
            let (_, whole) = best_rotation(
                &self.covariance(has_origin.then(Vector::zeros), |aim| Some(aim.local)),
            );
            // Two shoulders, seen through a free spine and collars, hardly show which way up the
            // chest is.
            let loose = self.aims.iter().filter(|aim| aim.is_loose && self.node > 0);
            let lean = LEAN * loose.map(|aim| aim.weight * aim.local.norm_squared()).sum::<f64>();
            let rotation = |(frame, parent): (usize, &Rotation)| {
                let covariance = covariance(frame);
                let (mut world, second) = best_rotation(&covariance);
                if lean > 0.0 {
                    (world, _) = best_rotation(
                        &(covariance
                            + (parent * part.rest).to_rotation_matrix().into_inner() * lean),
                    );
                }
                (second > 0.02 * whole
                    || (lean > 0.0
                        && self.aims.iter().all(|aim| aim.target.clear(frame).is_some())))
                .then(|| parent.inverse() * world)
            };
            return steadied(
                parents.iter().enumerate().map(rotation).collect(),
                &axis,
                fps * SECONDS_A_RADIAN * (misfit / width).min(1.0),
            );
        }
        // Where joints share a place, the one whose bone it is does the pointing.
        let starts_here =
            |child: &usize| self.model.nodes[*child].offset.norm() <= NO_LENGTH * self.model.size;
        if self.node > 0 && part.children.iter().all(starts_here) {
            return vec![None; parents.len()];
        }
        let limb = self.limb();
        let swing = |(frame, parent): (usize, &Rotation)| {
            let to_rest = (parent * part.rest).inverse();
            let lower = limb.as_ref().and_then(|(middle, end)| {
                (end.target.clear(frame)? - middle.target.clear(frame)?).try_normalize(0.0)
            });
            Some(Swing {
                direction: to_rest * (covariance(frame) * axis).try_normalize(0.0)?,
                lower: lower.map(|lower| to_rest * lower),
            })
        };
        let bend = limb.as_ref().map(|(middle, end)| {
            let (middle, lower) = (&self.model.nodes[middle.node], end.local.normalize());
            match middle.limit.filter(|limit| limit.is_hinge()) {
                Some(hinge) => {
                    let way =
                        if hinge.twist().start() + hinge.twist().end() < 0.0 { -1.0 } else { 1.0 };
                    Bend::Toward(hinge.neutral() * hinge.axis().cross(&lower) * way)
                }
                None => part
                    .bends
                    .filter(|_| (middle.rest * lower).angle(&axis) < STRAIGHT)
                    .map_or(Bend::AtRest(middle.rest * lower), Bend::Toward),
            }
        });
        // A bend is the difference of two bones, which share a point.
        let blur =
            6f64.sqrt() * misfit / self.aims.iter().map(|aim| aim.local.norm()).fold(0.0, f64::max);
        let swings: Vec<_> = parents.iter().enumerate().map(swing).collect();
        twist::rotations(&axis, &swings, bend, blur, fps)
            .into_iter()
            .map(|turn| turn.map(|turn| part.rest * turn))
            .collect()
    }

    /// Where the root must be for its points to be where they are seen.
    pub(super) fn root_position(&self, frame: usize, rotation: &Rotation) -> Option<Vector> {
        let placed = self
            .aims
            .iter()
            .filter_map(|aim| Some((aim.target.clear(frame)? - rotation * aim.local, aim.weight)));
        let (sum, total) = placed.fold((Vector::zeros(), 0.0), |(sum, total), (at, weight)| {
            (sum + at * weight, total + weight)
        });
        (total > 0.0).then(|| sum / total)
    }
}

/// Forgets the point of a fork, such as the pelvis, that lies otherwise beside its two children's
/// than the rig has it. The fork's pitch would hang on those few
/// centimetres, where the trunk beyond shows it well.
pub(super) fn drop_doubtful_forks(model: &Model, targets: &mut [Option<Target>]) {
    let height = |a: Vector, b: Vector| a.cross(&b).norm() / (a - b).norm();
    let is_doubtful = |node: usize| {
        let (own, joint) = (targets[node].as_ref()?, Joint::new(model, targets, node));
        let (near, loose): (Vec<_>, Vec<_>) = joint.aims.iter().partition(|aim| !aim.is_loose);
        let (&[a, b], [_, ..]) = (&near[..], &loose[..]) else { return None };
        let seen = |frame| {
            Some(height(
                a.target.clear(frame)? - own.clear(frame)?,
                b.target.clear(frame)? - own.clear(frame)?,
            ))
        };
        let seen = Summary::of(&(0..own.weights.len()).filter_map(seen).collect::<Vec<_>>())?;
        Some((seen.median - height(a.local, b.local)).abs() > OTHER_PLACE * model.size)
    };
    let doubtful: Vec<_> =
        (0..targets.len()).filter(|&node| is_doubtful(node) == Some(true)).collect();
    doubtful.into_iter().for_each(|node| targets[node] = None);
}
