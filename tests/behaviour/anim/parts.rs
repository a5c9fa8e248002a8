//! Masks, skins, comparisons and awkward keys.

use approx::{abs_diff_eq, relative_eq, ulps_eq};
use osteon::anim::{Bake, Curve, Layer, Mask, Pose, Skin, Track};
use osteon::nalgebra::{Matrix4, Vector3};
use osteon::prelude::*;

use super::{NO_TURN, close, on_torso, slide, swing, torso};
use crate::assert_close;

#[test]
fn an_inverted_mask_has_the_rest_of_each_weight() {
    let mask = Mask::<f64>::from_weights(&[0.0, 0.25, 1.0]).unwrap();
    assert_eq!(mask.inverted(), Mask::from_weights(&[1.0, 0.75, 0.0]).unwrap());
}

#[test]
fn a_skin_in_f32_undoes_the_rest_pose() {
    let skin = Skin::<f64>::from_rest(&torso()).unwrap().cast::<f32>();
    let to_spine = Matrix4::new_translation(&Vector3::new(0.0, 0.0, -1.2));
    assert!(skin.inverse_binds().len() == 6 && (skin.inverse_binds()[2] - to_spine).norm() < 1e-6);
}

#[test]
fn poses_compare_within_a_tolerance() {
    let at = |time| on_torso::<f64>(slide(1.0, 100.0)).sample(time, Wrap::Clamp).unwrap();
    let (a, b, other) = (at(0.5), at(0.501), Pose::rest(&Skeleton::chain(&[[0.0; 3]]).unwrap()));
    assert!(abs_diff_eq!(a, b, epsilon = 0.11) && !abs_diff_eq!(a, b, epsilon = 0.09));
    assert!(
        relative_eq!(a, b, max_relative = 0.0021) && !relative_eq!(a, b, max_relative = 0.0019)
    );
    assert!(ulps_eq!(a, at(0.5f64.next_up())) && !ulps_eq!(a, b));
    assert!(!abs_diff_eq!(a, b) && !relative_eq!(a, b) && !abs_diff_eq!(a, other, epsilon = 1e9));
    assert_eq!((a.node_count(), other.node_count()), (6, 1));
}

#[test]
fn layers_are_listed_lowest_first() {
    let mut player = Player::<f64>::new(torso());
    for weight in [0.25, 0.75] {
        let mut layer = Layer::new(on_torso(swing(1.0, &[0.0, 90.0])), Wrap::Loop);
        layer.set_weight(weight).unwrap();
        player.add_layer(layer).unwrap();
    }
    assert!(player.layers().iter().map(Layer::weight).eq([0.25, 0.75]));
}

#[test]
fn a_spline_through_the_zero_quaternion_keeps_its_shape_when_bound() {
    let tangents = [[0.0, 0.0, 0.0, 1.0]; 2];
    let turns =
        Curve::cubic_spline([0.0, 1.0], [NO_TURN, [-1.0, 0.0, 0.0, 0.0]], tangents, tangents);
    // The other track's key cuts the spline just where it is zero.
    let other =
        Curve::cubic_spline([0.0, 0.5, 1.0], [NO_TURN; 3], [[0.0; 4]; 3], [[0.0; 4]; 3]).unwrap();
    let tracks =
        [Track::new("hip").with_rotation(turns.unwrap()), Track::new("spine").with_rotation(other)];
    let clip = on_torso::<f64>(Clip::from_tracks("through", tracks).unwrap());
    for t in [0.25f64, 0.4, 0.6, 0.75] {
        let (w, z) = (4.0 * t.powi(3) - 6.0 * t * t + 1.0, 2.0 * t.powi(3) - 3.0 * t * t + t);
        let found = clip.sample(t, Wrap::Clamp).unwrap().transforms()[1].rotation;
        assert_close(&[found.k / found.w], &[z / w], 1e-6);
    }
}

#[test]
fn baking_leaves_the_roots_path_out_of_the_offsets() {
    let path = |to| Curve::linear([0.0, 1.0], [[1.0; 3], to]).unwrap();
    let tracks = [("root", [4.0, 0.0, 0.0]), ("l_wrist", [0.0, 2.0, 0.0])];
    let clip = Clip::from_tracks(
        "both",
        tracks.map(|(node, to)| Track::new(node).with_translation(path(to))),
    );
    let mut rest = torso().rest_pose();
    rest[0].translation.z = 2.0;
    let rig = torso().with_rest_pose(&rest).unwrap();
    let take = clip.unwrap().to_take(rig, &Bake::new().fps(1.0)).unwrap().take;
    let last = take.arrays().joint_offset().unwrap().slice(1..).unwrap().to_vec::<f64>();
    assert_eq!((&last[..3], &last[15..]), (&[0.0; 3][..], &[0.0, 2.0, 0.0][..]));
    close(take.arrays().root_pos().values::<f64>()[3], 4.0);
}
