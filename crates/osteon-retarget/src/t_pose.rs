//! Puts any humanoid in the same pose: upright, legs straight down, arms straight out, palms down.
//!
//! Limbs are set by their directions. The trunk, collars, feet and fingers keep the shape that they
//! stand in, since rigs place those joints in the flesh each in their own way.

use osteon_skeleton::{Finger, Role, Side, Transform};

use crate::body::{Body, SIDES};
use crate::placed::{Rotation, Vector, arc, swivel};

/// A limb that is bent by more than this many degrees shows its hinge.
const BENT: f64 = 20.0;
/// Legs that are spread by more than this were turned whole, feet and all. Otherwise the soles are
/// flat as they stand.
const SPLAYED: f64 = 14.0;
/// A palm that is rolled by more than this does not face down.
const ROLLED: f64 = 35.0;
/// A foot that points down by more than this is not standing, and is given the usual pitch.
const POINTED: f64 = 60.0;
const USUAL_PITCH: f64 = 25.0;
/// A rig whose lowest node is within this share of a leg above zero stands on zero.
const SOLE: f64 = 0.15;

/// World transforms, in the body's axes.
#[derive(Clone, Debug)]
pub(crate) struct TPose {
    pub(crate) world: Vec<Transform>,
    /// The height of the ankles above the soles.
    pub(crate) ankle: f64,
}

struct Poser<'a> {
    body: &'a Body,
    world: Vec<Transform>,
}

impl Poser<'_> {
    fn between(&self, from: usize, to: usize) -> Vector {
        self.world[to].translation - self.world[from].translation
    }

    fn below(&self, top: usize) -> Vec<usize> {
        let mut is_below = vec![false; self.world.len()];
        for (node, parent) in self.body.parents.iter().enumerate() {
            is_below[node] = node == top || parent.is_some_and(|parent| is_below[parent]);
        }
        (top..is_below.len()).filter(|&node| is_below[node]).collect()
    }

    /// Turns a joint, and all that hangs from it.
    fn turn(&mut self, joint: usize, turn: Rotation) {
        let pivot = self.world[joint].translation;
        for node in self.below(joint) {
            let own = &mut self.world[node];
            (own.translation, own.rotation) =
                (pivot + turn * (own.translation - pivot), turn * own.rotation);
        }
    }

    /// Straightens a limb along `to`, hinged so that it bends toward `bends`.
    fn straighten(&mut self, [upper, middle, end]: [usize; 3], to: Vector, bends: Vector) {
        // Rest poses differ by a turn about the forward axis, and undoing that first adds no twist.
        let bone = self.between(upper, middle);
        if bone.z.abs() < 0.8 * bone.norm() {
            self.turn(upper, swivel(&Vector::z(), &bone, &to));
        }
        self.turn(upper, arc(&self.between(upper, middle), &to));
        if self.between(middle, end).angle(&to) > BENT.to_radians() {
            let hinged = swivel(&to, &self.between(middle, end), &bends);
            // A limb that seems to bend sideways or backward is only crooked.
            if hinged.angle() < 60f64.to_radians() {
                self.turn(upper, hinged);
            }
        }
        self.turn(middle, arc(&self.between(middle, end), &to));
    }

    fn arm(&mut self, side: Side) -> Option<()> {
        let limb @ [.., hand] = self.body.limb(Role::arm(side))?;
        let out = Vector::x() * if side == Side::Left { 1.0 } else { -1.0 };
        self.straighten(limb, out, Vector::z());
        let knuckle = |finger| self.body.find(Role::Finger(side, finger));
        let across = self.between(knuckle(Finger::Little)?, knuckle(Finger::Index)?);
        let roll = swivel(&out, &across, &Vector::z());
        (roll.angle() > ROLLED.to_radians()).then(|| self.turn(hand, roll))
    }

    fn leg(&mut self, side: Side) -> Option<()> {
        let limb @ [thigh, _, foot] = self.body.limb(Role::leg(side))?;
        let splay = swivel(&Vector::z(), &self.between(thigh, foot), &-Vector::y());
        let mut flat = self.world[foot].rotation;
        if splay.angle() > SPLAYED.to_radians() {
            flat = splay * flat;
        }
        self.straighten(limb, -Vector::y(), -Vector::z());
        self.turn(foot, flat * self.world[foot].rotation.inverse());

        let tip = self.body.find(Role::Toes(side)).or_else(|| self.below(foot).get(1).copied())?;
        let along = self.between(foot, tip);
        if along.z > 0.2 * along.norm() {
            self.turn(foot, swivel(&Vector::y(), &along, &Vector::z()));
        }
        // A foot's only end site may mark the sole under the ankle, so only toes show a pitch.
        let along = self.between(foot, self.body.find(Role::Toes(side))?);
        let usual = Rotation::new(Vector::x() * USUAL_PITCH.to_radians()) * Vector::z();
        (along.angle(&Vector::z()) > POINTED.to_radians())
            .then(|| self.turn(foot, arc(&along, &usual)))
    }

    /// Brings the neck over the hips, and leaves the head looking as it did.
    fn trunk(&mut self) -> Option<()> {
        let (hips, spine) = (self.body.find(Role::Hips)?, self.body.find(Role::Spine)?);
        let head = self.body.find(Role::Head)?;
        let (neck, looking) =
            (self.body.find(Role::Neck).unwrap_or(head), self.world[head].rotation);
        let back = (self.between(spine, neck) + self.between(spine, head)) / 2.0;
        let behind = self.between(hips, spine).z;
        let wanted = Vector::new(0.0, (back.yz().norm_squared() - behind * behind).sqrt(), -behind);
        let lean = swivel(&Vector::x(), &back, &wanted);
        let has_legs = SIDES
            .iter()
            .filter_map(|&side| self.body.find(Role::Thigh(side)))
            .any(|thigh| self.body.above(thigh).any(|node| node == spine));
        if lean.angle() < BENT.to_radians() && !has_legs {
            self.turn(spine, lean);
            self.turn(head, looking * self.world[head].rotation.inverse());
        }
        Some(())
    }
}

impl TPose {
    /// `frame` is the [body's](Body::frame). Any other rig than a humanoid stays as it stands.
    pub(crate) fn of(body: &Body, frame: &Rotation, is_humanoid: bool) -> Self {
        let inward = |own: &Transform| Transform {
            translation: frame.inverse() * own.translation,
            rotation: frame.inverse() * own.rotation,
            scale: own.scale,
        };
        let mut poser = Poser { body, world: body.standing.iter().map(inward).collect() };
        let (Some(foot), Some(leg), true) =
            (body.find(Role::Foot(Side::Left)), body.leg_length(), is_humanoid)
        else {
            return Self { world: poser.world, ankle: 0.0 };
        };
        let drop = |poser: &Poser<'_>| {
            poser
                .below(foot)
                .into_iter()
                .map(|node| -poser.between(foot, node).y)
                .fold(0.0, f64::max)
        };
        let standing = poser.world[foot].translation.y;
        let is_on_zero = (-0.02 * leg..SOLE * leg).contains(&(standing - drop(&poser)));
        poser.trunk();
        for side in SIDES {
            poser.arm(side);
            poser.leg(side);
        }
        Self { ankle: if is_on_zero { standing } else { drop(&poser) }, world: poser.world }
    }
}
