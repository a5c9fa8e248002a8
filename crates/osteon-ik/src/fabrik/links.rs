//! The solver itself. It changes only the directions of links, so their lengths cannot drift.
//! The base is at the origin.

use nalgebra::Matrix3;

use super::Fabrik;
use crate::geometry::{IN_LINE, TINY, Vector, across, arc, perpendicular, unit, unit_scale};

/// Newton's method has converged or is stuck long before this many steps.
const MOST_STEPS: u32 = 64;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Link {
    /// Unit.
    direction: Vector,
    length: f64,
    /// Where the link starts. Only [`pass`] uses it.
    start: Vector,
    /// The total length of the links after it, and the longest of them. Only [`close`] uses it.
    beyond: [f64; 2],
}

impl Link {
    #[inline]
    pub fn new(vector: Vector) -> Self {
        let direction = unit(vector).unwrap_or(Vector::x());
        Self { direction, length: vector.norm(), ..Self::default() }
    }

    #[inline]
    pub fn vector(&self) -> Vector {
        self.direction * self.length
    }

    /// Points along `vector`, unless that is too short to have a direction, and returns
    /// [`Self::vector`].
    #[inline]
    fn point_along(&mut self, vector: Vector) -> Vector {
        let squared = vector.norm_squared();
        if squared <= 1e-24 * self.length * self.length + TINY {
            return self.vector();
        }
        let (root, inverse) = (squared.sqrt(), squared.recip());
        self.direction = vector * (root * inverse);
        (vector * self.length * inverse) * root
    }
}

/// Turns `links` so that they end at `goal`, or as near as they can. Returns the iterations used.
pub(crate) fn reach_for(links: &mut [Link], goal: Vector, settings: &Fabrik) -> u32 {
    let (reach, longest) = links
        .iter()
        .fold((0.0, 0.0f64), |(sum, most), link| (sum + link.length, most.max(link.length)));
    if settings.max_iterations == 0 || reach * reach <= TINY {
        return 0;
    }
    let distance = goal.norm();
    if distance >= reach {
        let direction = goal / distance;
        links.iter_mut().for_each(|link| link.direction = direction);
        return 1;
    }
    if distance <= 2.0 * longest - reach {
        fold(links, goal, longest);
        return 1;
    }
    // Half the tolerance leaves room for rounding the answer.
    let enough = (settings.tolerance / 2.0).max(reach * 1e-14).powi(2);
    if let [first, second] = links {
        // Two links have one bend, so the closed form is the whole answer. Swinging them first
        // keeps the bend on its side.
        if across(&second.direction, &first.direction).is_some() {
            first.direction = arc(&(first.vector() + second.vector()), &goal) * first.direction;
        }
        close(links, goal);
        return 1;
    }
    bend_if_collinear(links, &goal);
    let (mut tip, mut iterations) = (pass(links, goal), 1);
    while (goal - tip).norm_squared() >= enough {
        if iterations == settings.max_iterations.min(MOST_STEPS) {
            close(links, goal);
            break;
        }
        tip = spread(links, tip, goal, reach.recip());
        iterations += 1;
    }
    iterations
}

/// The nearest approach to a goal too close to the base: the longest link out, the others back.
fn fold(links: &mut [Link], goal: Vector, longest: f64) {
    let main = links.iter().position(|link| link.length == longest).unwrap_or(0);
    let direction = unit(goal).unwrap_or(links[main].direction);
    links.iter_mut().for_each(|link| link.direction = -direction);
    links[main].direction = direction;
}

/// Bows a chain that lies on one line with its goal, which no pass or step would ever leave.
fn bend_if_collinear(links: &mut [Link], goal: &Vector) {
    let mut real = links.iter().filter(|link| link.length * link.length > TINY);
    let Some(line) = real.next().map(|link| link.direction) else { return };
    if across(goal, &line).is_some()
        || real.any(|link| link.direction.cross(&line).norm_squared() > IN_LINE)
    {
        return;
    }
    let (side, last) = (perpendicular(&line), (links.len() - 1) as f64);
    for (index, link) in links.iter_mut().enumerate() {
        link.direction = (link.direction + side * (0.25 - 0.5 * index as f64 / last)).normalize();
    }
}

