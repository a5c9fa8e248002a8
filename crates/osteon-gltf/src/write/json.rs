//! JSON that is kept as text, since a tree of values takes over ten times the memory.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};

pub(crate) type Raw = Box<RawValue>;
pub(crate) type Object<'a> = BTreeMap<&'a str, Raw>;

pub(crate) fn raw(value: impl Serialize) -> Raw {
    to_raw_value(&value).expect("every key is a string")
}
