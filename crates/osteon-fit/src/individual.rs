//! Choosing one individual of a table.

use osteon_rotation::nalgebra::Vector3;
use osteon_structure::Figure;

use crate::{Error, Warning};

/// The points that are seen, and how far they move.
fn activity(figure: &Figure) -> (usize, f64) {
    let points = figure.positions.as_chunks::<3>().0;
    let steps = points
        .iter()
        .zip(&points[figure.points.len().min(points.len())..])
        .map(|(&a, &b)| (Vector3::from(b) - Vector3::from(a)).norm());
    (
        points.iter().filter(|point| !point[0].is_nan()).count(),
        steps.filter(|step| !step.is_nan()).sum(),
    )
}

/// The figure that is named, or else the main one, without the frames before and after it is seen.
pub(crate) fn choose(
    mut figures: Vec<Figure>,
    name: Option<&str>,
    warnings: &mut Vec<Warning>,
) -> Result<Figure, Error> {
    if let Some(name) = name {
        let known = figures.iter().map(Figure::name).collect();
        figures.retain(|figure| {
            figure.name() == name
                || figure.labels.iter().any(|(key, label)| key == "individual" && label == name)
        });
        if figures.is_empty() {
            return Err(Error::NoSuchIndividual { name: name.to_owned(), known });
        }
    }
    let seen: Vec<_> = figures
        .into_iter()
        .map(|figure| (activity(&figure), figure))
        .filter(|((seen, _), _)| *seen > 0)
        .collect();
    warnings.extend((seen.len() > 1).then_some(Warning::OthersLeftOut));
    let (_, mut figure) = seen
        .into_iter()
        .rev()
        .max_by(|(a, _), (b, _)| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)))
        .ok_or(Error::NothingSeen)?;

    let width = figure.points.len();
    let is_seen = |frame: &[f64]| frame.iter().any(|value| !value.is_nan());
    let frames = || figure.positions.chunks(3 * width);
    let (start, end) = (
        frames().position(is_seen).unwrap_or(0),
        frames().rposition(is_seen).map_or(0, |last| last + 1),
    );
    for (values, width) in [(&mut figure.times, 1), (&mut figure.positions, 3 * width)]
        .into_iter()
        .chain(figure.confidence.iter_mut().map(|values| (values, width)))
    {
        values.truncate(end * width);
        values.drain(..start * width);
    }
    Ok(figure)
}
