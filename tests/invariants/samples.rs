use std::collections::BTreeSet;
use std::sync::LazyLock;

use osteon::dataset::Split;
use osteon::motion::strategy::{centering, take};
use osteon::pack::strategy::layout;
use osteon::pack::{Moments, Normalization, humanml3d};
use osteon::prelude::*;
use osteon::rotation::strategy::representation;
use proptest::collection::vec;
use proptest::prelude::*;

use crate::common::{folder_of, gap, points, sample, world};

/// Three classes of 20, 40 and 60 clips, by four subjects.
static LABELLED: LazyLock<Dataset> = LazyLock::new(|| {
    let pose = sample("straight/child").slice(..1).unwrap();
    let names = (1..4).flat_map(|class| {
        (0..20 * class).map(move |clip| format!("{class}/s{}_{clip}.bvh", clip % 4))
    });
    Prepare::new()
        .read(folder_of(names.map(|name| (name, &pose))).path().join("in"))
        .unwrap()
        .dataset
});

/// The distances from three joints of the first frame to every joint of every frame, which no turn
/// or shift of the whole clip changes.
fn distances(joints: &Array, frames: usize) -> Vec<f64> {
    let all = points(&joints.slice(..frames).unwrap());
    (0..all.len()).flat_map(|at| [0, 7, 20].map(|from| (all[at] - all[from]).norm())).collect()
}

proptest! {
    #![proptest_config(crate::config())]

    #[test]
    fn windows_cover_every_frame(clip in 1..200usize, frames in 1..70usize, stride in 1..70usize) {
        let length = Length::Windows { frames, stride: stride.min(frames) };
        let cuts = (0..length.count(clip)).map(|index| length.cut(clip, index, &mut KeyedRng::from_seed(0))).collect::<Result<Vec<_>, _>>()?;
        prop_assert_eq!(cuts.iter().flat_map(|cut| cut.frames()).collect::<BTreeSet<_>>(), (0..clip).collect::<BTreeSet<_>>());
        prop_assert!(cuts.windows(2).all(|pair| pair[0].start() < pair[1].start()));
        prop_assert!(cuts.iter().all(|cut| cut.frames().count() == frames.min(clip)));
    }

    #[test]
    fn decoding_gives_the_clip_back(take in take(2..7, 1..7), representation in representation(), layout in layout(), centering in centering(), center_root: bool, kind in 0..4usize) {
        let take = take.with_arrays(take.arrays().to_builder().without(Stream::JointPos).without(Stream::NodePos).position_centering(None).build()?)?.cast(Dtype::F64);
        prop_assume!(take.arrays().joint_rot().is_some());
        let features: &[&[_]] = &[
            &[Feature::RootPos, Feature::JointRot, Feature::JointOffset],
            &[Feature::JointOffset, Feature::JointRot, Feature::RootVel],
            &[Feature::JointPos, Feature::RootPos],
            &[Feature::RootPos, Feature::JointBone],
        ];
        let packer = Packer::new().features(features[kind].to_vec()).representation(representation).layout(layout);
        let packed = packer.centering(centering).center_root(center_root).pack::<f64>(&take)?;
        let decoded = packed.descriptor.decode(&packed.tensor, &take.clone().into())?;
        let found = decoded.as_take().map_or_else(|| decoded.arrays().joint_pos().unwrap().to_vec(), |take| world(take, Space::Joint));
        prop_assert!(gap(&found, &world(&take, Space::Joint)) < 1e-9);
    }

    #[test]
    fn normalizing_spares_padding_and_is_undone(values in vec(-1.0..1.0f64, 8 * 9), layout in layout(), padding in 0..3usize) {
        let moving: Vec<_> = values.iter().enumerate().map(|(at, value)| if at % 9 == 0 { 5.0 } else { value + (at / 9) as f64 }).collect();
        let clip = MotionArrays::builder().root_pos(vec![[0.0; 3]; 8]).joint_pos(Array::new(moving, [8, 3, 3])?).build()?;
        let (packed, length) = (Packer::new().layout(layout).pack::<f64>(&clip)?, 8 + padding);
        let (descriptor, mut tensor) = (&packed.descriptor, packed.tensor.standardize_length(length, Resize::Pad)?);
        let normalization = Normalization::of(descriptor, &Moments::of(descriptor, tensor.as_slice(), 8))?;
        normalization.apply(descriptor, tensor.as_mut_slice(), 8)?;
        let real = tensor.standardize_length(8, Resize::Pad)?;
        prop_assert_eq!(&real.standardize_length(length, Resize::Pad)?, &tensor);
        let measured = Statistics::of(&real)?;
        prop_assert!(gap(measured.mean(), &[0.0; 9]) < 1e-9 && gap(&measured.std()[1..], &[1.0; 8]) < 1e-9 && measured.constant()[0]);
        normalization.undo(descriptor, &mut tensor)?;
        prop_assert!(gap(tensor.standardize_length(8, Resize::Pad)?.as_slice(), packed.tensor.as_slice()) < 1e-9);
    }

    #[test]
    fn splits_divide_each_label_in_proportion(fraction in 0.3..0.9f64, seed: u64) {
        let [train, val] = Split::new(fraction).seed(seed).indices(&LABELLED)?;
        prop_assert!(train.len() + val.len() == 120 && train.iter().chain(&val).collect::<BTreeSet<_>>().len() == 120);
        for label in 0..3 {
            let count = train.iter().filter(|&&index| LABELLED.clips()[index].label == Some(label)).count();
            prop_assert!((count as f64 - fraction * 20.0 * (label + 1) as f64).abs() <= 2.0);
        }
        let subjects = Split::new(fraction).seed(seed).by_group(r"s\d".to_owned()).indices(&LABELLED)?
            .map(|part| part.iter().map(|&index| &LABELLED.clips()[index].name[2..4]).collect::<BTreeSet<_>>());
        prop_assert!(subjects[0].is_disjoint(&subjects[1]) && subjects[0].len() + subjects[1].len() == 4);
    }

    #[test]
    fn humanml3d_features_give_their_joints_back(pose in vec(-1.0..1.0f64, 63), turn in -0.3..0.3f64, step in 0.0..0.1f64) {
        let row: Vec<_> = [turn, 0.0, step, 1.0].into_iter().chain(pose).chain([0.0; 196]).collect();
        let once = |joints: &Keypoints| humanml3d::joints(&humanml3d::features(joints.positions())?);
        let first = humanml3d::joints(&Array::new(row.repeat(40), [40, 263])?)?;
        let roots: Vec<_> = points(first.positions()).into_iter().step_by(22).collect();
        prop_assert!(roots.windows(2).all(|pair| pair[0].y == 1.0 && ((pair[1] - pair[0]).norm() - step).abs() < 1e-9));
        // The first pass gives the body the standard bones, whose thighs are about 0.4 m long.
        let standard = once(&first)?;
        prop_assert!(points(standard.positions()).chunks(22).all(|body| (0.35..0.45).contains(&(body[4] - body[1]).norm())));
        prop_assert!(gap(&distances(once(&standard)?.positions(), 38), &distances(standard.positions(), 38)) < 1e-9);
    }
}
