use osteon::motion::Error;
use osteon::motion::strategy::*;
use osteon::prelude::*;
use osteon::rotation::strategy::format;
use proptest::prelude::*;
use proptest::sample::{Index, select, subsequence};

use crate::common::{gap, points as points_of, rotation_matrices};

fn zeros(shape: &[usize]) -> Array {
    Array::new(vec![0.0; shape.iter().product()], shape).unwrap()
}

fn dtypes(clip: &MotionArrays) -> Vec<(Stream, Dtype)> {
    clip.streams().map(|(stream, array)| (stream, array.dtype())).collect()
}

fn shared(a: &MotionArrays, b: &MotionArrays) -> Vec<bool> {
    a.streams().zip(b.streams()).map(|((_, a), (_, b))| a.shares_storage(b)).collect()
}

/// A clip of zeros with every stream.
fn full(frames: usize, joints: usize) -> MotionArrays {
    let builder = MotionArrays::builder()
        .root_pos(zeros(&[frames, 3]))
        .joint_rot(zeros(&[frames, joints, 3]), EulerOrder::Xyz);
    let per_joint = zeros(&[frames, joints, 3]);
    builder
        .joint_pos(&per_joint)
        .joint_offset(&per_joint)
        .node_pos(zeros(&[frames, joints + 1, 3]))
        .build()
        .unwrap()
}

