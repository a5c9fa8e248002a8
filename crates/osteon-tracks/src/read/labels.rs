//! Labels that people type or add in rows of their own.

use std::collections::HashMap;

use osteon_structure::PointTable;
use unicode_normalization::UnicodeNormalization;

use crate::text::Sheet;
use crate::{Error, Warning};

const SUMMARIES: [&str; 5] = ["total", "grand total", "sum", "mean", "average"];

/// Refuses a spreadsheet's last row of totals, and warns of labels that are probably meant as one.
pub(super) fn check(table: &PointTable, sheet: &mut Sheet<'_>) -> Result<(), Error> {
    for key in table.keys() {
        let last = key.levels().last().filter(|label| {
            key.levels().len() > 1 && SUMMARIES.contains(&label.to_lowercase().as_str())
        });
        if let Some(label) = last.filter(|label| {
            table
                .series()
                .all(|series| series.label(key.name()) != Some(label) || series.times().len() == 1)
        }) {
            return Err(
                sheet.error(format!("the row is a `{label}` of the others, not points; remove it"))
            );
        }
        let mut seen = HashMap::new();
        for label in key.levels() {
            let folded: String = label.nfkc().flat_map(char::to_lowercase).collect();
            let earlier = seen.insert(
                folded.trim_matches(|character: char| !character.is_alphanumeric()).to_owned(),
                label,
            );
            sheet.warnings.extend(
                earlier.map(|earlier| Warning::SimilarLabels {
                    names: [earlier.clone(), label.clone()],
                }),
            );
        }
    }
    Ok(())
}
