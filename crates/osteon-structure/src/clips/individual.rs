//! Choosing one individual of a table.

use osteon_rotation::nalgebra::Vector3;

use crate::{Error, Figure, Warning};

/// How many of its positions are seen, and their mean distance from each point's own mean.
fn activity(figure: &Figure) -> (usize, f64) {
    let (mut seen, mut spread) = (0, 0.0);
    for point in 0..figure.points.len() {
        let path = || {
            figure
                .positions
                .as_chunks::<3>()
                .0
                .iter()
                .skip(point)
                .step_by(figure.points.len())
                .filter(|at| !at[0].is_nan())
                .map(|&at| Vector3::from(at))
        };
        let (count, sum) = (path().count(), path().sum::<Vector3<f64>>());
        (seen, spread) =
            (seen + count, spread + path().map(|at| (at - sum / count as f64).norm()).sum::<f64>());
    }
    (seen, spread / seen as f64)
}

impl Figure {
    /// The figure that is named, or else [the main one](Warning::OthersLeftOut), without the frames
    /// before and after it is seen. What is left out is added to `warnings`.
    ///
    /// # Errors
    ///
    /// For an unknown name, or if no point is ever seen.
    pub fn choose(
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
                return Err(Error::UnknownIndividual { name: name.to_owned(), known });
            }
        }
        for figure in figures.iter_mut().filter(|figure| figure.points.len() > 2) {
            // Generators pad a batch with frames of zeros.
            let frames = figure.positions.chunks_mut(3 * figure.points.len());
            frames
                .filter(|frame| frame.iter().all(|value| *value == 0.0))
                .for_each(|frame| frame.fill(f64::NAN));
        }
        let seen: Vec<_> = figures
            .into_iter()
            .map(|figure| (activity(&figure), figure))
            .filter(|((seen, _), _)| *seen > 0)
            .collect();
        let (count, most) =
            (seen.len(), seen.iter().map(|((seen, _), _)| *seen).max().unwrap_or(0));
        // A tracker's ghost, such as a chair, is always there but hardly moves.
        let present = seen.into_iter().filter(|((seen, _), _)| 2 * seen >= most);
        let (_, mut figure) =
            present.rev().max_by(|(a, _), (b, _)| a.1.total_cmp(&b.1)).ok_or(Error::NothingSeen)?;
        warnings.extend((count > 1).then(|| Warning::OthersLeftOut { used: figure.name() }));

        let width = figure.points.len();
        let is_seen = |frame: &[f64]| frame.iter().any(|value| !value.is_nan());
        let frames = || figure.positions.chunks(3 * width);
        let (start, end) = (
            frames().position(is_seen).unwrap_or(0),
            frames().rposition(is_seen).map_or(0, |last| last + 1),
        );
        // One stray frame number would have every frame up to it solved.
        osteon_motion::check_growth(
            frames().filter(|frame| is_seen(frame)).count(),
            end - start,
            figure.points.len(),
        )?;
        let after = figure.times.len() - end;
        warnings
            .extend((start + after > 0).then_some(Warning::EndsLeftOut { before: start, after }));
        for (values, width) in [(&mut figure.times, 1), (&mut figure.positions, 3 * width)]
            .into_iter()
            .chain(figure.confidence.iter_mut().map(|values| (values, width)))
        {
            values.truncate(end * width);
            values.drain(..start * width);
        }
        Ok(figure)
    }
}
