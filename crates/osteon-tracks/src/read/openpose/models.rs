//! The names of a model's points, which its files do not give.

use osteon_structure::Preset;

use crate::read::instances::{Instance, distance, size};

const BODY_25B: &str = "Nose LEye REye LEar REar LShoulder RShoulder LElbow RElbow LWrist RWrist \
    LHip RHip LKnee RKnee LAnkle RAnkle Neck Head LBigToe LSmallToe LHeel RBigToe RSmallToe RHeel";
const COCO_18: &str = "Nose Neck RShoulder RElbow RWrist LShoulder LElbow LWrist RHip RKnee RAnkle \
    LHip LKnee LAnkle REye LEye REar LEar";
const MPI_15: &str = "Head Neck RShoulder RElbow RWrist LShoulder LElbow LWrist RHip RKnee RAnkle \
    LHip LKnee LAnkle Chest";

/// How far points are from the middle of two others, on average and in sizes of their body.
fn off_centre(all: &[Instance], triples: [[usize; 3]; 2]) -> f64 {
    let offs = all.iter().filter(|it| it.spots.get(24).is_some_and(|last| last.point == 24));
    let offs = offs.flat_map(|instance| {
        let size = size(instance.spots.iter().map(|spot| spot.position));
        triples.map(|triple| {
            let [own, a, b] = triple.map(|point| instance.spots[point].position);
            distance(own, [0, 1, 2].map(|axis| (a[axis] + b[axis]) / 2.0)) / size
        })
    });
    let offs: Vec<_> = offs.filter(|off| off.is_finite()).collect();
    offs.iter().sum::<f64>() / offs.len() as f64
}

/// The names for so many points of the body, the face and each hand, and the body's preset.
pub(super) fn points(counts: [usize; 4], all: &[Instance]) -> (Vec<String>, Option<Preset>) {
    let words = |list: &str| list.split_whitespace().map(str::to_owned).collect();
    let of = |preset: Preset| (preset.structure().points()[..counts[0]].to_vec(), Some(preset));
    let (mut names, preset): (Vec<_>, _) = match counts[0] {
        15 => (words(MPI_15), None),
        17 => of(Preset::Coco17),
        18 => (words(COCO_18), Some(Preset::Body25)),
        // Two models have 25. In each, other points lie between the shoulders, hips or eyes.
        25 if 2.0 * off_centre(all, [[17, 5, 6], [0, 1, 2]])
            < off_centre(all, [[1, 2, 5], [8, 9, 12]]) =>
        {
            (words(BODY_25B), Some(Preset::Halpe26))
        }
        25 => of(Preset::Body25),
        26 => of(Preset::Halpe26),
        33 => of(Preset::MediaPipe33),
        count => ((0..count).map(|point| point.to_string()).collect(), None),
    };
    for (part, count) in ["face", "hand_left", "hand_right"].into_iter().zip(&counts[1..]) {
        names.extend((0..*count).map(|point| format!("{part}_{point}")));
    }
    (names, preset)
}
