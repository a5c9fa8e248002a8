//! Two rigs bound together, and one pose carried across.

use osteon_rotation::{Real, slerp};
use osteon_skeleton::{LocalPose, NodeId, Role, Skeleton, Space, Transform, check_length};

use crate::body::{Body, SIDES};
use crate::pairing::Pairing;
use crate::placed::{Rotation, Vector, arc, inward, parent_of, place, under};
use crate::t_pose::TPose;
use crate::trunk::{Trunk, lean};
use crate::{Error, Link};

/// A root that is further than this share of body size from the hips stays on the ground.
const ON_THE_BODY: f64 = 0.15;

/// How one joint of the target gets its world rotation.
#[derive(Clone, Copy, Debug)]
struct Drive {
    link: Link,
    /// From the joint's axes to those of the link's source, and of the one that it leans toward.
    offsets: [Rotation; 2],
    /// For a limb: its bone in its own axes, and the node of the source where that bone ends.
    aim: Option<(Vector, usize)>,
    /// Whether it takes the source's translation too.
    slides: bool,
}

impl Drive {
    /// In the source's world, from its nodes there.
    fn rotation(&self, source: &[Transform]) -> Rotation {
        let own = source[self.link.source].rotation * self.offsets[0];
        let toward = |(other, share): (NodeId, f64)| {
            slerp(&own, &(source[other].rotation * self.offsets[1]), share)
        };
        self.link.toward.map_or(own, toward)
    }
}

/// A source rig [bound](crate::Retarget::bind) to a target rig.
#[derive(Clone, Debug)]
pub struct Retargeter {
    pub(crate) source: Body,
    pub(crate) target: Body,
    /// The source's, then the target's, if the feet are to be planted.
    pub(crate) t_poses: Option<[TPose; 2]>,
    drives: Vec<Option<Drive>>,
    /// The source's and the target's, if the head is to be kept over the hips.
    trunks: Option<(Trunk, Trunk)>,
    /// From the source's world to the target's.
    pub(crate) turn: Rotation,
    pub(crate) scale: f64,
    lift: Vector,
    /// The source's two nodes whose midpoint has the path, and the target's that follow it.
    anchors: [[usize; 2]; 2],
    /// The target's node that is moved for that.
    pub(crate) mover: usize,
    /// Where each node was in the last pose, in its own rig's world.
    pub(crate) source_world: Vec<Transform>,
    pub(crate) target_world: Vec<Transform>,
}

/// Swings each bone that has one paired child onto its partner, for rigs that share no T-pose.
fn swings(links: &[Option<Link>], target: &Body, [theirs, own]: &[TPose; 2]) -> Vec<Rotation> {
    let (mut holders, mut children) = (Vec::<Option<usize>>::new(), vec![Vec::new(); links.len()]);
    for (node, parent) in target.parents.iter().enumerate() {
        holders
            .push(parent.and_then(|up| if links[up].is_some() { Some(up) } else { holders[up] }));
        holders[node]
            .zip(links[node])
            .into_iter()
            .for_each(|(holder, link)| children[holder].push(link));
    }
    let bone = |pose: &TPose, from: usize, to: usize| {
        pose.world[to].translation - pose.world[from].translation
    };
    let mut swings = Vec::<Rotation>::new();
    for (node, parent) in target.parents.iter().enumerate() {
        let carried = parent.map_or(Rotation::identity(), |parent| swings[parent]);
        swings.push(match (links[node], &children[node][..]) {
            (Some(link), [child]) if target.is_own[node] => {
                let wanted = bone(theirs, link.source.index(), child.source.index());
                arc(&(carried * bone(own, node, child.target.index())), &wanted) * carried
            }
            _ => carried,
        });
    }
    swings
}

/// The ratio of the legs or, with none, of the paired bones.
fn scale_of(links: &[Option<Link>], source: &Body, target: &Body) -> f64 {
    let bones = links.iter().flatten().filter_map(|link| {
        let above = target
            .above(link.target.index())
            .take_while(|&up| target.is_own[up])
            .find_map(|up| links[up])?;
        let length = |body: &Body, from: NodeId, to: NodeId| {
            (body.at(to.index()) - body.at(from.index())).norm()
        };
        Some((length(target, above.target, link.target), length(source, above.source, link.source)))
    });
    let summed = || bones.fold((0.0, 0.0), |sums, (own, theirs)| (sums.0 + own, sums.1 + theirs));
    let (own, theirs) = target.leg_length().zip(source.leg_length()).unwrap_or_else(summed);
    Some(own / theirs).filter(|scale| scale.is_normal()).unwrap_or(1.0)
}

