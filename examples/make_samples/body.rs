//! A humanoid in a T-pose, with +y up, facing +z.

use osteon::skeleton::{Error, Node, Skeleton};

type Offsets<'a> = &'a [(&'a str, [f64; 3])];

/// Offsets as shares of the body's height. The last of each limb is its end site.
const SPINE: Offsets = &[
    ("Spine", [0.0, 0.07, 0.0]),
    ("Chest", [0.0, 0.11, 0.0]),
    ("Neck", [0.0, 0.12, 0.0]),
    ("Head", [0.0, 0.05, 0.005]),
    ("", [0.0, 0.11, 0.0]),
];
const ARM: Offsets = &[
    ("Shoulder", [0.02, 0.095, 0.0]),
    ("Arm", [0.085, 0.0, 0.0]),
    ("ForeArm", [0.17, 0.0, 0.0]),
    ("Hand", [0.145, 0.0, 0.0]),
    ("", [0.09, 0.0, 0.0]),
];
const LEG: Offsets = &[
    ("UpLeg", [0.05, -0.02, 0.0]),
    ("Leg", [0.0, -0.24, 0.0]),
    ("Foot", [0.0, -0.24, 0.0]),
    ("Toe", [0.0, -0.04, 0.08]),
    ("", [0.0, 0.0, 0.035]),
];

pub fn humanoid(height: f64) -> Result<Skeleton, Error> {
    const CHEST: usize = 2;
    let mut nodes = vec![Node::joint("Hips", None, [0.0; 3])];
    let limbs = [
        ("", SPINE, 0),
        ("Left", ARM, CHEST),
        ("Right", ARM, CHEST),
        ("Left", LEG, 0),
        ("Right", LEG, 0),
    ];
    for (side, limb, mut parent) in limbs {
        for &(name, [x, y, z]) in limb {
            let offset = [if side == "Right" { -x } else { x }, y, z]
                .map(|share| crate::rounded(share * height));
            nodes.push(match name {
                "" => Node::end_site(format!("EndSite{}", nodes[parent].name()), parent, offset),
                _ => Node::joint(format!("{side}{name}"), Some(parent), offset),
            });
            parent = nodes.len() - 1;
        }
    }
    Skeleton::new(nodes)
}
