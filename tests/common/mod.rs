//! Helpers that the test binaries share. Each uses only some.
#![allow(dead_code)]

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

/// The largest difference between two slices of one length; infinite if either has a NaN.
#[track_caller]
pub fn gap(a: &[f64], b: &[f64]) -> f64 {
    assert_eq!(a.len(), b.len());
    a.iter()
        .zip(b)
        .map(|(a, b)| (a - b).abs())
        .fold(0.0, |most, gap| if gap.is_nan() { f64::INFINITY } else { most.max(gap) })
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
