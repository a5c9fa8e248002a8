use osteon::motion::strategy::take;
use osteon::pack::Packed;
use osteon::pack::strategy::*;
use osteon::prelude::*;
use osteon::skeleton::Edge;
use proptest::prelude::*;

use crate::common::{gap, points};

fn packing() -> impl Strategy<Value = (Take, Vec<Feature>, Layout)> {
    take(1..7, 1..7).prop_flat_map(|take| {
        (features(take.arrays()), layout())
            .prop_map(move |(features, layout)| (take.clone(), features, layout))
    })
}

/// With rotations as the take has them.
fn packer(take: &Take) -> Packer {
    Packer::new().representation(take.arrays().joint_rot().map(|all| all.representation()))
}

fn pack(take: &Take, features: &[Feature], layout: Layout) -> Packed<f64> {
    packer(take).features(features.to_vec()).layout(layout).pack(take).unwrap()
}

/// One feature of positions, as a list of points for each frame.
fn frames_of(take: &Take, feature: Feature) -> Vec<Vec<osteon::nalgebra::Vector3<f64>>> {
    let tensor = pack(take, &[feature], Layout::Tvc).tensor;
    let count = tensor.shape()[1];
    points(&Array::new(tensor.as_slice().to_vec(), tensor.shape()).unwrap())
        .chunks(count)
        .map(<[_]>::to_vec)
        .collect()
}

const JOINT: [Feature; 5] = [
    Feature::JointPos,
    Feature::JointVel,
    Feature::JointAcc,
    Feature::JointBone,
    Feature::JointBoneVel,
];
const NODE: [Feature; 5] =
    [Feature::NodePos, Feature::NodeVel, Feature::NodeAcc, Feature::NodeBone, Feature::NodeBoneVel];

fn positioned() -> impl Strategy<Value = (Take, Space, [Feature; 5])> {
    (take(1..7, 2..9), any::<bool>(), osteon::motion::strategy::centering()).prop_map(
        |(take, nodes, centering)| {
            let (space, features) = if nodes { (Space::Node, NODE) } else { (Space::Joint, JOINT) };
            (take.with_positions(space, centering).unwrap(), space, features)
        },
    )
}