/// FABRIK's two sweeps: from the goal to the base, then from the base. Returns the tip.
fn pass(links: &mut [Link], goal: Vector) -> Vector {
    let mut at = Vector::zeros();
    for link in links.iter_mut() {
        link.start = at;
        at += link.vector();
    }
    at = goal;
    for link in links[1..].iter_mut().rev() {
        at -= link.point_along(at - link.start);
        link.start = at;
    }
    at = Vector::zeros();
    for index in 0..links.len() {
        let end = links.get(index + 1).map_or(goal, |next| next.start);
        at += links[index].point_along(end - at);
    }
    at
}

/// One Newton step, which returns the new tip.
///
/// The least turning that moves the tip draws every direction towards one point of the sphere.
/// Followed for a finite time, that is a Möbius map, which keeps directions unit and never merges
/// two of them, so the chain keeps its shape as it opens and closes.
fn spread(links: &mut [Link], tip: Vector, goal: Vector, per_reach: f64) -> Vector {
    // In units of the reach: how the tip answers a pull on the directions, a symmetric matrix.
    let (mut diagonal, mut off) = (Vector::repeat(1.0 + 1e-13), Vector::zeros());
    for link in links.iter() {
        let share = link.direction * (link.length * per_reach);
        diagonal -= share.component_mul(&link.direction);
        off -= share.yzx().component_mul(&link.direction.zxy());
    }
    let [a, b, c] = [
        Vector::new(diagonal.x, off.z, off.y),
        Vector::new(off.z, diagonal.y, off.x),
        Vector::new(off.y, off.x, diagonal.z),
    ];
    let adjugate = Matrix3::from_columns(&[b.cross(&c), c.cross(&a), a.cross(&b)]);
    let determinant = adjugate.column(0).dot(&a);

    // Near full stretch the slack goes with the square of the bend, so step in its logarithm.
    let (tip, goal) = (tip * per_reach, goal * per_reach);
    let [now, wanted] = [tip, goal].map(|end| (1.0 - end.norm_squared()).max(1e-16));
    let (miss, mean) = (goal - tip, 2.0 * (now * wanted).sqrt());
    let miss = miss + goal * miss.dot(&goal) * ((mean - now - wanted) / (mean + now + wanted));
    // Half of the solution, held smoothly inside the unit ball.
    let pull = adjugate * miss;
    let pull =
        unit_scale(4.0 * determinant * determinant + 2.0 * pull.norm_squared() + TINY) * pull;
    let shrink = 1.0 - pull.norm_squared();
    let mut tip = Vector::zeros();
    for link in links {
        let shifted = link.direction + pull;
        let direction = pull + shifted * (shrink / shifted.norm_squared());
        link.direction = direction * (1.5 - 0.5 * direction.norm_squared());
        tip += link.vector();
    }
    tip
}

/// Ends exactly on a goal within reach. From the base on, each link turns as little as will leave
/// the goal within the reach of those after it.
fn close(links: &mut [Link], goal: Vector) {
    let mut beyond = [0.0, 0.0f64];
    for link in links.iter_mut().rev() {
        link.beyond = beyond;
        beyond = [beyond[0] + link.length, beyond[1].max(link.length)];
    }
    let mut left = goal;
    for link in links {
        let [far, longest] = link.beyond;
        if far == 0.0 {
            left -= link.point_along(left);
            continue;
        }
        let (squared, length) = (left.norm_squared(), link.length);
        if let Some(axis) = unit(left).filter(|_| length * length > TINY) {
            let scale = 0.5 / (length * squared.sqrt());
            let cos_leaving = |gap: f64| ((length - gap) * (length + gap) + squared) * scale;
            let (now, near) = (link.direction.dot(&axis), (2.0 * longest - far).max(0.0));
            let cos = now.max(cos_leaving(far)).min(cos_leaving(near)).clamp(-1.0, 1.0);
            if cos != now {
                let side = across(&link.direction, &axis).and_then(unit);
                let side = side.unwrap_or_else(|| perpendicular(&axis));
                let direction = axis * cos + side * (1.0 - cos * cos).sqrt();
                link.direction = direction * (1.5 - 0.5 * direction.norm_squared());
            }
        }
        left -= link.vector();
    }
}
