use osteon::ik::strategy::{awkward_point, limit};
use osteon::ik::{Aim, Chain, Error, Fabrik, SolvedPose, Target, TwoBone};
use osteon::nalgebra::Vector3;
use osteon::prelude::*;
use osteon::rotation::strategy::{rotation, unit_vector};
use osteon::rotation::{Real, geodesic_distance};
use osteon::skeleton::strategy::transform;
use osteon::skeleton::{Node, NodeId, Transform};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::limits::allows;
use super::{Point, least_residual, point};

/// The chain's base. Two nodes are above it, and one is below its tip.
const BASE: usize = 2;

#[derive(Clone, Debug)]
struct Rig {
    skeleton: Skeleton,
    pose: Vec<Transform>,
}

#[derive(Clone, Copy, Debug)]
enum Solver {
    Chain,
    TwoBone,
    Aim,
}

impl Rig {
    fn new(pose: Vec<Transform>, rest: &[Transform]) -> Self {
        let node = |index: usize| Node::joint(index.to_string(), index.checked_sub(1), rest[index]);
        Self { skeleton: Skeleton::new((0..pose.len()).map(node)).unwrap(), pose }
    }

    fn nodes(&self) -> Vec<NodeId> {
        (BASE..self.pose.len() - 1).map(NodeId::new).collect()
    }

    fn chain(&self) -> Chain {
        Chain::from_nodes(&self.skeleton, &self.nodes()).unwrap()
    }

    fn two_bone(&self) -> TwoBone {
        TwoBone::new(&self.skeleton, ["2", "3", "4"]).unwrap()
    }

    fn aim(&self) -> Aim {
        Aim::new(&self.skeleton, "2", Vector3::z()).unwrap().up(Vector3::y()).unwrap()
    }

    fn joints(&self, pose: &[Transform]) -> Vec<Point> {
        let world = self.skeleton.forward(pose).unwrap();
        self.nodes().iter().map(|node| world[node.index()].translation).collect()
    }

    fn solve<T: Real>(
        &self,
        solver: Solver,
        target: Point,
        weight: f64,
    ) -> Result<SolvedPose<T>, Error> {
        let pose: Vec<_> = self.pose.iter().map(Transform::cast).collect();
        let target = Target::new(target.map(T::narrow)).with_weight(T::narrow(weight));
        match solver {
            Solver::Chain => self.chain().solve(&pose, &target),
            Solver::TwoBone => self.two_bone().solve(&pose, &target, Some(Vector3::x())),
            Solver::Aim => self.aim().solve(&pose, &target, Some(Vector3::x())),
        }
    }

    /// Whether the bones of `solver` have no length, so that turning them is of no use.
    fn is_stuck(&self, solver: Solver) -> bool {
        let has_length = |node: usize| self.pose[node + 1].translation.norm() > 0.0;
        !matches!(solver, Solver::Aim) && !self.turned(solver).any(has_length)
    }

    /// The nodes that `solver` may turn.
    fn turned(&self, solver: Solver) -> std::ops::Range<usize> {
        match solver {
            Solver::Chain => BASE..self.pose.len() - 2,
            Solver::TwoBone => BASE..BASE + 2,
            Solver::Aim => BASE..BASE + 1,
        }
    }
}

fn solver() -> impl Strategy<Value = Solver> {
    select(&[Solver::Chain, Solver::TwoBone, Solver::Aim][..])
}

/// A posed line of bones with a chain of this many links. Even scales may still mirror.
fn rig(links: std::ops::Range<usize>, even: bool) -> impl Strategy<Value = Rig> {
    let scales = select(&[[1.0; 3], [1.0; 3], [1.2; 3], [0.9; 3], [-1.0; 3], [-1.1, 1.1, 1.1]][..]);
    let local = (transform(), scales).prop_map(move |(local, scale)| Transform {
        scale: if even { scale.into() } else { local.scale },
        ..local
    });
    vec((local, transform()), links.start + 4..links.end + 4).prop_map(|nodes| {
        let (pose, rest): (Vec<_>, Vec<_>) = nodes.into_iter().unzip();
        Rig::new(pose, &rest)
    })
}

fn any_rig() -> impl Strategy<Value = Rig> {
    prop_oneof![rig(2..7, true), rig(2..7, false)]
}

/// Collinear and zero-length bones, some of them flattened, at this size.
fn awkward_rig(size: f64) -> impl Strategy<Value = Rig> {
    let scale = prop_oneof![30 => Just([1.0; 3]), 1 => Just([0.0; 3]), 1 => Just([1.0, 0.0, 2.0])];
    let local = (awkward_point(), scale).prop_map(move |(offset, scale)| Transform {
        translation: offset * size,
        scale: scale.into(),
        ..Transform::identity()
    });
    vec(local, 6..10).prop_map(|pose| Rig::new(pose.clone(), &pose))
}

