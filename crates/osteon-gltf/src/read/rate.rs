//! The rate that an animation was made at. glTF stores only times.

/// For keys that show no rate.
pub(crate) const USUAL_FPS: f64 = 30.0;

/// The rate of the longest list of key times, if its keys are mostly evenly spaced at 10 to 1,000
/// a second. Otherwise the first common rate that has every key on a frame.
pub(super) fn natural_fps(lists: &[&[f64]]) -> f64 {
    let fits = |fps: &f64| {
        lists.iter().copied().flatten().all(|time| (time * fps - (time * fps).round()).abs() < 0.01)
    };
    let longest = lists.iter().max_by_key(|times| times.len());
    (longest.and_then(|times| sampled_rate(times)))
        .or_else(|| [USUAL_FPS, 24.0, 25.0, 60.0].into_iter().find(fits))
        .unwrap_or(USUAL_FPS)
}

fn sampled_rate(times: &[f64]) -> Option<f64> {
    let mut gaps: Vec<_> = times.windows(2).map(|pair| pair[1] - pair[0]).collect();
    gaps.sort_by(f64::total_cmp);
    let (count, median) = (gaps.len(), *gaps.get(gaps.len() / 2)?);
    // Wide enough for times rounded to milliseconds.
    gaps.retain(|gap| (gap - median).abs() <= 0.2 * median);
    let span: f64 = gaps.iter().sum();
    let fps = gaps.len() as f64 / span;
    // A whole rate will do if it drifts by under a fiftieth of a frame.
    let is_whole = (fps - fps.round()).abs() * span < 0.02;
    let fps = if is_whole { fps.round() } else { (fps * 1e3).round() / 1e3 };
    (2 * gaps.len() > count && (10.0..=1000.0).contains(&fps)).then_some(fps)
}
