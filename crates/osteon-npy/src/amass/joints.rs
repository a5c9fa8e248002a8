//! The joints of SMPL, SMPL-H and SMPL-X.

const BODY: [(&str, usize); 21] = [
    ("left_hip", 0),
    ("right_hip", 0),
    ("spine1", 0),
    ("left_knee", 1),
    ("right_knee", 2),
    ("spine2", 3),
    ("left_ankle", 4),
    ("right_ankle", 5),
    ("spine3", 6),
    ("left_foot", 7),
    ("right_foot", 8),
    ("neck", 9),
    ("left_collar", 9),
    ("right_collar", 9),
    ("head", 12),
    ("left_shoulder", 13),
    ("right_shoulder", 14),
    ("left_elbow", 16),
    ("right_elbow", 17),
    ("left_wrist", 18),
    ("right_wrist", 19),
];
const HEAD: usize = 15;
const WRISTS: [(&str, usize); 2] = [("left", 20), ("right", 21)];

pub(super) const BODY_JOINTS: usize = 22;
pub(super) const SMPL: usize = 24;
pub(super) const SMPL_H: usize = 52;
pub(super) const SMPL_X: usize = 55;

/// The name and parent of each of `count` joints; `None` if no model has that many.
pub(super) fn joints(count: usize) -> Option<Vec<(String, Option<usize>)>> {
    let mut joints = vec![("pelvis".to_owned(), None)];
    joints.extend(BODY.map(|(name, parent)| (name.to_owned(), Some(parent))));
    if count == SMPL {
        joints.extend(WRISTS.map(|(side, wrist)| (format!("{side}_hand"), Some(wrist))));
    } else if count == SMPL_X {
        joints.extend(["jaw", "left_eye", "right_eye"].map(|name| (name.to_owned(), Some(HEAD))));
    }
    for (side, wrist) in WRISTS.into_iter().filter(|_| count >= SMPL_H) {
        for finger in ["index", "middle", "pinky", "ring", "thumb"] {
            for link in 1..=3 {
                let parent = if link == 1 { wrist } else { joints.len() - 1 };
                joints.push((format!("{side}_{finger}{link}"), Some(parent)));
            }
        }
    }
    (joints.len() == count).then_some(joints)
}