fn is_finite<T: Real>(solved: &SolvedPose<T>) -> bool {
    let is_unit = |local: &Transform<T>| (local.rotation.norm().widen() - 1.0).abs() < 1e-6;
    solved.report.residual.is_finite() && solved.pose.iter().all(is_unit)
}

/// How far `found` is from the half-plane that `line` bounds and `pole` is in.
fn off_half_plane(found: Point, line: Point, pole: Point) -> f64 {
    let normal = line.cross(&pole).normalize();
    found.dot(&normal).abs().max(-found.dot(&normal.cross(&line.normalize())))
}

proptest! {
    #![proptest_config(crate::config())]

    #[test]
    fn reached_means_within_tolerance(
        rig in any_rig(), solver in solver(), target in point(2.5), weight in select(&[0.0, 0.999, 1.0, 1.0][..]),
    ) {
        let SolvedPose { pose, report, .. } = rig.solve::<f64>(solver, target, weight)?;
        let end = rig.skeleton.forward(&pose)?[rig.turned(solver).end];
        let residual = if let Solver::Aim = solver {
            let bone = rig.skeleton.forward(&pose)?[BASE];
            let [a, b] = [bone.linear * Point::z(), target - bone.translation].map(|v| v.normalize());
            2.0 * (a - b).norm().atan2((a + b).norm())
        } else {
            (end.translation - target).norm()
        };
        prop_assert!((report.residual - residual).abs() < 1e-9, "{report:?} against {residual}");
        prop_assert_eq!(report.reached, report.residual < 1e-4);

        let solved = Fabrik::new().tolerance(0.3).solve(&rig.joints(&rig.pose), target)?;
        let residual = (solved.points.last().unwrap() - target).norm();
        prop_assert_eq!((solved.report.residual, solved.report.reached), (residual, residual < 0.3));
    }

    #[test]
    fn finite_input_gives_finite_repeatable_answers(
        (size, rig) in select(&[1.0, 1.0, 1.0, 1e-300, 1e-58, 1e-35, 1e-20, 1e28][..])
            .prop_flat_map(|size| (Just(size), awkward_rig(size))),
        target in awkward_point(), limit in limit(),
    ) {
        let (target, joints) = (target * size, rig.joints(&rig.pose));
        let exact = Fabrik::new().tolerance(0.0);
        let solved = exact.solve(&joints, target)?;
        prop_assert!(solved.points.iter().flatten().all(|value| value.is_finite()));
        prop_assert_eq!(solved, exact.solve(&joints, target)?);
        for solver in [Solver::Chain, Solver::TwoBone, Solver::Aim] {
            let solved = rig.solve::<f64>(solver, target, 1.0)?;
            prop_assert!(is_finite(&solved) && is_finite(&rig.solve::<f32>(solver, target, 0.5)?), "{solver:?}");
            prop_assert_eq!(solved, rig.solve(solver, target, 1.0)?);
        }
        let target = Target::new(target);
        prop_assert!(is_finite(&rig.two_bone().hinge(limit.axis())?.solve(&rig.pose, &target, None)?));
        for mut chain in [rig.chain().tolerance(0.0), rig.chain().tolerance(0.0).limit("3", limit)?] {
            let first = chain.solve(&rig.pose, &target)?;
            chain.solve(&first.pose, &Target::new([0.3, 0.2, 0.1]))?;
            prop_assert!(is_finite(&first));
            prop_assert_eq!(first, chain.solve(&rig.pose, &target)?);
        }
    }

    #[test]
    fn weight_runs_from_the_input_to_the_solution(rig in any_rig(), solver in solver(), target in point(2.5), weight in 0.0..1.0f64) {
        prop_assert_eq!(&rig.solve::<f64>(solver, target, 0.0)?.pose, &rig.pose);
        let [part, whole] = [weight, 1.0].map(|weight| rig.solve::<f64>(solver, target, weight).unwrap().pose);
        prop_assert!(whole != rig.pose || rig.is_stuck(solver));
        for node in rig.turned(solver) {
            let [from, part, whole] = [&rig.pose, &part, &whole].map(|pose| pose[node].rotation);
            let total = geodesic_distance(&from, &whole);
            prop_assert!((geodesic_distance(&from, &part) - weight * total).abs() < 1e-9);
            prop_assert!((geodesic_distance(&part, &whole) - (1.0 - weight) * total).abs() < 1e-9);
        }
    }

    #[test]
    fn chain_matches_the_point_solution(rig in rig(1..9, true), target in point(2.5)) {
        let found = rig.joints(&rig.solve(Solver::Chain, target, 1.0)?.pose);
        let expected = Fabrik::new().solve(&rig.joints(&rig.pose), target)?.points;
        for (found, expected) in found.iter().zip(expected) {
            prop_assert!((found - expected).norm() < 1e-6, "{found} against {expected}");
        }
    }

    #[test]
    fn solvers_change_only_their_own_rotations(rig in any_rig(), solver in solver(), target in point(2.5), weight in 0.0..2.0) {
        let mut pose = rig.solve::<f64>(solver, target, weight)?.pose;
        prop_assert!(pose != rig.pose || rig.is_stuck(solver));
        rig.turned(solver).for_each(|node| pose[node].rotation = rig.pose[node].rotation);
        prop_assert_eq!(pose, rig.pose);
    }

    #[test]
    fn limits_are_never_exceeded(
        rig in any_rig(), limits in vec(proptest::option::weighted(0.8, limit()), 6), aimed in limit(),
        target in point(3.0), weight in 0.01..2.0f64, iterations in 0..25u32,
    ) {
        let limited: Vec<_> =
            rig.turned(Solver::Chain).zip(limits).filter_map(|(node, limit)| Some((node, limit?))).collect();
        let mut chain = rig.chain().max_iterations(iterations);
        for &(node, limit) in &limited {
            chain = chain.limit_node(NodeId::new(node), limit)?;
        }
        let from_rest = |node: usize, local: Transform| rig.skeleton.nodes()[node].rest().rotation.inverse() * local.rotation;
        let narrow_pose: Vec<_> = rig.pose.iter().map(Transform::cast::<f32>).collect();
        let narrow = chain.solve(&narrow_pose, &Target::new(target.cast()).with_weight(weight as f32))?.pose;
        let target = Target::new(target).with_weight(weight);
        let wide = chain.solve(&rig.pose, &target)?;
        prop_assert!(wide.report.iterations <= iterations);
        for (node, limit) in limited {
            prop_assert!(allows(&limit, &from_rest(node, wide.pose[node]), 1e-9));
            prop_assert!(allows(&limit, &from_rest(node, narrow[node].cast()), 1e-5));
        }
        let pose = rig.aim().limit(aimed).solve(&rig.pose, &target, Some(Point::x()))?.pose;
        prop_assert!(allows(&aimed, &from_rest(BASE, pose[BASE]), 1e-9));
    }

    #[test]
    fn two_bone_comes_as_near_as_the_bones_allow(
        rig in rig(2..3, true), straight in any::<bool>(), target in point(2.0), pole in proptest::option::of(point(2.0)),
    ) {
        let mut pose = rig.pose.clone();
        if straight {
            pose[BASE + 2].translation = pose[BASE + 1].to_affine().linear.transpose() * pose[BASE + 1].translation;
        }
        let solved = rig.two_bone().solve(&pose, &Target::new(target), pole)?.pose;
        let residual = (rig.joints(&solved)[2] - target).norm();
        prop_assert!((residual - least_residual(&rig.joints(&pose), &target)).abs() < 1e-7);
    }

    #[test]
    fn two_bone_bends_towards_the_pole(
        rig in rig(2..3, true), turns in [rotation(), rotation()], pole in point(2.0), hinge in proptest::option::of(unit_vector()),
    ) {
        let mut other = rig.pose.clone();
        [other[BASE].rotation, other[BASE + 1].rotation] = turns;
        let target = rig.joints(&other)[2];
        let solver = hinge.map_or(Ok(rig.two_bone()), |axis| rig.two_bone().hinge(axis))?;
        let joints = rig.joints(&solver.solve(&rig.pose, &Target::new(target), Some(pole))?.pose);
        let [middle, line, pole] = [joints[1], target, pole].map(|point| point - joints[0]);
        prop_assume!(line.norm() > 1e-6);
        prop_assert!(off_half_plane(middle, line, pole) < 1e-7);
    }

    #[test]
    fn two_bone_under_its_parent_solves_alike(rig in rig(2..3, true), target in point(2.5), pole in point(2.0)) {
        let (solver, target, mut pose) = (rig.two_bone(), Target::new(target), rig.pose.clone());
        let report = solver.solve_under(&rig.skeleton.forward(&pose)?[BASE - 1], &mut pose, &target, Some(pole))?;
        let walked = solver.solve(&rig.pose, &target, Some(pole))?;
        prop_assert!((rig.joints(&pose)[2] - rig.joints(&walked.pose)[2]).norm() < 1e-7);
        prop_assert!((report.residual - walked.report.residual).abs() < 1e-7);
        prop_assert!((report.residual - least_residual(&rig.joints(&rig.pose), &target.position())).abs() < 1e-7);
    }

    #[test]
    fn aim_points_at_the_target(rig in any_rig(), target in point(2.5), pole in point(2.5)) {
        let pose = rig.aim().solve(&rig.pose, &Target::new(target), Some(pole))?.pose;
        let bone = rig.skeleton.forward(&pose)?[BASE];
        let [line, pole] = [target, pole].map(|point| point - bone.translation);
        prop_assert!(((bone.linear * Point::z()).normalize() - line.normalize()).norm() < 1e-9);
        prop_assert!(off_half_plane(bone.linear * Point::y(), line, pole) < 1e-9);
    }
}
