//! Rotation conversion and forward kinematics on bare arrays.

use numpy::{Element, PyReadonlyArrayDyn, PyUntypedArrayMethods};
use osteon::prelude::*;
use osteon::rotation::{Real, RotationFormat, convert};
use osteon::skeleton::{Frames, Node};
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::arrays::{Input, owned, shaped};
use crate::errors::{Result, refusal};

/// With fewer values than this, letting go of the GIL costs more than the work.
const WORTH_DETACHING: usize = 4096;

fn run<T: Send>(py: Python<'_>, values: usize, work: impl FnOnce() -> T + Send) -> T {
    if values < WORTH_DETACHING { work() } else { py.detach(work) }
}

/// One order for all joints, or one for each.
pub fn orders(order: Option<&Bound<'_, PyAny>>) -> Result<Option<Vec<EulerOrder>>> {
    let Some(order) = order else { return Ok(None) };
    Ok(Some(match order.cast::<PyString>() {
        Ok(one) => vec![one.to_cow()?.parse()?],
        Err(_) => order
            .extract::<Vec<String>>()?
            .iter()
            .map(|it| it.parse())
            .collect::<std::result::Result<_, _>>()?,
    }))
}

pub fn format(name: &str, orders: Option<&[EulerOrder]>) -> Result<RotationFormat> {
    match (name.parse()?, orders) {
        (Representation::Euler, None) => {
            Err(refusal("Euler angles need an order, such as order=\"ZXY\""))
        }
        (Representation::Euler, Some(orders)) => Ok(RotationFormat::euler(orders)),
        (other, _) => Ok(other.into()),
    }
}

/// The leading axes. A matrix may be (3, 3) or flat.
pub fn leading<'a>(shape: &'a [usize], format: &RotationFormat) -> Result<&'a [usize]> {
    let name = format.representation();
    let leading = match shape {
        [leading @ .., 3, 3] if format.width() == 9 => leading,
        [leading @ .., width] if *width == format.width() => leading,
        _ => Err(refusal(format!(
            "`{name}` has {} values a rotation, but the shape is {shape:?}",
            format.width()
        )))?,
    };
    match format.euler_orders().len() {
        count if count > 1 && leading.last() != Some(&count) => Err(refusal(format!(
            "there are {count} Euler orders, one a joint, but the shape is {shape:?}"
        ))),
        _ => Ok(leading),
    }
}

fn converted<'py, T: Real + Element>(
    array: &PyReadonlyArrayDyn<'py, T>,
    [from, to]: [RotationFormat; 2],
) -> Result<Bound<'py, PyAny>> {
    let (py, values) = (array.py(), array.as_slice()?);
    let shape = [leading(array.shape(), &from)?, &[to.width()]].concat();
    leading(&shape, &to)?;
    shaped(py, run(py, values.len(), || convert(values, from, to))?, &shape)
}

/// Converts rotations between representations.
///
/// `rotations` has any leading axes, and then one rotation. `source` and `target` are each "euler",
/// "quat" (w first), "6d", "6d-rows", "axisangle" or "rotmat" (9 values, or 3 by 3 as input). Euler
/// angles are radians, and need an `order` such as "ZXY", or a list with one for each joint along the
/// last leading axis. `target_order` is that of the result, if it differs. `float32` stays so.
#[pyfunction]
#[pyo3(signature = (rotations, source, target, order = None, target_order = None))]
pub fn convert_rotations<'py>(
    rotations: &Bound<'py, PyAny>,
    source: &str,
    target: &str,
    order: Option<&Bound<'py, PyAny>>,
    target_order: Option<&Bound<'py, PyAny>>,
) -> Result<Bound<'py, PyAny>> {
    let (order, target_order) = (orders(order)?, orders(target_order)?);
    let formats =
        [format(source, order.as_deref())?, format(target, target_order.or(order).as_deref())?];
    match Input::new(rotations)? {
        Input::F32(array) => converted(&array, formats),
        Input::F64(array) => converted(&array, formats),
    }
}

pub fn skeleton(parents: &[i64], offsets: &Array, names: Option<&[String]>) -> Result<Skeleton> {
    let count = parents.len();
    if offsets.shape() != [count, 3] || names.is_some_and(|names| names.len() != count) {
        let shape = offsets.shape();
        return Err(refusal(format!(
            "with {count} parents, offsets must be ({count}, 3) and names as many; offsets are {shape:?}"
        )));
    }
    let offsets = offsets.values::<f64>();
    let nodes = offsets.as_chunks::<3>().0.iter().enumerate().map(|(joint, &offset)| {
        let name = names.map_or_else(|| joint.to_string(), |names| names[joint].clone());
        Node::joint(name, usize::try_from(parents[joint]).ok(), offset)
    });
    Ok(Skeleton::new(nodes)?)
}

fn placed<'py, T: Real + Element>(
    array: &PyReadonlyArrayDyn<'py, T>,
    format: RotationFormat,
    skeleton: &Skeleton,
    root_pos: Option<Array>,
) -> Result<Bound<'py, PyAny>> {
    let (py, values, joints) = (array.py(), array.as_slice()?, skeleton.joint_count());
    let leading = leading(array.shape(), &format)?;
    let Some(frames) = leading.strip_suffix(&[joints]) else {
        return Err(refusal(format!(
            "there are {joints} parents, but the rotations are {:?}",
            array.shape()
        )));
    };
    let root = match root_pos {
        Some(given) if given.shape() == [frames, &[3]].concat() => given.into_vec(),
        Some(given) => Err(refusal(format!(
            "root_pos is {:?}; pass {:?}",
            given.shape(),
            [frames, &[3]].concat()
        )))?,
        None => <[f64; 3]>::from(skeleton.nodes()[0].rest().translation)
            .map(T::narrow)
            .repeat(frames.iter().product()),
    };
    let positions = run(py, values.len(), || -> Result<_> {
        let quaternions = convert(values, format, Representation::Quaternion)?;
        Ok(skeleton.positions(Frames::new(&root, &quaternions), Space::Joint)?)
    })?;
    shaped(py, positions, &[leading, &[3]].concat())
}

/// Gives the joints' world positions, (..., J, 3), from their local `rotations`, (..., J, C).
///
/// `parents` has each joint's parent, which comes before it, or -1 for the root. `offsets`, (J, 3),
/// has each joint's place in its parent. `root_pos`, (..., 3), takes the place of the root's offset.
/// `rep` and `order` are as in `convert_rotations`.
#[pyfunction]
#[pyo3(signature = (rotations, parents, offsets, root_pos = None, rep = "quat", order = None))]
pub fn forward_kinematics<'py>(
    rotations: &Bound<'py, PyAny>,
    parents: Vec<i64>,
    offsets: &Bound<'py, PyAny>,
    root_pos: Option<&Bound<'py, PyAny>>,
    rep: &str,
    order: Option<&Bound<'py, PyAny>>,
) -> Result<Bound<'py, PyAny>> {
    let (format, skeleton) =
        (format(rep, orders(order)?.as_deref())?, skeleton(&parents, &owned(offsets)?, None)?);
    let root_pos = root_pos.map(owned).transpose()?;
    match Input::new(rotations)? {
        Input::F32(array) => placed(&array, format, &skeleton, root_pos),
        Input::F64(array) => placed(&array, format, &skeleton, root_pos),
    }
}
