//! Floors, foot contacts and calibration poses, on motion that is written out by hand.

use osteon::prelude::*;
use osteon::skeleton::{JointId, Node};

use crate::{assert_close, refused};

/// Two feet, on average 50 from the root, so a planted one moves under 6 a second and is under 0.65
/// above the floor. Each frame has the left foot's position; the right one stands on the floor.
fn walker(fps: f64, left: &[[f64; 3]]) -> Take {
    let rig = Skeleton::new([
        Node::joint("hips", None, [5.0, 60.0, 0.0]),
        Node::joint("left_foot", Some(0), [0.0, -40.0, 0.0]),
        Node::joint("right_foot", Some(0), [0.0, -60.0, 0.0]),
    ]);
    let pose = |&[x, y, z]: &[f64; 3]| [[0.0, 60.0, 0.0], [x, y + 3.0, z], [0.0, 3.0, 0.0]];
    let arrays = MotionArrays::builder()
        .root_pos(vec![[0.0, 60.0, 0.0]; left.len()])
        .joint_pos(left.iter().map(pose).collect::<Vec<_>>())
        .position_centering(Centering::World);
    Take::new(rig.unwrap(), arrays.build().unwrap(), fps).unwrap()
}

fn left_contacts(fps: f64, left: &[[f64; 3]]) -> Vec<f64> {
    let contacts = walker(fps, left).foot_contacts(&[2, 1].map(JointId::new)).unwrap();
    assert_eq!(contacts.shape(), [left.len(), 2]);
    let values = contacts.to_vec::<f64>();
    assert!(values.iter().step_by(2).all(|&right| right == 1.0));
    values.into_iter().skip(1).step_by(2).collect()
}

/// Plays phases of `(thirtieths of a second, speed, height)`, and gives the contact in the middle
/// of each, as a digit.
fn phases(fps: usize, phases: &[(usize, f64, f64)]) -> String {
    let (mut x, mut track, mut middles) = (0.0, Vec::new(), Vec::new());
    for &(length, speed, height) in phases {
        middles.push(track.len() + length * fps / 60);
        for _ in 0..length * fps / 30 {
            x += speed / fps as f64;
            track.push([x, height, 0.0]);
        }
    }
    let contacts = left_contacts(fps as f64, &track);
    middles.into_iter().map(|frame| contacts[frame].to_string()).collect()
}

#[test]
fn a_contact_starts_under_three_quarters_of_the_speed_limit_and_ends_over_five_quarters() {
    let speeds = [0.0, 20.0, 4.4, 20.0, 4.6, 20.0, 7.4, 0.0, 7.4, 7.6, 0.0];
    for fps in [30, 120] {
        assert_eq!(phases(fps, &speeds.map(|speed| (6, speed, 0.0))), "10100011101");
    }
}

#[test]
fn at_the_ends_of_a_clip_a_contact_reaches_only_to_the_limit_itself() {
    let speeds = [6.1, 5.9, 0.0, 7.0, 20.0, 7.0, 0.0, 5.9, 6.1];
    assert_eq!(phases(30, &speeds.map(|speed| (4, speed, 0.0))), "011101110");
}

#[test]
fn height_has_the_same_hysteresis() {
    let heights = [0.0, 0.0, 0.0, 1.2, 0.47, 1.2, 0.5, 1.2, 0.0, 0.8, 0.0, 0.83, 0.0];
    assert_eq!(phases(30, &heights.map(|height| (6, 0.0, height))), "1110100011101");
}

#[test]
fn a_heel_that_clearly_lifts_is_measured_from_where_it_is_planted() {
    let lifting_to = |top: f64| phases(30, &[(10, 0.0, 1.5), (30, 20.0, top), (10, 0.0, 1.5)]);
    assert_eq!([lifting_to(2.9), lifting_to(2.7)], ["101", "000"]);
}

#[test]
fn contacts_and_gaps_under_a_tenth_of_a_second_are_flicker_except_at_the_ends() {
    let lengths = [5, 2, 5, 3, 5, 5, 2, 5, 3, 5, 2];
    let alternating: Vec<_> = lengths
        .into_iter()
        .zip([0.0, 20.0].into_iter().cycle())
        .map(|(length, speed)| (length, speed, 0.0))
        .collect();
    assert_eq!(phases(30, &alternating), "11101000101");
}

#[test]
fn at_a_high_rate_speed_is_averaged_over_a_thirtieth_of_a_second() {
    // It shakes throughout, and strides from frame 30 to frame 60.
    let at = |frame: i32| [f64::from(frame.clamp(30, 60)), 0.0, 0.2 * f64::from(frame % 2)];
    let contacts = left_contacts(120.0, &(0..100).map(at).collect::<Vec<_>>());
    let lifted: Vec<_> = (3..98).filter(|&frame| contacts[frame] == 0.0).collect();
    assert_eq!(lifted, (29..=61).collect::<Vec<_>>());
    assert_eq!(left_contacts(120.0, &[[0.0; 3]]), [1.0]);
}

#[test]
fn the_floor_is_under_all_but_a_fiftieth_of_the_frames() {
    let sinking: Vec<_> = (0..14).map(|frame| [0.0, -4.0 * f64::from(frame), 0.0]).collect();
    // Of 14 frames, that is 0.26 of the way from the lowest, at −49, to the next.
    let take = walker(30.0, &sinking);
    for take in [take.with_up(SignedAxis::NegZ).unwrap(), take] {
        assert_close(&[take.floor_height().unwrap().unwrap()], &[-49.0 + 0.26 * 4.0], 1e-12);
    }
    let empty = walker(30.0, &[]);
    assert_eq!(empty.floor_height().unwrap(), None);
    refused(empty.foot_contacts(&[]), "there are no feet");
    refused(
        empty.foot_contacts(&[JointId::new(3)]),
        "has 4 entries a frame but the skeleton has 3",
    );
}

#[test]
fn a_calibration_pose_is_over_three_degrees_and_five_times_each_of_ten_steps_away() {
    // Of the three joints one turns by three times each step, so the steps are their mean.
    let starts_so = |steps: &[f64]| {
        let angles =
            (0..=steps.len()).map(|frame| 3.0 * steps[..frame].iter().sum::<f64>().to_radians());
        let arrays = MotionArrays::builder().root_pos(vec![[0.0; 3]; steps.len() + 1]).joint_rot(
            angles.map(|angle| [[0.3, 0.0, 0.0], [0.0; 3], [0.0, 0.0, angle]]).collect::<Vec<_>>(),
            Representation::AxisAngle,
        );
        let take =
            Take::new(Skeleton::chain(&[[0.0; 3]; 3]).unwrap(), arrays.build().unwrap(), 30.0);
        take.unwrap().starts_with_calibration_pose().unwrap()
    };
    assert!(starts_so(&[3.1, 0.0]) && !starts_so(&[2.9, 0.0]) && !starts_so(&[30.0]));
    assert!(starts_so(&[20.0, 1.0, 3.9]) && !starts_so(&[20.0, 1.0, 4.1]));
    let second_leap_at = |at| {
        starts_so(&(0..20).map(|step| if step % at == 0 { 20.0 } else { 0.0 }).collect::<Vec<_>>())
    };
    assert!(second_leap_at(11) && !second_leap_at(10));
}