proptest! {
    #![proptest_config(crate::config())]

    #[test]
    fn unpack_inverts_pack((take, features, layout) in packing()) {
        let Packed { tensor, descriptor, .. } = pack(&take, &features, layout);
        let stored: osteon::pack::Descriptor = serde_json::from_str(&serde_json::to_string(&descriptor)?)?;
        let (before, after) = (take.arrays(), stored.unpack(&tensor)?);
        for &stream in Stream::ALL {
            if features.iter().any(|feature| feature.name() == stream.name()) {
                prop_assert_eq!(after.get(stream), before.get(stream));
            } else {
                prop_assert_eq!(after.get(stream).is_some(), stream == Stream::RootPos);
            }
        }
        prop_assert!(after.joint_rot().is_none() || after.joint_rot() == before.joint_rot());
        let in_step = features.contains(&Feature::RootPos) || before.position_centering() == Some(Centering::Skeleton);
        prop_assert_eq!(after.position_centering(), before.position_centering().filter(|_| in_step && after.has_positions()));
        for feature in features {
            prop_assert_eq!(descriptor.unpack_feature(&tensor, feature)?.to_vec::<f64>(), pack(&take, &[feature], Layout::Flat).tensor.into_vec());
        }
    }

    #[test]
    fn descriptor_ranges_select_their_streams((take, features, layout) in packing()) {
        let Packed { tensor, descriptor, .. } = pack(&take, &features, layout);
        let (mut next, vertices) = (0, descriptor.first_joint_vertex()..descriptor.vertex_count());
        for &feature in &features {
            let Some(range) = descriptor.range(feature) else {
                prop_assert!(feature == Feature::RootPos && layout != Layout::Flat);
                continue;
            };
            prop_assert_eq!(std::mem::replace(&mut next, range.end), range.start);
            let mut selected = Vec::new();
            for t in 0..take.frame_count() {
                let cells = vertices.clone().flat_map(|v| range.clone().map(move |c| (v, c)));
                match layout {
                    Layout::Flat => selected.extend(range.clone().map(|column| tensor[[t, column]])),
                    Layout::Ctv => selected.extend(cells.map(|(v, c)| tensor[[c, t, v]])),
                    _ => selected.extend(cells.map(|(v, c)| tensor[[t, v, c]])),
                }
            }
            let source = feature.name().parse().ok().and_then(|stream| take.arrays().get(stream));
            prop_assert_eq!(selected, source.map_or_else(|| pack(&take, &[feature], Layout::Flat).tensor.into_vec(), Array::to_vec));
        }
        prop_assert_eq!(next.max(3), descriptor.width());
    }

    #[test]
    fn layouts_hold_the_same_values((take, features, _) in packing()) {
        let (tvc, ctv) = (pack(&take, &features, Layout::Tvc).tensor, pack(&take, &features, Layout::Ctv).tensor);
        prop_assert_eq!(tvc.view017().permuted_axes(&[2, 0, 1][..]), ctv.view017());
        let narrow = packer(&take).features(features.clone()).layout(Layout::Tvc).pack::<f32>(&take)?.tensor;
        prop_assert_eq!(narrow.view017(), tvc.view017().mapv(|value| value as f32));
        for (t, root) in points(take.arrays().root_pos()).iter().enumerate().filter(|_| features.contains(&Feature::RootPos)) {
            prop_assert!((0..tvc.shape()[2]).all(|c| tvc[[t, 0, c]] == root.get(c).copied().unwrap_or(0.0)));
        }
    }

    #[test]
    fn packers_center_as_clips_do((take, features, layout) in packing()) {
        let centred = packer(&take).features(features.clone()).layout(layout).center_root(true).pack::<f64>(&take)?;
        prop_assert!(gap(centred.tensor.as_slice(), pack(&take.center_root()?, &features, layout).tensor.as_slice()) < 1e-12);
    }

    #[test]
    fn padding_a_sample_equals_packing_then_padding((take, features, layout) in packing(), padding in 0..3usize) {
        let Packed { tensor, descriptor, .. } = pack(&take, &features, layout);
        let length = (take.frame_count() + padding).max(1);
        let mut out = vec![f64::NAN; length * descriptor.frame_len()];
        descriptor.pack_sample_into(&take, None, length, &mut out)?;
        prop_assert_eq!(out, tensor.standardize_length(length, Resize::Pad)?.into_vec());
    }

    #[test]
    fn packed_edges_join_the_packed_vertices((take, space, [position, ..]) in positioned(), with_root: bool) {
        let features = if with_root { vec![position, Feature::RootPos] } else { vec![position] };
        let Packed { tensor, descriptor, .. } = pack(&take, &features, Layout::Tvc);
        let (graph, shift) = (descriptor.graph().unwrap(), usize::from(with_root));
        prop_assert_eq!(graph.vertex_count(), tensor.shape()[1]);
        let parents = take.skeleton().parents(space).into_iter().map(|parent| parent.map(|parent| parent + shift).or(with_root.then_some(0)));
        let expected: Vec<_> = parents.enumerate().filter_map(|(joint, parent)| Some(Edge { child: joint + shift, parent: parent? })).collect();
        prop_assert_eq!(graph.edges(), expected);
        let first_frame = take.arrays().get(position.stream()).unwrap().slice(..1)?.to_vec::<f64>();
        prop_assert_eq!(&tensor.as_slice()[3 * shift..][..first_frame.len()], first_frame);
    }

    #[test]
    fn velocities_sum_to_positions((take, space, features) in positioned()) {
        let [position, velocity, acceleration, ..] = features.map(|feature| frames_of(&take, feature));
        prop_assert_eq!(position.concat(), points(take.arrays().get(Stream::positions(space)).unwrap()));
        prop_assert!([&velocity[0], &acceleration[0], &acceleration[1]].into_iter().flatten().all(|point| point.norm() == 0.0));
        for (start, values, changes) in [(0, &position, &velocity), (1, &velocity, &acceleration)] {
            let mut sum = values[start].clone();
            for frame in start + 1..values.len() {
                sum.iter_mut().zip(&changes[frame]).for_each(|(sum, change)| *sum += change);
                prop_assert!(sum.iter().zip(&values[frame]).all(|(sum, value)| (sum - value).norm() < 1e-12));
            }
        }
    }

    #[test]
    fn bones_sum_to_positions((take, space, features) in positioned()) {
        let [position, velocity, _, bone, bone_velocity] = features.map(|feature| frames_of(&take, feature));
        prop_assert_eq!(position.concat(), points(take.arrays().get(Stream::positions(space)).unwrap()));
        for (points, bones) in position.iter().zip(&bone).chain(velocity.iter().zip(&bone_velocity)) {
            for (vertex, parent) in take.skeleton().parents(space).into_iter().enumerate() {
                prop_assert!((points[parent.unwrap_or(vertex)] + bones[vertex] - points[vertex]).norm() < 1e-12);
            }
        }
    }
}
