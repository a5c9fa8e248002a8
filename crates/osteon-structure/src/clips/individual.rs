//! Choosing one individual of a table.

use osteon_rotation::nalgebra::Vector3;

use crate::{Error, Figure, Warning};

/// How much of a figure there is.
pub(super) struct Activity {
    /// The positions that are seen.
    seen: usize,
    /// Their mean distance from each point's own mean.
    pub(super) spread: f64,
}

fn activity(figure: &Figure) -> Activity {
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
    Activity { seen, spread: spread / seen as f64 }
}

/// The figures that are ever seen and have any `name`: the main one, then the others by how much they
/// move. There is at least one.
pub(super) fn ranked(
    mut figures: Vec<Figure>,
    name: Option<&str>,
) -> Result<Vec<(Activity, Figure)>, Error> {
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
    let mut figures: Vec<_> =
        figures.into_iter().map(|figure| (activity(&figure), figure)).collect();
    figures.retain(|(activity, _)| activity.seen > 0);
    let most = figures.iter().map(|(activity, _)| activity.seen).max().ok_or(Error::NothingSeen)?;
    // A tracker's ghost, such as a chair, is always there but hardly moves.
    let is_brief = |activity: &Activity| 2 * activity.seen < most;
    figures.sort_by(|(a, _), (b, _)| {
        is_brief(a).cmp(&is_brief(b)).then(b.spread.total_cmp(&a.spread))
    });
    Ok(figures)
}

impl Figure {
    /// The rows in which any point is seen.
    pub(super) fn seen_rows(&self) -> impl Iterator<Item = usize> {
        let rows = self.positions.chunks(3 * self.points.len()).enumerate();
        rows.filter(|(_, row)| row.iter().any(|value| !value.is_nan())).map(|(row, _)| row)
    }

    /// The figure that is named, or else [the main one](Warning::OthersLeftOut), without the frames
    /// before and after it is seen. What is left out is added to `warnings`.
    ///
    /// # Errors
    ///
    /// For an unknown name, or if no point is ever seen.
    pub fn choose(
        figures: Vec<Figure>,
        name: Option<&str>,
        warnings: &mut Vec<Warning>,
    ) -> Result<Figure, Error> {
        let mut figures = ranked(figures, name)?;
        let (count, (_, mut figure)) = (figures.len(), figures.swap_remove(0));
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
