//! Helpers that the test binaries share. Each uses only some.
#![allow(dead_code)]

pub mod fit;
pub mod humanoid;
pub mod markers;
pub mod plain_bvh;
pub mod tracker_files;
pub mod tracks;

use std::path::{Path, PathBuf};

use osteon::nalgebra::{Matrix3, Rotation3, Vector3};
use osteon::prelude::*;

pub fn own_data(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(path)
}

/// The BVH files in a folder, by name. There must be some.
pub fn bvh_files(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().unwrap_or_else(|error| panic!("{}: {error}", folder.display()));
    let mut files: Vec<_> = entries
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension() == Some("bvh".as_ref()))
        .collect();
    assert!(!files.is_empty(), "no BVH files in {}", folder.display());
    files.sort();
    files
}

pub fn take_of(document: &Document) -> Take {
    document.extract(&Extract::new()).unwrap().take
}

pub fn sample(name: &str) -> Take {
    take_of(&Document::open(own_data(&format!("samples/{name}.bvh"))).unwrap())
}

/// The largest of some sizes, or zero. A NaN makes it NaN, which fails any comparison.
pub fn largest(values: impl IntoIterator<Item = f64>) -> f64 {
    values
        .into_iter()
        .fold(0.0, |most, value| if most.is_nan() || most > value { most } else { value })
}

/// The largest difference between two slices of one length; NaN if either has a NaN.
#[track_caller]
pub fn gap(a: &[f64], b: &[f64]) -> f64 {
    assert_eq!(a.len(), b.len());
    largest(a.iter().zip(b).map(|(a, b)| (a - b).abs()))
}

pub fn points(array: &Array) -> Vec<Vector3<f64>> {
    array.values::<f64>().chunks(3).map(Vector3::from_column_slice).collect()
}

pub fn world(take: &Take, space: Space) -> Vec<f64> {
    take.world_positions(space).unwrap().to_vec()
}

/// The matrix of one rotation, from the definitions and nalgebra alone.
pub fn matrix_of(
    values: &[f64],
    representation: Representation,
    order: EulerOrder,
) -> Matrix3<f64> {
    let vector = |at: usize| Vector3::from_column_slice(&values[at..at + 3]);
    let columns = || Matrix3::from_columns(&[vector(0), vector(3), vector(0).cross(&vector(3))]);
    match representation {
        Representation::Euler => {
            let turns = order.axes().into_iter().zip(values).map(|(axis, &angle)| {
                Rotation3::from_axis_angle(&Vector3::ith_axis(axis.index()), angle)
            });
            turns.fold(Matrix3::identity(), |outer, inner| outer * inner)
        }
        Representation::Quaternion => {
            let (w, v) = (values[0], vector(1));
            Matrix3::identity() * (w * w - v.norm_squared())
                + v * v.transpose() * 2.0
                + v.cross_matrix() * 2.0 * w
        }
        Representation::SixD => columns(),
        Representation::SixDRows => columns().transpose(),
        Representation::AxisAngle => Rotation3::new(vector(0)).into_inner(),
        Representation::Matrix => Matrix3::from_row_slice(values),
        other => panic!("no definition of {other}"),
    }
}

/// [`matrix_of`] each rotation of a slice, flattened.
pub fn matrices(values: &[f64], format: &osteon::rotation::RotationFormat) -> Vec<f64> {
    let orders =
        format.euler_orders().iter().copied().cycle().chain(std::iter::repeat(EulerOrder::Xyz));
    let each = values.chunks(format.width()).zip(orders);
    each.flat_map(|(values, order)| {
        <[[f64; 3]; 3]>::from(matrix_of(values, format.representation(), order))
    })
    .flatten()
    .collect()
}

pub fn rotation_matrices(clip: &MotionArrays) -> Vec<f64> {
    let rotations = clip.joint_rot().unwrap();
    matrices(&rotations.array().values(), rotations.format())
}

/// A scratch folder with each take written under `in/`, by name.
pub fn folder_of<'a>(
    clips: impl IntoIterator<Item = (impl AsRef<str>, &'a Take)>,
) -> tempfile::TempDir {
    let folder = tempfile::TempDir::new().unwrap();
    for (name, take) in clips {
        let path = folder.path().join("in").join(name.as_ref());
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, Document::from_take(take).unwrap().to_string()).unwrap();
    }
    folder
}

/// Every file under a folder, by its path there.
pub fn files_under(folder: &Path) -> std::collections::BTreeMap<PathBuf, Vec<u8>> {
    let files = walkdir::WalkDir::new(folder)
        .into_iter()
        .map(Result::unwrap)
        .filter(|entry| entry.file_type().is_file());
    files
        .map(|entry| {
            (
                entry.path().strip_prefix(folder).unwrap().to_owned(),
                std::fs::read(entry.path()).unwrap(),
            )
        })
        .collect()
}

pub fn shard_paths(dataset: &Path) -> Vec<PathBuf> {
    files_under(dataset)
        .into_keys()
        .filter(|path| path.extension() == Some("safetensors".as_ref()))
        .map(|path| dataset.join(path))
        .collect()
}

pub fn run<C: osteon::augment::Augmentable>(step: impl osteon::augment::Step, clip: &C) -> C {
    Pipeline::new().then(step).apply(clip, &mut KeyedRng::from_seed(1)).unwrap()
}

/// The mean distance, as a share of body size, between FK of `mirrored` and the joints of `take`
/// reflected and swapped.
pub fn mirror_error(take: &Take, mirrored: &Take) -> f64 {
    let (skeleton, [before, after]) = (
        take.skeleton(),
        [take, mirrored].map(|take| points(&take.world_positions(Space::Joint).unwrap())),
    );
    let (joints, normal) = (skeleton.joint_count(), skeleton.axes().lateral().vector());
    let mut partner: Vec<_> = (0..joints).collect();
    skeleton.pairs(Space::Joint).iter().for_each(|pair| partner.swap(pair.left, pair.right));
    let error = |(index, found): (usize, &Vector3<f64>)| {
        let source = before[index - index % joints + partner[index % joints]];
        (source - normal * 2.0 * source.dot(&normal) - found).norm()
    };
    after.iter().enumerate().map(error).sum::<f64>()
        / after.len() as f64
        / take.body_size().unwrap()
}

/// The same motion on a rig whose joint frames are turned, as bone-aligned rigs' are.
pub fn with_turned_frames(take: &Take, turns: &[osteon::rotation::AxisTurn]) -> Take {
    let axes: Vec<_> = turns.iter().map(|turn| turn.to_quaternion()).collect();
    humanoid::with_axes_turned(take, &axes[..take.skeleton().joint_count()], false)
}
