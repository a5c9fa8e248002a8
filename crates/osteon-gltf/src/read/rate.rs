//! The rate that an animation was made at. glTF stores only times.

/// For keys that show no rate.
pub(crate) const USUAL_FPS: f64 = 30.0;

/// Television's rates are this share of a whole one, as 29.97 is of 30.
const NTSC: f64 = 1000.0 / 1001.0;
const COMMON: [f64; 9] =
    [USUAL_FPS, 24.0, 25.0, 60.0, 30.0 * NTSC, 24.0 * NTSC, 60.0 * NTSC, 50.0, 120.0];

/// The rate of the longest list of key times, if its keys are mostly evenly spaced at 10 to 1,000
/// a second. Otherwise the first common rate that has every key on a frame.
pub(super) fn natural_fps(lists: &[&[f64]]) -> f64 {
    let fits = |fps: &f64| {
        lists.iter().copied().flatten().all(|time| (time * fps - (time * fps).round()).abs() < 0.01)
    };
    let longest = lists.iter().max_by_key(|times| times.len());
    (longest.and_then(|times| sampled_rate(times)))
        .or_else(|| COMMON.into_iter().find(fits))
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
    let (whole, ntsc) = (fps.round(), (fps / NTSC).round() * NTSC);
    let is_exact = |rate: f64| {
        let (first, last) = (times[0], times[times.len() - 1]);
        let off = |time: &f64| (time - first) * rate - ((time - first) * rate).round();
        times.iter().all(|time| off(time).abs() <= (3e-7 * last * rate).min(0.02))
    };
    // Otherwise a rate will do if it drifts by under a fiftieth of a frame.
    let is_near = |rate: f64| (fps - rate).abs() * span < 0.02;
    let usual = [whole, ntsc, (ntsc * 1e3).round() / 1e3].into_iter();
    let usual = usual.clone().find(|&it| is_exact(it)).or(usual.clone().find(|&it| is_near(it)));
    let fps = usual.unwrap_or((fps * 1e4).round() / 1e4);
    (2 * gaps.len() > count && (10.0..=1000.0).contains(&fps)).then_some(fps)
}
