//! Any number of clips over two parameters.

use std::sync::Arc;

use osteon_rotation::Real;
use osteon_rotation::nalgebra::Vector2;
use osteon_skeleton::Skeleton;

use super::mix::{Member, Mix, members};
use crate::error::check_number;
use crate::{BoundClip, Error};

type Point = Vector2<f64>;

/// Finding the triangles takes time that grows with the cube of the clips and more.
const MOST_CLIPS: usize = 64;
/// Beyond this, areas would overflow.
const FURTHEST: f64 = 1e100;

/// A [`BlendSpace`](crate::BlendSpace) of two parameters, such as forward and sideways speed.
///
/// The clips' places are joined into triangles, shortest edges first. Within one, its three clips
/// are blended by nearness; outside them all, the nearest edge's two. Their phases are in step, as
/// in a blend space. Clones share the clips.
///
/// ```
/// use osteon_anim::skeleton::Skeleton;
/// use osteon_anim::{BlendPlane, Clip, Curve, Player, Track, Wrap};
///
/// let rig = Skeleton::named_chain(&[[0.0; 3]], &["body"])?;
/// let lean = |x: f64, z: f64| {
///     let track = Track::new("body").with_translation(Curve::constant([x, 0.0, z])?);
///     Ok::<_, osteon_anim::Error>(([x, z], Clip::new("", 1.0, [track])?.bind::<f64>(&rig)?))
/// };
/// let plane = BlendPlane::new([lean(0.0, 0.0)?, lean(1.0, 0.0)?, lean(0.0, 1.0)?])?;
///
/// let mut player = Player::playing(plane, Wrap::Loop);
/// player.set_parameters([0.25, 0.5])?;
/// let at = player.advance(0.1)?.transforms()[0].translation;
/// assert!((at.x - 0.25).abs() + (at.z - 0.5).abs() < 1e-12);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Invariants
///
/// - `blend_planes_weigh_clips_to_their_parameters`: the weights are positive and sum to 1, and
///   the weighted mean of the clips' places is the parameters wherever those lie among the places,
///   within 1e-9 at unit scale.
#[derive(Clone, Debug)]
pub struct BlendPlane<T: Real = f64> {
    mesh: Arc<Mesh<T>>,
    parameters: [f64; 2],
    /// The clips that show, heaviest first.
    weights: [(usize, f64); 3],
}

#[derive(Debug)]
struct Mesh<T: Real> {
    members: Vec<Member<T>>,
    places: Vec<Point>,
    edges: Vec<[usize; 2]>,
    triangles: Vec<[usize; 3]>,
}

/// Twice the signed area.
fn area(a: Point, b: Point, c: Point) -> f64 {
    (b - a).perp(&(c - a))
}

