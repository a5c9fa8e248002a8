//! Units of length, however they are spelled.

const SPELLINGS: [(&str, &[&str]); 6] = [
    ("mm", &["millimeter", "millimetre"]),
    ("cm", &["centimeter", "centimetre"]),
    ("dm", &["decimeter", "decimetre"]),
    ("m", &["meter", "metre"]),
    ("in", &["inch", "inche"]),
    ("ft", &["foot", "feet"]),
];

fn known(text: &str) -> Option<&'static str> {
    let text = text.to_lowercase();
    let word = text.strip_suffix('s').unwrap_or(&text);
    let found = SPELLINGS.iter().find(|(symbol, words)| *symbol == text || words.contains(&word));
    found.map(|(symbol, _)| *symbol)
}

/// `m` for `Meters`, and so on. Any other unit stays as it is.
pub(crate) fn symbol(text: &str) -> String {
    known(text).unwrap_or(text).to_owned()
}

/// The unit that a file repeats in each row or column.
#[derive(Default)]
pub(super) struct Units {
    first: String,
    differ: bool,
}

impl Units {
    pub(super) fn note(&mut self, text: &str) -> Result<(), String> {
        if self.first.is_empty() {
            text.clone_into(&mut self.first);
        } else if text != self.first && !text.is_empty() {
            match (known(&self.first), known(text)) {
                (Some(first), Some(other)) if first != other => {
                    return Err(format!(
                        "points are in both {first} and {other}; keep to one unit"
                    ));
                }
                (Some(_), Some(_)) => {}
                // A column of that name may as well number the units of an experiment.
                _ => self.differ = true,
            }
        }
        Ok(())
    }

    pub(super) fn only(self) -> Option<String> {
        (!self.differ && self.first.contains(char::is_alphabetic)).then(|| symbol(&self.first))
    }
}
