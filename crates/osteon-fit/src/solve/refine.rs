//! Gauss-Newton on one frame: the weighted distances to all points, plus a weak spring that holds
//! each joint near its start, and so decides what the points do not.
//!
//! A step takes time linear in the joints. A node's unknowns are the small turn `ω` and shift `v`
//! of its frame in the world. From the leaves up, each joint's own turn is eliminated, which leaves
//! its subtree's cost as a quadratic in its parent's unknowns; then the steps are read off from the
//! root down.

use osteon_structure::Summary;

use super::{Matrix, Model, Rotation, Solution, Target, Vector};

/// A radian from the start costs as much as a point that is off by this part of body size, or by
/// [`TIMES_MISFIT`], so that points which lie close together cannot wrench a joint about.
const SPRING: f64 = 0.003;
const TIMES_MISFIT: f64 = 5.0;
/// A limit keeps even exact points from being met, and a limb should not spin round for the last
/// bit.
const SPRING_WITH_LIMITS: f64 = 0.01;
/// A joint that is refined by this many radians in most frames is making up for other proportions.
const WRENCHED: f64 = 0.6;
/// How many times stiffer a joint is against its limit.
const AT_LIMIT: f64 = 1e6;
/// Points this near, as a part of body size, are met.
const MET: f64 = 1e-6;
/// A step that gains less than this part of the cost is the last.
const SETTLED: f64 = 1e-3;
const MOST_STEPS: usize = 16;

/// `½ [ω v] [turn mixed; mixedᵀ shift] [ω v]ᵀ − torque·ω − force·v`.
#[derive(Clone, Copy, Default)]
struct Quadratic {
    turn: Matrix,
    mixed: Matrix,
    shift: Matrix,
    torque: Vector,
    force: Vector,
}

/// A joint's turn is `base + from_parent · ω_parent − from_shift · v`.
#[derive(Clone, Copy, Default)]
struct Response {
    base: Vector,
    from_parent: Matrix,
    from_shift: Matrix,
}

#[derive(Clone, Copy, Default)]
struct Placed {
    local: Rotation,
    world: Rotation,
    position: Vector,
}

pub(super) struct Refiner<'a> {
    model: &'a Model,
    targets: &'a [Option<Target>],
    spring: f64,
    /// The nodes that have a point at or below them, parents first.
    active: Vec<usize>,
    /// Whether a node has a point below it.
    turns: Vec<bool>,
    pose: Vec<Placed>,
    trial: Vec<Placed>,
    costs: Vec<Quadratic>,
    responses: Vec<Response>,
    /// Each node's `ω` and `v`.
    steps: Vec<[Vector; 2]>,
    /// Projects onto the local directions in which a limit stops a joint.
    held: Vec<Matrix>,
}

/// The small turn from one rotation to another, in their parent's frame.
fn turn_between(from: &Rotation, to: &Rotation) -> Vector {
    let turn = to * from.inverse();
    turn.imag() * 2f64.copysign(turn.w)
}

impl<'a> Refiner<'a> {
    pub(super) fn new(model: &'a Model, targets: &'a [Option<Target>], misfit: f64) -> Self {
        let (count, mut turns) = (model.nodes.len(), vec![false; model.nodes.len()]);
        for node in (1..count).rev() {
            turns[model.nodes[node].parent] |= turns[node] || targets[node].is_some();
        }
        let least_spring = if model.nodes.iter().any(|part| part.limit.is_some()) {
            SPRING_WITH_LIMITS
        } else {
            SPRING
        };
        Self {
            model,
            targets,
            spring: (least_spring * model.size).max(TIMES_MISFIT * misfit).powi(2),
            active: (0..count).filter(|&node| turns[node] || targets[node].is_some()).collect(),
            turns,
            pose: vec![Placed::default(); count],
            trial: vec![Placed::default(); count],
            costs: vec![Quadratic::default(); count],
            responses: vec![Response::default(); count],
            steps: vec![Default::default(); count],
            held: vec![Matrix::zeros(); count],
        }
    }