proptest! {
    #![proptest_config(crate::config())]

    #[test]
    fn inconsistent_streams_are_refused(frames in 0..5usize, joints in 3..6usize, stream in select(Stream::ALL), fault in 0..4usize) {
        let clip = full(frames, joints);
        let mut shape = clip.get(stream).unwrap().shape().to_vec();
        match fault {
            0 => shape.push(3),
            1 => *shape.last_mut().unwrap() = 2,
            2 => shape[0] += 1,
            _ => shape[1] -= 2,
        }
        let error = clip.to_builder().set(stream, zeros(&shape)).build().unwrap_err();
        let expected = match (fault, stream) {
            (0 | 1, _) | (3, Stream::RootPos) => matches!(error, Error::Shape { stream: named, .. } if named == stream),
            (2, _) => matches!(error, Error::FrameCount { .. }),
            (_, Stream::NodePos) => matches!(error, Error::TooFewNodes { .. }),
            (_, Stream::JointRot) => matches!(error, Error::EulerOrders { .. }),
            _ => matches!(error, Error::JointCount { .. }),
        };
        prop_assert!(expected && error.to_string().contains(stream.name()), "{error}");

        let fresh = clip.streams().fold(MotionArrays::builder(), |builder, (own, array)| builder.set(own, array));
        prop_assert_eq!(&fresh.rotation_format(clip.joint_rot().unwrap().format()).set(stream, zeros(&shape)).build().unwrap_err(), &error);

        let mut stored = serde_json::to_value(&clip)?;
        let slot = if stream == Stream::JointRot { &mut stored["joint_rot"]["array"] } else { &mut stored[stream.name()] };
        *slot = serde_json::to_value(zeros(&shape))?;
        prop_assert_eq!(serde_json::from_value::<MotionArrays>(stored).unwrap_err().to_string(), error.to_string());
    }

    #[test]
    fn centering_needs_positions(centering in centering(), dropped in subsequence(&[Stream::JointPos, Stream::NodePos][..], 0..=2)) {
        let clip = full(2, 3).to_builder().position_centering(centering).build()?;
        let builder = dropped.iter().fold(clip.to_builder(), |builder, &stream| builder.without(stream));
        let expected = if dropped.len() == 2 { Err(Error::CenteringWithoutPositions) } else { Ok(Some(centering)) };
        prop_assert_eq!(builder.clone().build().map(|clip| clip.position_centering()), expected);
        prop_assert_eq!(builder.position_centering(None).build()?.position_centering(), None);
    }

    #[test]
    fn present_streams_are_those_given(given in subsequence(Stream::ALL, 0..=5)) {
        let source = full(2, 3);
        let builder = given.iter().fold(MotionArrays::builder(), |builder, &stream| builder.set(stream, source.get(stream).unwrap()));
        let found = builder.rotation_format(EulerOrder::Zyx).build().map(|clip| clip.present_streams().iter().collect::<Vec<_>>());
        prop_assert_eq!(found, if given.contains(&Stream::RootPos) { Ok(given) } else { Err(Error::MissingRoot) });
    }

    #[test]
    fn streams_keep_their_dtype(clip in arrays(1..6, 1..6), format in format(1)) {
        let before = clip.deep_copy();
        let results = [clip.to_builder().build()?, clip.slice(1..)?, clip.center_root()?, clip.with_rotation_format(format)?, clip.interpolate(&[0.0])?, MotionArrays::concat([&clip])?];
        for result in results {
            prop_assert_eq!((dtypes(&result), result.position_centering()), (dtypes(&before), before.position_centering()));
        }
        prop_assert_eq!(clip, before);
    }

    #[test]
    fn untouched_streams_share_storage(clip in arrays(1..6, 1..6)) {
        let values = clip.root_pos().to_vec::<f32>();
        let address = values.as_ptr();
        let rebuilt = clip.to_builder().root_pos(Array::new(values, clip.root_pos().shape())?).build()?;
        prop_assert_eq!(rebuilt.root_pos().as_slice::<f32>().map(<[f32]>::as_ptr), Some(address));

        let all_but = |changed: &dyn Fn(Stream) -> bool| clip.streams().map(|(stream, _)| !changed(stream)).collect::<Vec<_>>();
        prop_assert_eq!(shared(&clip, &clip.clone()), all_but(&|_| false));
        prop_assert_eq!(shared(&clip, &clip.slice(1..)?), all_but(&|_| false));
        prop_assert_eq!(shared(&clip, &rebuilt), all_but(&|stream| stream == Stream::RootPos));
        let moves = |stream: Stream| stream == Stream::RootPos || (stream.is_position() && clip.position_centering() != Some(Centering::Skeleton));
        prop_assert_eq!(shared(&clip, &clip.center_root()?), all_but(&moves));
    }

    #[test]
    fn deep_copy_detaches(clip in arrays(1..6, 0..6)) {
        let copy = clip.deep_copy();
        prop_assert!(copy == clip && !shared(&clip, &copy).contains(&true));
    }

    #[test]
    fn serde_round_trip_is_exact(clip in arrays(1..6, 1..6), take in take(1..6, 0..4), odd in select(&[f64::NAN, f64::NEG_INFINITY, 1e-300][..])) {
        let mut roots = clip.root_pos().to_vec::<f64>();
        roots[1] = odd;
        let clip = clip.to_builder().root_pos(Array::new(roots, clip.root_pos().shape())?.cast(clip.root_pos().dtype())).build()?;
        prop_assert_eq!(serde_json::from_str::<MotionArrays>(&serde_json::to_string(&clip)?)?, clip);
        prop_assert_eq!(serde_json::from_str::<Take>(&serde_json::to_string(&take)?)?, take);
    }

    #[test]
    fn root_centering_keeps_streams_in_step(take in take(1..6, 1..6)) {
        let (before, after) = (take.arrays(), take.center_root()?.into_arrays());
        let first = points_of(before.root_pos())[0];
        for (stream, array) in before.streams() {
            if stream == Stream::RootPos || (stream.is_position() && before.position_centering() != Some(Centering::Skeleton)) {
                let moved = points_of(after.get(stream).unwrap());
                prop_assert!(points_of(array).iter().zip(moved).all(|(old, new)| (old - first - new).norm() < 1e-12));
            } else {
                prop_assert_eq!(after.get(stream), Some(array));
            }
        }
        prop_assert_eq!(&after.root_pos().values::<f64>()[..3], [0.0; 3]);
    }

    #[test]
    fn undeclared_centering_fails_only_at_use(clip in keypoints(1..6, 2..6)) {
        let packer = Packer::new().features([Feature::JointPos]).layout(Layout::Ctv);
        let edited = MotionArrays::concat([&clip.slice(1..)?, &clip.interpolate(&[0.5])?])?;
        prop_assert_eq!(packer.pack::<f32>(&edited)?.tensor.shape().to_vec(), [3, clip.frame_count(), clip.count(Space::Joint).unwrap()]);
        let errors = [
            clip.center_root().unwrap_err().to_string(),
            clip.require_position_centering("caller").unwrap_err().to_string(),
            packer.center_root(true).pack::<f32>(&clip).unwrap_err().to_string(),
        ];
        prop_assert!(errors.iter().all(|error| error.contains("position_centering")), "{errors:?}");
    }

    #[test]
    fn concat_undoes_slicing(take in take(1..6, 0..8), cut: Index) {
        let (cut, clip) = (cut.index(take.frame_count() + 1), take.arrays());
        let joined = Take::concat([&take.slice(..cut)?, &take.slice(cut..)?])?;
        let bare = MotionArrays::concat([&clip.slice(..cut)?, &clip.slice(cut..)?]);
        if clip.position_centering() == Some(Centering::First) {
            prop_assert!(approx::abs_diff_eq!(joined, take, epsilon = 1e-12) && bare.is_err());
        } else {
            prop_assert_eq!((&joined, &bare?), (&take, clip));
        }
    }

    #[test]
    fn whole_frames_interpolate_to_themselves(take in take(1..6, 2..8), at: Index) {
        let (at, shape) = (at.index(take.frame_count()), take.arrays().root_pos().shape());
        let gappy = take.arrays().root_pos().values::<f64>().iter().enumerate().map(|(index, &value)| if index / 3 == at { value } else { f64::NAN }).collect::<Vec<_>>();
        let clip = take.arrays().to_builder().root_pos(Array::new(gappy, shape)?).build()?;
        let (found, expected) = (clip.interpolate(&[at as f64])?, clip.slice(at..=at)?);
        prop_assert!(gap(&rotation_matrices(&found), &rotation_matrices(&expected)) < 1e-12);
        prop_assert_eq!(found.to_builder().without(Stream::JointRot).build()?, expected.to_builder().without(Stream::JointRot).build()?);
    }
}
