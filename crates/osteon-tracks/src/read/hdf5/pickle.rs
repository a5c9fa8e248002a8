//! The names of a pandas table's columns, which PyTables stores as a pickle of protocol 0.
//!
//! It is read as a list of tuples of text. Nothing is imported, built or called: any other
//! instruction is refused.

use std::collections::HashMap;
use std::rc::Rc;

use crate::text::check_name;

const MOST_LEVELS: usize = 8;

/// Each column's name at each level.
pub(super) fn columns(mut pickle: &[u8]) -> Result<Vec<Vec<Rc<str>>>, String> {
    let odd = || "they are not a plain list of names".to_owned();
    pickle = pickle.strip_prefix(b"(l").ok_or_else(odd)?;
    let (mut columns, mut levels) = (Vec::new(), Vec::<Rc<str>>::new());
    // The names that a later instruction may refer to, and the one that was just read.
    let (mut remembered, mut last) = (HashMap::new(), None);
    loop {
        let (&instruction, rest) = pickle.split_first().ok_or("they are cut short")?;
        pickle = rest;
        let mut argument = &[][..];
        if b"VSpg".contains(&instruction) {
            let end = memchr::memchr(b'\n', pickle).ok_or("they are cut short")?;
            (argument, pickle) = (&pickle[..end], &pickle[end + 1..]);
        }
        let name: Option<Rc<str>> = match instruction {
            b'V' => Some(unescaped(argument).ok_or_else(odd)?.into()),
            // Python 2 puts its text between quotes.
            b'S' => Some(
                argument
                    .get(1..argument.len().saturating_sub(1))
                    .and_then(unescaped)
                    .ok_or_else(odd)?
                    .into(),
            ),
            b'g' => Some(remembered.get(argument).cloned().ok_or_else(odd)?),
            b'p' => {
                remembered.extend(last.take().map(|name| (argument, name)));
                None
            }
            b'(' | b't' => None,
            b'a' => {
                columns.push(std::mem::take(&mut levels));
                None
            }
            b'.' if levels.is_empty() => return Ok(columns),
            _ => return Err(odd()),
        };
        name.iter().try_for_each(|name| check_name(name))?;
        levels.extend(name.clone());
        if levels.len() > MOST_LEVELS {
            return Err(odd());
        }
        last = name;
    }
}

/// Latin-1, in which other letters are written as `\u00e9` or `\U0001f401`.
fn unescaped(mut bytes: &[u8]) -> Option<String> {
    let mut text = String::new();
    while let Some((&first, rest)) = bytes.split_first() {
        let digits = match bytes {
            [b'\\', b'u', ..] => 4,
            [b'\\', b'U', ..] => 8,
            _ => {
                text.push(first.into());
                bytes = rest;
                continue;
            }
        };
        let (code, rest) = rest[1..].split_at_checked(digits)?;
        text.push(char::from_u32(u32::from_str_radix(str::from_utf8(code).ok()?, 16).ok()?)?);
        bytes = rest;
    }
    Some(text)
}

#[cfg(test)]
mod tests {
    use super::columns;

    #[test]
    fn a_column_has_up_to_eight_levels_and_must_be_appended() {
        let pickle = |levels: usize, end: &str| format!("(l({}t{end}", "Vx\n".repeat(levels));
        assert_eq!(columns(pickle(8, "a.").as_bytes()).unwrap(), [["x"; 8].map(Into::into)]);
        assert!(columns(pickle(9, "a.").as_bytes()).is_err());
        assert!(columns(pickle(2, ".").as_bytes()).is_err());
    }
}
