//! The part of the recipe that only rigs have: bones, rotations and feet.

use osteon_motion::{Array, Take};
use osteon_rotation::nalgebra::Matrix3;
use osteon_rotation::{AxisTurn, EulerOrder, Representation};
use osteon_skeleton::Skeleton;

use super::options::{Bones, Prepare};
use super::reading::Raw;
use super::usual::Usual;
use crate::contents::{Body, Contents, Rig};
use crate::error::Cause;
use crate::retargeting;

/// Turns the take's world and its bones' own frames to be as the model's, so that equal poses have
/// equal rotations. The rest pose would not show that: glTF stands a rig up by its root's rotation.
fn aligned(take: &Take, model: &Skeleton) -> Result<Take, Cause> {
    let take = take.with_up(model.axes().up())?;
    let bones = take.skeleton().nodes().iter().zip(model.nodes()).skip(1);
    let agreement: Matrix3<f64> = bones
        .map(|(own, theirs)| theirs.rest().translation * own.rest().translation.transpose())
        .sum();
    let score = |turn: &AxisTurn| turn.to_matrix().dot(&agreement);
    let best = AxisTurn::all().max_by(|a, b| score(a).total_cmp(&score(b)));
    // Arms that hang in one rig and reach out in another are no reason to turn it.
    let Some(turn) = best.filter(|turn| score(&AxisTurn::IDENTITY) < 0.9 * score(turn)) else {
        return Ok(take);
    };
    let turned = take.reorient_rest(turn)?;
    let mut rest = turned.skeleton().rest_pose();
    if rest[0].rotation == model.nodes()[0].rest().rotation {
        return Ok(turned);
    }
    rest[0].rotation = model.nodes()[0].rest().rotation;
    Ok(turned.with_skeleton(turned.skeleton().with_rest_pose(&rest)?)?.with_fitted_mirror()?)
}

/// The dataset's rig. `typical` already has its up axis.
pub(super) fn body(
    options: &Prepare,
    typical: &Take,
    first: &Raw,
    usual: &Usual,
    orders: Vec<EulerOrder>,
) -> Result<Body, Cause> {
    let mut first = first.clone();
    if usual.applies_to(&first) {
        usual.scale(&mut first)?;
    }
    let bones = match &options.bones {
        Bones::Own => None,
        Bones::First => first.motion.as_take(),
        Bones::Of(take) => Some(&**take),
    };
    let mut skeleton = Skeleton::clone(typical.skeleton());
    if let Some(bones) = bones {
        skeleton = match bones.skeleton().hierarchy_difference(&skeleton) {
            None => skeleton.with_rest_pose(&aligned(bones, &skeleton)?.skeleton().rest_pose())?,
            Some(_) => Skeleton::clone(
                bones.with_up(options.up.unwrap_or(bones.skeleton().axes().up()))?.skeleton(),
            ),
        };
    }
    let orders =
        if orders.len() == skeleton.joint_count() { orders } else { skeleton.euler_orders() };
    if skeleton.is_boneless() && (options.positions.is_some() || options.feet.is_some()) {
        return Err(osteon_pack::Error::NoBones.into());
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
    Ok(Body::Rig(rig))
}

/// Gives the clip the dataset's form, and returns any foot contacts.
pub(super) fn conform(
    raw: &mut Raw,
    rig: &Rig,
    contents: &Contents,
    share_bones: bool,
) -> Result<Option<Array>, Cause> {
    let own = raw.motion.as_take().ok_or("it holds no rig")?;
    let is_same_tree = !share_bones || own.skeleton().hierarchy_difference(&rig.skeleton).is_none();
    let mut take = if is_same_tree { aligned(own, &rig.skeleton)? } else { own.clone() };
    if share_bones {
        take = match take.retarget(&rig.skeleton) {
            Err(osteon_motion::Error::Hierarchy { .. } | osteon_motion::Error::RestPose { .. }) => {
                raw.note("retargeted", "it is on another rig, and is retargeted");
                retargeting::onto(&take, &rig.skeleton)?
            }
            same_rotations => same_rotations?,
        };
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
