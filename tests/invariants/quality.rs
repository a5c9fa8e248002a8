use std::sync::LazyLock;

use osteon::nalgebra::Vector3;
use osteon::prelude::*;
use osteon::structure::{Butterworth, FindingKind, Hampel};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::common::sample;
use crate::common::tracks::{close, moved, path, position, rows};

static WALK: LazyLock<PointTable> =
    LazyLock::new(|| osteon::fit::point_table(&sample("turning/adult"), Space::Joint).unwrap());

proptest! {
    #![proptest_config(crate::config())]

    #[test]
    fn filters_never_reach_across_a_gap(before in vec(-9.0..9.0, 2..30), after in vec(-9.0..9.0, 2..30), absent: bool, order in 1..6usize) {
        let steps = Cleaning::new().hampel(Hampel::new()).butterworth(Butterworth::new(4.0).order(order));
        let clean = |samples: Vec<(usize, f64)>| rows(&path(samples).with_fps(30.0).unwrap().clean(&steps).unwrap().table).into_values().flatten().collect::<Vec<_>>();
        let (left, right): (Vec<_>, Vec<_>) = ((0..).zip(before.clone()).collect(), (before.len() + 1..).zip(after).collect());
        let gap = if absent { vec![] } else { vec![(before.len(), f64::NAN)] };
        let apart = [clean(left.clone()), vec![f64::NAN; 2 * gap.len()], clean(right.clone())].concat();
        prop_assert!(close(&clean([left, gap, right].concat()), &apart, 0.0));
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