/// How far from `a` to `b` the nearest point to `at` is, and its squared distance.
fn nearest(a: Point, b: Point, at: Point) -> (f64, f64) {
    let share =
        ((at - a).dot(&(b - a)) / (b - a).norm_squared().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
    (share, (a.lerp(&b, share) - at).norm_squared())
}

/// The weights of a triangle's corners, if `at` is in it.
fn within([a, b, c]: [Point; 3], at: Point) -> Option<[f64; 3]> {
    let weights = [area(at, b, c), area(a, at, c), area(a, b, at)].map(|part| part / area(a, b, c));
    weights.iter().all(|&weight| weight >= 0.0).then_some(weights)
}

fn edges(places: &[Point]) -> Vec<[usize; 2]> {
    let length = |&[a, b]: &[usize; 2]| (places[a] - places[b]).norm_squared();
    let mut pairs: Vec<_> = (0..places.len()).flat_map(|b| (0..b).map(move |a| [a, b])).collect();
    pairs.sort_by(|a, b| length(a).total_cmp(&length(b)));
    let parts = |[a, b]: [usize; 2], ends: [usize; 2]| {
        let [first, second] = ends.map(|end| area(places[a], places[b], places[end]));
        first.min(second) < 0.0 && first.max(second) > 0.0
    };
    let mut edges = Vec::new();
    for pair @ [a, b] in pairs {
        let is_on = |other: usize| {
            !pair.contains(&other)
                && nearest(places[a], places[b], places[other]).1 <= 1e-20 * length(&pair)
        };
        if !(0..places.len()).any(is_on)
            && !edges.iter().any(|&edge| parts(pair, edge) && parts(edge, pair))
        {
            edges.push(pair);
        }
    }
    edges
}

fn triangles(places: &[Point], edges: &[[usize; 2]]) -> Vec<[usize; 3]> {
    let closed = edges.iter().flat_map(|&[a, b]| {
        let thirds = (b + 1..places.len())
            .filter(move |&c| edges.contains(&[a, c]) && edges.contains(&[b, c]));
        thirds.map(move |c| [a, b, c])
    });
    let is_empty = |corners: &[usize; 3]| {
        let mut others = (0..places.len()).filter(|other| !corners.contains(other));
        others.all(|other| within(corners.map(|corner| places[corner]), places[other]).is_none())
    };
    closed.filter(is_empty).collect()
}

fn check_place(what: &'static str, place: [f64; 2]) -> Result<(), Error> {
    place.iter().try_for_each(|&at| {
        check_number(what, at, at.abs() <= FURTHEST, "a finite number").map(drop)
    })
}

impl<T: Real> BlendPlane<T> {
    /// From `(place, clip)` pairs. The parameters start at the first one's place.
    ///
    /// # Errors
    ///
    /// If there are none or over 64, a place is repeated or not finite, or the clips are bound to
    /// different skeletons.
    pub fn new(clips: impl IntoIterator<Item = ([f64; 2], BoundClip<T>)>) -> Result<Self, Error> {
        let (places, clips): (Vec<_>, Vec<_>) = clips.into_iter().unzip();
        let parameters = *places.first().ok_or(Error::NoClips)?;
        check_number(
            "the number of clips",
            clips.len() as f64,
            clips.len() <= MOST_CLIPS,
            "at most 64",
        )?;
        for (index, (place, clip)) in places.iter().zip(&clips).enumerate() {
            check_place("a clip's place", *place)?;
            check_number(
                "a clip's place",
                place[0],
                !places[..index].contains(place),
                "one of its own",
            )?;
            clip.check_skeleton(clips[0].skeleton())?;
        }
        let places: Vec<_> = places.into_iter().map(Point::from).collect();
        let (members, edges) =
            (members(clips, |a, b| (places[a] - places[b]).norm()), edges(&places));
        let mesh = Mesh { members, triangles: triangles(&places, &edges), edges, places };
        Ok(Self { mesh: mesh.into(), parameters, weights: [(0, 1.0), (0, 0.0), (0, 0.0)] })
    }

    /// The skeleton that the clips are bound to.
    pub fn skeleton(&self) -> &Arc<Skeleton> {
        self.mesh.members[0].clip.skeleton()
    }

    /// The parameters, as they were set.
    pub fn parameters(&self) -> [f64; 2] {
        self.parameters
    }

    /// Sets the parameters.
    ///
    /// # Errors
    ///
    /// If one is not finite.
    pub fn set_parameters(&mut self, parameters: [f64; 2]) -> Result<(), Error> {
        check_place("a parameter", parameters)?;
        let (Mesh { places, edges, triangles, .. }, at) = (&*self.mesh, Point::from(parameters));
        let inside = triangles.iter().find_map(|corners| {
            let weights = within(corners.map(|corner| places[corner]), at)?;
            Some([0, 1, 2].map(|corner| (corners[corner], weights[corner])))
        });
        let on_edge = || {
            let near = edges.iter().map(|&[a, b]| ([a, b], nearest(places[a], places[b], at)));
            let ([a, b], (share, _)) = near.min_by(|a, b| a.1.1.total_cmp(&b.1.1))?;
            Some([(a, 1.0 - share), (b, share), (0, 0.0)])
        };
        (self.parameters, self.weights) =
            (parameters, inside.or_else(on_edge).unwrap_or(self.weights));
        self.weights.sort_unstable_by(|a, b| b.1.total_cmp(&a.1));
        Ok(())
    }

    /// Each clip that shows, by its place in the list given, with its weight.
    pub fn weights(&self) -> impl Iterator<Item = (usize, f64)> {
        self.weights.into_iter().filter(|&(_, weight)| weight > 0.0)
    }

    pub(super) fn mix(&self) -> Mix<'_, T> {
        let ([(first, _), others @ ..], members) = (self.weights, &self.mesh.members);
        Mix::new(
            &members[first],
            others.map(|(at, weight)| (weight > 0.0).then(|| (&members[at], weight))),
            true,
        )
    }
}