impl Retargeter {
    pub(crate) fn new(
        source: &Skeleton,
        target: &Skeleton,
        map: &[(String, Option<String>)],
        foot_ik: bool,
    ) -> Result<Self, Error> {
        let (mut source, mut target) = (Body::new(source), Body::new(target));
        let mut pairing = Pairing::new(&mut source, &mut target, map)?;
        let (are_humanoids, scale) =
            (pairing.are_humanoids, scale_of(&pairing.links, &source, &target));
        let is_copy = pairing.is_copy(&source, &target, scale);
        let (links, bodies) = (pairing.links, [&source, &target]);
        let frames = bodies.map(|body| body.frame(are_humanoids));
        let poses = [0, 1].map(|rig| TPose::of(bodies[rig], &frames[rig], are_humanoids));
        let [from, to] = [0, 1].map(|rig| bodies[rig].world_frame(&frames[rig]));
        let swings = (!are_humanoids).then(|| swings(&links, &target, &poses));

        let drive = |link: Link| {
            let node = link.target.index();
            let own = poses[1].world[node].rotation;
            let matched = swings.as_ref().map_or(own, |swings| swings[node] * own);
            let offsets = [link.source, link.toward.map_or(link.source, |(node, _)| node)]
                .map(|theirs| poses[0].world[theirs.index()].rotation.inverse() * matched);
            let aim = || {
                let limbs = SIDES.into_iter().flat_map(|side| [Role::arm(side), Role::leg(side)]);
                let next = limbs
                    .flat_map(|[a, b, c]| [(a, b), (b, c)])
                    .find(|it| Some(it.0) == link.role)?
                    .1;
                let end = links[target.find(next)?]?;
                let bone = poses[1].world[end.target.index()].translation
                    - poses[1].world[node].translation;
                Some((own.inverse() * bone, end.source.index()))
            };
            let aim = aim().filter(|_| are_humanoids && !is_copy);
            let hangs_alike = target.parents[node].is_none_or(|parent| links[parent].is_some());
            Drive { link, offsets, aim, slides: is_copy && hangs_alike }
        };
        let drives = links.iter().map(|link| link.map(drive)).collect();

        let mut paired = links.iter().flatten();
        let top = paired.clone().find(|link| target.is_own[link.target.index()]).or(paired.next());
        let top = top.ok_or(Error::NothingMapped)?;
        let thighs = bodies.map(|body| SIDES.map(|side| body.find(Role::Thigh(side)).unwrap_or(0)));
        let by_legs = are_humanoids && !is_copy;
        let anchors =
            if by_legs { thighs } else { [[top.source.index(); 2], [top.target.index(); 2]] };
        let lift = if by_legs { poses[1].ankle - scale * poses[0].ankle } else { 0.0 };

        let hips = target.find(Role::Hips).filter(|_| are_humanoids).unwrap_or(top.target.index());
        let root = target.above(hips).last().unwrap_or(hips);
        let size =
            target.skeleton.body_size(target.skeleton.rest_positions(Space::Joint).as_flattened());
        let is_grounded =
            !target.is_own[root] && (target.at(hips) - target.at(root)).norm() > ON_THE_BODY * size;
        let is_back =
            |role: Option<Role>| matches!(role, Some(Role::Hips | Role::Spine | Role::Neck));
        let follows = |node: usize| {
            links[node].is_some_and(|link| is_back(source.roles[link.source.index()]))
        };
        let has_back =
            by_legs && target.joints().filter(|&node| is_back(target.roles[node])).all(follows);
        Ok(Self {
            trunks: Trunk::of(&source, &poses[0])
                .zip(Trunk::of(&target, &poses[1]))
                .filter(|_| has_back),
            t_poses: (foot_ik && by_legs).then_some(poses),
            drives,
            turn: to * from.inverse(),
            scale,
            lift: to * Vector::y() * lift,
            anchors,
            mover: if is_grounded { hips } else { root },
            source_world: source.standing.clone(),
            target_world: target.standing.clone(),
            source,
            target,
        })
    }

    /// The rig that the motion comes from.
    pub fn source(&self) -> &Skeleton {
        &self.source.skeleton
    }

