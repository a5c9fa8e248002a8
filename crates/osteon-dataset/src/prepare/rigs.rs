//! The part of the recipe that only rigs have: bones, rotations and feet.

use osteon_motion::{Array, Take};
use osteon_rotation::{EulerOrder, Representation};
use osteon_skeleton::Skeleton;
use serde::{Deserialize, Serialize};

use super::options::{Bones, Prepare};
use super::reading::Raw;
use super::usual::Usual;
use crate::contents::{Body, Contents, Rig};
use crate::error::Cause;

/// Whose bones a clip ends up on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Sharing {
    Own,
    /// The dataset's, which are of the same tree.
    Shared,
    /// The dataset's, whatever its own tree.
    Retargeted,
}

/// Turns the take's world and rest pose to be as the model's, so that equal poses have equal
/// rotations.
fn aligned(take: &Take, model: &Skeleton) -> Result<Take, Cause> {
    let mut take = take.with_up(model.axes().up())?;
    if let Some(up) =
        model.rest_up().filter(|&up| take.skeleton().rest_up().is_some_and(|own| own != up))
    {
        take = take.with_rest_up(up)?;
    }
    let faces_away =
        |forward: &_| take.skeleton().rest_forward().is_some_and(|own| own != *forward);
    if let Some(forward) = model.rest_forward().filter(faces_away) {
        take = take.with_rest_forward(forward)?;
    }
    Ok(take)
}

/// The dataset's rig. `typical` already has its up axis.
pub(super) fn body(
    options: &Prepare,
    typical: &Take,
    first: &Raw,
    usual: &Usual,
    orders: Vec<EulerOrder>,
) -> Result<(Body, Sharing), Cause> {
    let mut first = first.clone();
    usual.scale(&mut first)?;
    let bones = match &options.bones {
        Bones::Own => None,
        Bones::First => first.motion.as_take(),
        Bones::Of(take) => Some(&**take),
    };
    let mut skeleton = Skeleton::clone(typical.skeleton());
    if let Some(bones) = bones {
        if let Some(difference) = bones.skeleton().hierarchy_difference(&skeleton) {
            return Err(format!(
                "the skeleton whose bones are to be shared is another tree: {difference}"
            )
            .into());
        }
        skeleton = skeleton.with_rest_pose(&aligned(bones, &skeleton)?.skeleton().rest_pose())?;
    }
    let orders = options.euler_order.map_or(orders, |order| vec![order; skeleton.joint_count()]);
    let feet = match options.feet.as_deref() {
        None => Vec::new(),
        Some([]) => Some(skeleton.feet())
            .filter(|feet| !feet.is_empty())
            .ok_or(osteon_motion::Error::NoFeet)?,
        Some(names) => {
            names.iter().map(|name| skeleton.find_joint(name)).collect::<Result<_, _>>()?
        }
    };
    let skeleton = skeleton.with_euler_orders(&orders)?.into();
    let rig = Rig { representation: options.representation, feet, skeleton };
    Ok((Body::Rig(rig), if bones.is_some() { Sharing::Shared } else { Sharing::Own }))
}

/// Gives the clip the dataset's form, and returns any foot contacts.
pub(super) fn conform(
    raw: &mut Raw,
    rig: &Rig,
    contents: &Contents,
    sharing: Sharing,
) -> Result<Option<Array>, Cause> {
    let mut take = aligned(raw.motion.as_take().ok_or("it holds no rig")?, &rig.skeleton)?;
    if sharing != Sharing::Own {
        take = take.retarget(&rig.skeleton)?;
    }
    let orders = rig.skeleton.euler_orders();
    if take.skeleton().euler_orders() != orders {
        if rig.representation == Representation::Euler {
            raw.note(
                "euler_orders_converted",
                "its Euler angles are converted to the dataset's orders",
            );
        }
        take = take.with_skeleton(take.skeleton().with_euler_orders(&orders)?)?;
    }
    let contacts = (!rig.feet.is_empty()).then(|| take.foot_contacts(&rig.feet)).transpose()?;
    if let Some(space) = contents.positions {
        take = take.with_positions(space, contents.centering)?;
    }
    let rotations = take.arrays().require_joint_rot("preparing")?;
    let rotations = rotations.convert_as(rig.rotation_format(), contents.dtype)?;
    let arrays = take.arrays().to_builder().joint_rot(rotations.array(), rotations.format());
    take = take.with_arrays(arrays.build()?)?;
    raw.motion =
        if contents.center_root { take.center_root()? } else { take }.cast(contents.dtype).into();
    Ok(contacts.map(|contacts| contacts.cast(contents.dtype)))
}
