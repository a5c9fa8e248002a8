//! A first guess for an elbow or a knee that is hidden while the points on both sides of it are
//! seen.

use super::{Model, Target, Vector, arc};

/// The middle point's path with such gaps filled. It keeps to the side of the limb that it was on
/// before and after, where interpolating rotations could bend the limb the wrong way.
fn bridged_middle([upper, middle, lower]: [&Target; 3], lengths: [f64; 2]) -> Target {
    let chord = |frame: usize| Some(lower.clear(frame)? - upper.clear(frame)?);
    let line = |frame: usize| chord(frame)?.try_normalize(0.0);
    let side = |frame: usize| {
        Some((
            frame,
            line(frame)?,
            line(frame)?.cross(&(middle.clear(frame)? - upper.clear(frame)?)).cross(&line(frame)?),
        ))
    };
    let (known, mut filled) =
        ((0..middle.weights.len()).filter_map(side).collect::<Vec<_>>(), middle.clone());
    for [(before, first_line, first_side), (after, last_line, last_side)] in
        known.windows(2).map(|pair| [pair[0], pair[1]])
    {
        for frame in (before + 1..after).filter(|&frame| middle.clear(frame).is_none()) {
            let (Some(line), Some(reach)) = (line(frame), chord(frame).map(|chord| chord.norm()))
            else {
                continue;
            };
            let side: Vector = (arc(&first_line, &line) * first_side).lerp(
                &(arc(&last_line, &line) * last_side),
                (frame - before) as f64 / (after - before) as f64,
            );
            let along = ((lengths[0].powi(2) - lengths[1].powi(2) + reach * reach) / (2.0 * reach))
                .clamp(-lengths[0], lengths[0]);
            let out = side.try_normalize(0.0).unwrap_or_default()
                * (lengths[0].powi(2) - along * along).sqrt();
            (filled.positions[frame], filled.weights[frame]) =
                (upper.positions[frame] + line * along + out, middle.least_clear);
        }
    }
    filled
}

/// The targets to start from; `None` if there is no gap to bridge.
pub(super) fn bridged(model: &Model, targets: &[Option<Target>]) -> Option<Vec<Option<Target>>> {
    let mut bridged = None;
    for (node, part) in model.nodes.iter().enumerate().skip(1) {
        let &[child] = &part.children[..] else { continue };
        let ([Some(upper), Some(middle), Some(lower)], lengths) = (
            [part.parent, node, child].map(|node| targets[node].as_ref()),
            [node, child].map(|node| model.nodes[node].offset.norm()),
        ) else {
            continue;
        };
        if lengths[0] * lengths[1] > 0.0
            && (0..middle.weights.len()).any(|frame| middle.clear(frame).is_none())
        {
            bridged.get_or_insert_with(|| targets.to_vec())[node] =
                Some(bridged_middle([upper, middle, lower], lengths));
        }
    }
    bridged
}