    /// Runs FK on `trial` from its local rotations and root, and gives its cost.
    fn place_trial(&mut self, frame: usize, start: &[Rotation]) -> f64 {
        let mut cost = 0.0;
        self.trial[0].world = self.trial[0].local;
        for &node in &self.active {
            if node > 0 {
                let (part, local) = (&self.model.nodes[node], self.trial[node].local);
                let parent = self.trial[part.parent];
                self.trial[node] = Placed {
                    local,
                    world: parent.world * local,
                    position: parent.position + parent.world * part.offset,
                };
            }
            let placed = &self.trial[node];
            cost += self.spring * turn_between(&placed.local, &start[node]).norm_squared();
            cost += self.targets[node].as_ref().map_or(0.0, |target| {
                target.weights[frame] * (target.positions[frame] - placed.position).norm_squared()
            });
        }
        cost
    }

    fn parent_world(&self, node: usize) -> Rotation {
        if node == 0 {
            Rotation::identity()
        } else {
            self.pose[self.model.nodes[node].parent].world
        }
    }

    /// Eliminates a joint's own turn from its subtree's `cost`.
    fn eliminate(&mut self, node: usize, cost: Quadratic, start: &Rotation) -> Quadratic {
        let mut slack = self.parent_world(node) * turn_between(&self.pose[node].local, start);
        let mut spring = Matrix::from_diagonal_element(self.spring);
        if self.model.nodes[node].limit.is_some() {
            let frame = self.pose[node].world.to_rotation_matrix().into_inner();
            let held = frame * self.held[node] * frame.transpose();
            (slack, spring) = (slack - held * slack, spring + held * (AT_LIMIT * self.spring));
        }
        let give = (cost.turn + spring).try_inverse().unwrap_or_default();
        let response = Response {
            base: give * (cost.torque + spring * slack),
            from_parent: give * spring,
            from_shift: give * cost.mixed,
        };
        self.responses[node] = response;
        Quadratic {
            turn: spring - spring * response.from_parent,
            mixed: spring * response.from_shift,
            shift: cost.shift - cost.mixed.tr_mul(&response.from_shift),
            torque: spring * (response.base - slack),
            force: cost.force - cost.mixed.tr_mul(&response.base),
        }
    }

    fn find_steps(&mut self, frame: usize, start: &[Rotation]) {
        self.active.iter().for_each(|&node| self.costs[node] = Quadratic::default());
        for index in (0..self.active.len()).rev() {
            let (node, mut cost) = (self.active[index], self.costs[self.active[index]]);
            if let Some(target) = &self.targets[node] {
                cost.shift += Matrix::from_diagonal_element(target.weights[frame]);
                cost.force +=
                    (target.positions[frame] - self.pose[node].position) * target.weights[frame];
            }
            if self.turns[node] {
                cost = self.eliminate(node, cost, &start[node]);
            }
            if node == 0 {
                self.steps[0] = [
                    Vector::zeros(),
                    (cost.shift + Matrix::from_diagonal_element(1e-9))
                        .try_inverse()
                        .unwrap_or_default()
                        * cost.force,
                ];
                break;
            }
            // The node shifts by `v_parent − lever · ω_parent`.
            let parent = self.model.nodes[node].parent;
            let lever = (self.pose[node].position - self.pose[parent].position).cross_matrix();
            let (mixed, above) = (cost.mixed + lever * cost.shift, &mut self.costs[parent]);
            above.turn += cost.turn + lever * cost.mixed.transpose() - mixed * lever;
            above.mixed += mixed;
            above.shift += cost.shift;
            above.torque += cost.torque + lever * cost.force;
            above.force += cost.force;
        }
        for &node in &self.active {
            let parent = self.model.nodes[node].parent;
            let ([turn, shift], response) = (self.steps[parent], &self.responses[node]);
            let shift =
                shift + turn.cross(&(self.pose[node].position - self.pose[parent].position));
            self.steps[node] = [
                if self.turns[node] {
                    response.base + response.from_parent * turn - response.from_shift * shift
                } else {
                    turn
                },
                shift,
            ];
        }
    }

