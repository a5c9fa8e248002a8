//! Which way is up in tracked points.

use osteon::motion::KeypointSet;
use osteon::prelude::*;

use super::{Body, is_seen, median, outline, quantile};

/// From feet to head, in the usual pose of the first body whose names show them.
pub fn by_names(bodies: &[Body]) -> Option<SignedAxis> {
    bodies.iter().find_map(|body| {
        let usual = |point| median(body.poses().map(move |pose| pose[point]));
        // COCO and MediaPipe have neither a head nor a neck.
        let names =
            body.names().map(|name| if name.eq_ignore_ascii_case("nose") { "head" } else { name });
        let seen = names.enumerate().map(|(point, name)| (name, usual(point)));
        let (names, pose): (Vec<_>, Vec<_>) = seen.filter(|(_, place)| is_seen(place)).unzip();
        let pose: Vec<f64> = pose.iter().flatten().copied().collect();
        let guess = KeypointSet::new(names, []).ok()?.guess_axes(&pose, None).ok()?;
        (!guess.up_assumed).then(|| guess.axes.up())
    })
}

/// +z if the body stands on z = 0 and not on y = 0, as in many laboratories, and otherwise +y.
pub fn by_floor(body: &Body) -> SignedAxis {
    let size = outline::size(body);
    let stands = |axis: usize| {
        let lowest = |pose| outline::core(pose).iter().map(|point| point[axis]).reduce(f64::min);
        let low = quantile(outline::sample(body).filter_map(lowest), 0.1);
        low.is_some_and(|low| low.abs() < 0.1 * size)
    };
    if stands(2) && !stands(1) { SignedAxis::PosZ } else { SignedAxis::PosY }
}
