//! Any motion on any character: retargeting between rigs, with planted feet.
//!
//! Two humanoids need no map. Their joints are paired by [role](osteon_skeleton::Role), both rigs
//! are put in one T-pose, and each joint of the target then turns from that pose as its partner
//! does. So names, joint axes, rest poses, units and up axes may all differ. Other rigs are paired
//! by name and by [a map](Retarget::map). Nothing here reads files.
//!
//! ```
//! use osteon_retarget::Retarget;
//! use osteon_retarget::motion::{MotionArrays, Take};
//! use osteon_retarget::rotation::EulerOrder;
//! use osteon_retarget::skeleton::{Skeleton, Space};
//!
//! let short = Skeleton::named_chain(&[[0.0; 3], [0.0, 1.0, 0.0]], &["base", "tip"])?;
//! let long = Skeleton::named_chain(&[[0.0; 3], [2.0, 0.0, 0.0]], &["stem", "bud"])?;
//! let arrays = MotionArrays::builder()
//!     .root_pos(vec![[0.0; 3]])
//!     .joint_rot(vec![[[0.0; 3]; 2]], EulerOrder::Zxy)
//!     .build()?;
//!
//! let options = Retarget::new().map("stem", "base").map("bud", "tip");
//! let moved = options.apply(&Take::new(short, arrays, 30.0)?, &long)?;
//! let bud = moved.world_positions(Space::Joint)?.to_vec::<f64>();
//! assert!((bud[4] - 2.0).abs() < 1e-12, "it points up, as the source does");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Features
//!
//! `serde`, for the options.
#![forbid(unsafe_code)]

mod body;
mod error;
mod feet;
mod options;
mod pairing;
mod placed;
mod retargeter;
mod t_pose;
mod take;
mod trunk;

pub use error::Error;
pub use options::Retarget;
pub use pairing::Link;
pub use retargeter::Retargeter;
// The lower crates in its signatures, so that adding this one is enough.
#[doc(no_inline)]
pub use {
    osteon_ik as ik, osteon_motion as motion, osteon_motion::nalgebra, osteon_motion::rotation,
    osteon_motion::skeleton,
};
