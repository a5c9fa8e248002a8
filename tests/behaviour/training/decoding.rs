//! From tensors back to clips.

use std::fs::File;

use osteon::dataset::{Like, Samples};
use osteon::npy::ArchiveWriter;
use osteon::prelude::*;
use tempfile::TempDir;

use super::dataset_of;
use crate::common::{gap, rotation_matrices, sample, world};
use crate::refused;

#[test]
fn a_models_inexact_output_becomes_rotations_near_the_true_ones() {
    let (walk, mut rng) = (sample("turning/adult"), KeyedRng::from_seed(1));
    for representation in [Representation::SixD, Representation::Matrix, Representation::Quaternion]
    {
        let mut packed = Packer::new().representation(representation).pack::<f64>(&walk).unwrap();
        for row in packed.tensor.as_mut_slice().chunks_mut(packed.descriptor.frame_len()) {
            row[3..].iter_mut().for_each(|value| *value = *value * 1.3 + 0.01 * rng.normal());
        }
        let decoded = packed.descriptor.decode(&packed.tensor, &walk.clone().into()).unwrap();
        assert!(gap(&rotation_matrices(decoded.arrays()), &rotation_matrices(walk.arrays())) < 0.1);
    }
}

#[test]
fn an_epoch_says_how_to_decode_each_of_its_samples() {
    let (adult, child) = (sample("straight/adult"), sample("turning/child").slice(..30).unwrap());
    let (dataset, folder) =
        (dataset_of([("a.bvh", &adult), ("b.bvh", &child)]), TempDir::new().unwrap());
    let packer =
        Packer::new().layout(Layout::Ctv).representation(Representation::Matrix).center_root(true);
    let loader =
        Batches::new().packer(packer).length(Length::windows(64)).normalize(true).shuffle(false);
    let path = folder.path().join("epoch.npz");
    loader
        .build(&dataset)
        .unwrap()
        .write_npz::<f64>(0, None, File::create(&path).unwrap(), |_| {})
        .unwrap();
    let samples = Samples::open(&path).unwrap();
    for (index, expected) in [(1, adult.slice(56..).unwrap()), (2, child)] {
        let (decoded, count) =
            samples.decode(index, Like::Dataset(&dataset), &Packer::new()).unwrap();
        assert!(
            count == 3
                && gap(
                    &world(decoded.as_take().unwrap(), Space::Node),
                    &world(&expected, Space::Node)
                ) < 1e-6
        );
    }
    refused(samples.decode(3, Like::Dataset(&dataset), &Packer::new()), "no sample 3; it has 3");
}

#[test]
fn a_wrong_width_nan_or_a_missing_key_is_named() {
    let (walk, folder) = (Motion::from(sample("straight/adult")), TempDir::new().unwrap());
    let decode = |keys: &[&str], width: usize, last: f64| {
        let (path, mut values) = (folder.path().join("in.npz"), vec![0.5; 2 * width]);
        values[2 * width - 1] = last;
        let mut archive = ArchiveWriter::new(File::create(&path).unwrap());
        keys.iter().for_each(|key| archive.floats(key, &[2, width], &values).unwrap());
        archive.finish().unwrap();
        Samples::open(&path)?.decode(0, Like::Clip(&walk), &Packer::new())
    };
    refused(decode(&["data"], 128, 0.5), "shape is (2, 128), but should be (frames, 129)");
    refused(decode(&["data"], 129, f64::NAN), "has NaN in frame 1");
    refused(decode(&["x"], 129, 0.5), "it has no `data`");
    refused(decode(&["data", "mean"], 129, 0.5), "it has no `std`");
    refused(decode(&["data"], 129, 0.5), "the rotation of joint 0 in frame 0");
}
