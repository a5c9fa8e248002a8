//! IK targets in world space.

use std::ops::{Deref, DerefMut};

use bevy_ecs::prelude::*;
use bevy_math::{Affine3A, Vec3};
use bevy_transform::components::GlobalTransform;
use bevy_transform::helper::TransformHelper;
use osteon_anim::skeleton::Transform as Local;
use osteon_ik::{Aim, Chain, Error, Report, Target, TwoBone};

use super::SkeletonPlayer;

/// A [`Chain`], [`TwoBone`] or [`Aim`], each of which converts to this.
#[derive(Clone, Debug)]
pub struct IkSolver(Kind);

#[derive(Clone, Debug)]
enum Kind {
    Chain(Box<Chain>),
    TwoBone(Box<TwoBone>),
    Aim(Box<Aim>),
}

macro_rules! solver_from {
    ($($type:ident),+) => {$(
        impl From<$type> for IkSolver {
            fn from(solver: $type) -> Self {
                Self(Kind::$type(solver.into()))
            }
        }
    )+};
}

solver_from!(Chain, TwoBone, Aim);

/// A solver made for the character's skeleton, and the point of the world that it reaches for.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct IkTarget {
    /// Where the tip should be, in world space.
    pub position: Vec3,
    /// From 0, the animated pose, to 1, the solved one.
    pub weight: f32,
    /// The pole of a [`TwoBone`] or an [`Aim`], in world space. A [`Chain`] has none.
    pub pole: Option<Vec3>,
    solver: IkSolver,
    outcome: Option<Result<Report, Error>>,
}

impl IkTarget {
    /// A target of weight 1, with no pole.
    pub fn new(solver: impl Into<IkSolver>, position: Vec3) -> Self {
        Self { position, weight: 1.0, pole: None, solver: solver.into(), outcome: None }
    }

    /// Sets the weight.
    #[must_use]
    pub fn with_weight(mut self, weight: f32) -> Self {
        self.weight = weight;
        self
    }

    /// Sets the pole.
    #[must_use]
    pub fn with_pole(mut self, pole: Vec3) -> Self {
        self.pole = Some(pole);
        self
    }

    /// What the last update achieved, in the character's own units; `None` before the first.
    ///
    /// After an error the pose is left as it was. A character scaled to nothing has no frame to
    /// solve in, which is reported as a target that is not finite.
    pub fn outcome(&self) -> Option<&Result<Report, Error>> {
        self.outcome.as_ref()
    }

    fn solve(&mut self, model_from_world: &Affine3A, pose: &mut [Local<f32>]) {
        let inward = |point: Vec3| model_from_world.transform_point3(point).to_array();
        let target = Target::new(inward(self.position)).with_weight(self.weight);
        let pole = self.pole.map(|pole| inward(pole).into());
        self.outcome = Some(match &mut self.solver.0 {
            Kind::Chain(chain) => chain.solve_in_place(pose, &target),
            Kind::TwoBone(limb) => limb.solve_in_place(pose, &target, pole),
            Kind::Aim(aim) => aim.solve_in_place(pose, &target, pole),
        });
    }
}

/// A character's [`IkTarget`]s, solved in order on its animated pose. It dereferences to a `Vec`.
///
/// Targets are taken into the character's frame by its `Transform` and those of its ancestors as
/// they are in this update. With no transform, its frame is the world's.
#[derive(Clone, Debug, Default, Component)]
pub struct IkTargets(Vec<IkTarget>);

impl From<IkTarget> for IkTargets {
    fn from(target: IkTarget) -> Self {
        Self(vec![target])
    }
}

impl FromIterator<IkTarget> for IkTargets {
    fn from_iter<I: IntoIterator<Item = IkTarget>>(targets: I) -> Self {
        Self(targets.into_iter().collect())
    }
}

impl Deref for IkTargets {
    type Target = Vec<IkTarget>;

    fn deref(&self) -> &Vec<IkTarget> {
        &self.0
    }
}

impl DerefMut for IkTargets {
    fn deref_mut(&mut self) -> &mut Vec<IkTarget> {
        &mut self.0
    }
}

pub(super) fn solve(
    transforms: TransformHelper,
    mut characters: Query<(Entity, &mut SkeletonPlayer, &mut IkTargets, Option<&GlobalTransform>)>,
) {
    characters.par_iter_mut().for_each(|(entity, mut player, mut targets, propagated)| {
        // The propagated transform is an update old, so it is only a fallback.
        let world_from_model =
            transforms.compute_global_transform(entity).ok().or(propagated.copied());
        let affine = world_from_model.unwrap_or_default().affine();
        // Inverting a flat matrix panics where glam's assertions are on.
        let invertible = affine.matrix3.determinant().recip().is_finite();
        let model_from_world = if invertible { affine.inverse() } else { Affine3A::NAN };
        for target in targets.iter_mut() {
            target.solve(&model_from_world, &mut player.pose);
        }
    });
}