    /// The rig that it goes onto.
    pub fn target(&self) -> &Skeleton {
        &self.target.skeleton
    }

    /// The map: each joint of the target that follows the source, in order. The others rest.
    pub fn links(&self) -> impl Iterator<Item = Link> {
        self.drives.iter().flatten().map(|drive| drive.link)
    }

    /// What the root's path is multiplied by: the ratio of the legs' lengths or, with no legs, of
    /// the paired bones'.
    pub fn scale(&self) -> f64 {
        self.scale
    }

    /// Writes the target's pose for one of the source, without allocating. Both have one local
    /// transform per node. One pose does not show which feet are planted, so there is no foot IK.
    ///
    /// # Invariants
    ///
    /// - `retargeting_onto_the_same_rig_changes_nothing`: positions agree within 1e-6 of body
    ///   size, in as many frames.
    /// - `retargeting_onto_a_copy_gives_the_same_positions`: with any joint axes, an A-pose, other
    ///   units and z up, they agree within 1e-5 of body size once converted back.
    /// - `retargeted_limbs_point_and_twist_as_the_source_s`: between any two humanoids, without
    ///   foot IK, each arm and leg bone is within 0.1° in direction and in twist, and the spine
    ///   within 5° from end to end.
    /// - `retargeting_there_and_back_keeps_rotations`: without foot IK, the world rotations of
    ///   the joints that both rigs have once come back within 0.01°.
    ///
    /// # Errors
    ///
    /// If a slice has another length, or [`Error::NotFinite`], after which `out` is partly written.
    pub fn pose_into<T: Real>(
        &mut self,
        source: &(impl LocalPose<T> + ?Sized),
        out: &mut (impl LocalPose<T> + ?Sized),
    ) -> Result<(), Error> {
        check_length(
            "source",
            source.node_count(),
            self.source_world.len(),
            "one per node of the source",
        )?;
        check_length(
            "out",
            out.node_count(),
            self.target_world.len(),
            "one per node of the target",
        )?;
        place(&self.source.skeleton, source, &mut self.source_world);
        let (theirs, own, rig) =
            (&self.source_world, &mut self.target_world, &self.target.skeleton);
        let carried = |node: usize| self.turn * theirs[node].translation * self.scale;
        let lean = self.trunks.as_ref().map_or(Rotation::identity(), |(from, to)| {
            let driven = |node: usize| self.drives[node].map(|drive| drive.rotation(theirs));
            let [pelvis, back] = from.parts(|node| theirs[node].rotation);
            lean(to.parts(|node| driven(node).unwrap_or_default()), &(pelvis + back))
        });
        for (node, drive) in self.drives.iter().enumerate() {
            let (parent, mut local) = (parent_of(rig, own, node), self.target.stance[node]);
            if let Some(drive @ Drive { link, aim, slides, .. }) = drive {
                let (from, mut world) = (link.source.index(), drive.rotation(theirs));
                if matches!(link.role, Some(Role::Spine | Role::Neck)) {
                    world = lean * world;
                }
                if let Some((bone, end)) = aim {
                    world = arc(
                        &(world * bone),
                        &(theirs[*end].translation - theirs[from].translation),
                    ) * world;
                }
                local.rotation = parent.rotation.inverse() * self.turn * world;
                local.rotation.renormalize_fast();
                if *slides {
                    // Rounding alone must not make a bone slide.
                    let slid = inward(&parent, &(carried(from) - parent.translation));
                    let is_moved = source.local(link.source).translation
                        != self.source.stance[from].cast().translation;
                    local.translation = if is_moved || self.target.parents[node].is_none() {
                        slid
                    } else {
                        local.translation
                    };
                }
            }
            own[node] = under(&parent, &local);
            out.edit_local(NodeId::new(node), |out| *out = local.cast());
        }
        let [[a, b], [c, d]] = self.anchors;
        let shift =
            (carried(a) + carried(b) - own[c].translation - own[d].translation) / 2.0 + self.lift;
        let shift = inward(&parent_of(rig, own, self.mover), &shift);
        out.edit_local(NodeId::new(self.mover), |mover| mover.translation += shift.map(T::narrow));
        let is_finite =
            shift.iter().all(|at| at.is_finite()) && own.iter().all(|at| at.rotation.w.is_finite());
        if is_finite { Ok(()) } else { Err(Error::NotFinite) }
    }
}
