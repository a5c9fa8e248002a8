//! Fitting real rigs and real points.

use osteon::fit::{Fitter, point_table};
use osteon::prelude::*;
use osteon::tracks::write_csv;

use crate::common::fit::{mean_residual, noisy, steps};
use crate::common::take_of;

fn cmu() -> Vec<(String, Take)> {
    let files =
        crate::real_files().into_iter().filter(|(_, path)| path.parent().unwrap().ends_with("cmu"));
    let takes: Vec<_> =
        files.map(|(name, path)| (name, take_of(&Document::open(path).unwrap()))).collect();
    assert!(takes.len() >= 12);
    takes
}

#[test]
#[ignore = "needs the recordings"]
fn every_cmu_clip_comes_back_through_csv_with_no_new_jumps() {
    for (name, take) in cmu() {
        let mut file = Vec::new();
        write_csv(&point_table(&take, Space::Joint).unwrap(), &mut file).unwrap();
        let fitted = Fitter::new()
            .fit_rig(&Tracks::from_bytes(&file).unwrap().table, take.skeleton())
            .unwrap()
            .take;
        let error = mean_residual(&fitted, &take);
        assert!(error < 1e-3, "{name}: off by {error}");
        assert_no_new_jumps(&name, &fitted, &take);
    }
}

/// Wherever a joint of the source turns under 5° in a frame, the fit's turns under 15°.
fn assert_no_new_jumps(name: &str, fitted: &Take, source: &Take) {
    let joints = source.skeleton().names(Space::Joint);
    for (cell, (ours, theirs)) in steps(fitted).into_iter().zip(steps(source)).enumerate() {
        assert!(
            ours < 15.0 || theirs >= 5.0,
            "{name}: {} turns {ours:.0}° after frame {}",
            joints[cell % joints.len()],
            cell / joints.len()
        );
    }
}

#[test]
#[ignore = "needs the recordings"]
fn a_fit_of_noisy_points_is_nearer_the_truth_than_they_are() {
    for (name, take) in cmu() {
        let (points, noise) = noisy(&take, 0.01);
        let fitted = Fitter::new().fit_rig(&points, take.skeleton()).unwrap().take;
        let error = mean_residual(&fitted, &take);
        assert!(error < noise / 2.0, "{name}: {error} from noise of {noise}");
        let rough = Fitter::new().smooth(false).fit_rig(&points, take.skeleton()).unwrap().take;
        assert!(mean_residual(&rough, &take) < noise, "{name}");
    }
}

#[test]
#[ignore = "needs the recordings"]
fn a_markerless_recording_becomes_a_rig() {
    let file = std::path::Path::new(&std::env::var_os("OSTEON_DATA").unwrap())
        .join("tracks/pose2sim_balancing.trc");
    let points = Tracks::open(file).unwrap().table;
    let own = Fitter::new().fit_structure(&points, &Preset::Halpe26.structure()).unwrap();
    assert_eq!(
        (own.take.skeleton().joint_count(), own.take.skeleton().rest_up(), own.take.fps()),
        (22, Some(SignedAxis::PosY), 60.0)
    );
    assert!(
        own.mean_residual < 0.02
            && steps(&own.take).iter().filter(|step| **step > 45.0).count() < 10,
        "{}",
        own.mean_residual
    );
    let borrowed = Fitter::new().fit_rig(&points, cmu()[0].1.skeleton()).unwrap();
    assert!(
        borrowed.residuals.len() == 15
            && borrowed.mean_residual < 0.04 * borrowed.take.body_size().unwrap()
    );
}
