//! Ridge regression on a few hip-centred frames of each clip.

use std::error::Error;
use std::path::Path;

use osteon::dataset::{Loader, Part, Split};
use osteon::nalgebra::DMatrix;
use osteon::prelude::*;

/// The penalty on the weights, for each input value.
const PENALTY: f64 = 0.1;

/// A row for each sample, with a last 1 for the bias, and the labels.
fn rows(loader: &Loader) -> Result<(DMatrix<f64>, Vec<i64>), Box<dyn Error>> {
    let batch = loader.batch::<f64>(0, loader.samples())?;
    let labels = batch.labels.ok_or("the clips have no labels; put each class in a folder")?;
    let width = batch.data.as_slice().len() / labels.len();
    Ok((
        DMatrix::from_row_slice(labels.len(), width, batch.data.as_slice())
            .insert_column(width, 1.0),
        labels,
    ))
}

/// How many held-out clips get their own label, and how many there are.
pub fn train_and_try(folder: &Path, held_out: &str) -> Result<(usize, usize), Box<dyn Error>> {
    let dataset = Prepare::new().read(folder)?.dataset;
    let packer = Packer::new().features([Feature::JointPos]).centering(Centering::Skeleton);
    let options = Batches::new().packer(packer).length(Length::SampleTest(8)).normalize(true);
    let part = |part| options.clone().split(Split::holding_out(held_out), part).build(&dataset);
    let ((x, labels), (unseen, answers)) = (rows(&part(Part::Train)?)?, rows(&part(Part::Val)?)?);

    let targets = DMatrix::from_fn(labels.len(), dataset.classes().len(), |row, class| {
        f64::from(labels[row] == class as i64)
    });
    let penalty = DMatrix::identity(x.nrows(), x.nrows()) * (PENALTY * x.ncols() as f64);
    let dual = (&x * x.transpose() + penalty)
        .cholesky()
        .ok_or("the samples are degenerate")?
        .solve(&targets);
    let scores = unseen * x.transpose() * dual;
    let guesses = scores.row_iter().map(|row| row.transpose().imax() as i64);
    Ok((guesses.zip(&answers).filter(|(guess, answer)| guess == *answer).count(), answers.len()))
}