    /// Sets `trial` to this `share` of the steps; true if a limit stopped a joint that it had not
    /// before.
    fn take_steps(&mut self, share: f64) -> bool {
        let mut newly_held = false;
        self.trial[0].position = self.pose[0].position + self.steps[0][1] * share;
        for &node in self.active.iter().filter(|&&node| self.turns[node]) {
            let part = &self.model.nodes[node];
            let own = self.steps[node][0]
                - if node == 0 { Vector::zeros() } else { self.steps[part.parent][0] };
            let half = self.parent_world(node).inverse() * own * (share / 2.0);
            let free = Rotation::new_normalize(
                osteon_rotation::nalgebra::Quaternion::from_parts(1.0, half)
                    * *self.pose[node].local,
            );
            self.trial[node].local = part.clamp(free);
            if part.limit.is_some() {
                let stopped = free.inverse() * turn_between(&free, &self.trial[node].local);
                let new = (stopped - self.held[node] * stopped).try_normalize(1e-3);
                new.into_iter().for_each(|new| self.held[node] += new * new.transpose());
                newly_held |= new.is_some();
            }
        }
        newly_held
    }

    /// Stiffens the spring until most frames keep every joint near its start. Bones between points,
    /// such as a spine, can have the wrong length with no measured length to show it.
    pub(super) fn stiffen_for(&mut self, start: &Solution) {
        const PROBES: usize = 8;
        const MOST_ROUNDS: usize = 8;
        if self.active.iter().all(|&node| self.targets[node].is_some()) {
            return;
        }
        let frames = start.root.iter().zip(start.rotations.chunks(self.model.nodes.len()));
        let probes = frames.enumerate().step_by(start.root.len() / PROBES + 1);
        for _ in 0..MOST_ROUNDS {
            let largest_turn = |(frame, (root, from)): (usize, (&Vector, &[Rotation]))| {
                let (mut root, mut to) = (*root, from.to_vec());
                self.refine(frame, &mut root, &mut to);
                from.iter().zip(&to).map(|(from, to)| from.angle_to(to)).fold(0.0, f64::max)
            };
            let turns: Vec<_> = probes.clone().map(largest_turn).collect();
            if Summary::of(&turns).is_none_or(|turns| turns.median <= WRENCHED) {
                return;
            }
            self.spring *= 4.0;
        }
    }

    pub(super) fn refine(&mut self, frame: usize, root: &mut Vector, rotations: &mut [Rotation]) {
        for &node in &self.active {
            self.trial[node].local = rotations[node];
            let hinge = self.model.nodes[node].limit.filter(|limit| limit.is_hinge());
            self.held[node] = hinge.map_or(Matrix::zeros(), |hinge| {
                Matrix::identity() - hinge.axis() * hinge.axis().transpose()
            });
        }
        self.trial[0].position = *root;
        let mut cost = self.place_trial(frame, rotations);
        if cost <= (MET * self.model.size).powi(2) * self.active.len() as f64 {
            return;
        }
        self.pose.clone_from(&self.trial);
        for _ in 0..MOST_STEPS {
            self.find_steps(frame, rotations);
            let (before, mut newly_held) = (cost, false);
            for share in [1.0, 0.5, 0.2, 0.05] {
                newly_held |= self.take_steps(share);
                let trial = self.place_trial(frame, rotations);
                if trial < cost {
                    std::mem::swap(&mut self.pose, &mut self.trial);
                    cost = trial;
                    break;
                }
            }
            if !newly_held && cost >= before * (1.0 - SETTLED) {
                break;
            }
        }
        *root = self.pose[0].position;
        self.active.iter().for_each(|&node| rotations[node] = self.pose[node].local);
    }
}
