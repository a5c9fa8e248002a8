use std::sync::LazyLock;

use osteon::nalgebra::Vector3;
use osteon::prelude::*;
use osteon::structure::{Butterworth, FindingKind, Hampel};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::common::tracks::{close, moved, path, position, rows};
use crate::common::{largest, sample};

static WALK: LazyLock<PointTable> =
    LazyLock::new(|| osteon::fit::point_table(&sample("turning/adult"), Space::Joint).unwrap());

proptest! {
    #![proptest_config(crate::config())]

    #[test]
    fn filters_never_reach_across_a_gap(sides in [vec(-9.0..9.0, 2..30), vec(-9.0..9.0, 2..30)], absent: bool, order in 1..6usize, smooths: bool) {
        let steps = if smooths { Cleaning::new().butterworth(Butterworth::new(4.0).order(order)) } else { Cleaning::new().hampel(Hampel::new()) };
        let clean = |samples: Vec<(usize, f64)>| rows(&path(samples).with_fps(30.0).unwrap().clean(&steps).unwrap().table).into_values().map(|row| row[0]).collect::<Vec<_>>();
        // Each side gets what its filter is there to remove: a zigzag, or a spike beside the gap.
        let (hole, [before, after]) = (sides[0].len(), sides);
        let fault = |frame: usize| if smooths { [40.0, -40.0][frame % 2] } else if frame.abs_diff(hole) == 1 { 1e3 } else { 0.0 };
        let [left, right] = [(0, before), (hole + 1, after)].map(|(first, side)| (first..).zip(side).map(|(frame, x): (usize, f64)| (frame, x + fault(frame))).collect::<Vec<_>>());
        let apart = [clean(left.clone()), clean(right.clone())];
        for side in apart.iter().filter(|side| side.len() >= 6) {
            let bend = largest(side.windows(3).map(|x| (x[0] - 2.0 * x[1] + x[2]).abs()));
            prop_assert!(if smooths { bend < 40.0 } else { side.iter().all(|x| x.abs() <= 9.0) }, "{side:?}");
        }
        let gap = if absent { vec![] } else { vec![(hole, f64::NAN)] };
        let expected = apart.join(&vec![f64::NAN; gap.len()][..]);
        prop_assert!(apart.iter().flatten().all(|x| x.is_finite()) && close(&clean([left, gap, right].concat()), &expected, 0.0));
    }

    #[test]
    fn filling_is_bounded_and_changes_no_measurement(frames in vec((-9.0..9.0, 0..5u8), 1..40), longest in 1..5usize) {
        // A steady start sets the time step. Later frames are absent or missing one time in five
        // each.
        let samples = [(1.0, 4); 40].into_iter().chain(frames).enumerate().filter(|(_, (_, luck))| *luck > 0);
        let samples: Vec<_> = samples.map(|(frame, (x, luck))| (frame, if luck == 1 { f64::NAN } else { x })).collect();
        let known: Vec<_> = samples.iter().filter(|(_, x)| !x.is_nan()).collect();
        let (mut expected, mut count) = (samples.iter().copied().collect::<std::collections::BTreeMap<_, _>>(), 0);
        for [&(start, from), &(end, to)] in known.windows(2).map(|pair| [pair[0], pair[1]]).filter(|[a, b]| b.0 - a.0 - 1 <= longest) {
            expected.extend((start + 1..end).map(|frame| (frame, from + (to - from) * (frame - start) as f64 / (end - start) as f64)));
            count += end - start - 1;
        }
        let cleaned = path(samples).clean(&Cleaning::new().fill(longest))?;
        prop_assert!(approx::abs_diff_eq!(cleaned.table, path(expected), epsilon = 1e-12));
        let series = cleaned.table.series().next().unwrap();
        prop_assert_eq!((0..series.times().len()).filter(|&row| series.is_filled(row)).count(), count);
        prop_assert_eq!(cleaned.filled, count);
    }

    #[test]
    fn a_planted_fault_is_found_at_its_frames(
        kind in select(&[FindingKind::Length, FindingKind::Swap, FindingKind::Jump, FindingKind::Gap][..]),
        (parent, part) in select(&[("ForeArm", "Hand"), ("Foot", "Toe")][..]),
        first in 2..95i64,
        count in 1..20i64,
    ) {
        let [parent, left, right] = [format!("Left{parent}"), format!("Left{part}"), format!("Right{part}")];
        prop_assert!(WALK.check()?.findings.is_empty());
        let faulty = moved(&WALK, |name, frame, point| match kind {
            _ if !(first..first + count).contains(&frame) => point,
            FindingKind::Swap if name == right => position(&WALK, &left, frame),
            _ if name != left => point,
            FindingKind::Swap => position(&WALK, &right, frame),
            FindingKind::Length => point + 0.3 * (point - position(&WALK, &parent, frame)),
            FindingKind::Jump => point + Vector3::y() * position(&WALK, "Hips", 0).y / 3.0,
            _ => point * f64::NAN,
        });
        let report = faulty.check()?;
        let found: Vec<_> = report.findings.iter().filter(|finding| finding.kind == kind).collect();
        prop_assert!(matches!(found[..], [only] if only.name.contains(&left) && (only.first_frame, only.last_frame) == (first, first + count - 1)), "{}", report);
    }
}
