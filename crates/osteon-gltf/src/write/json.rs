//! JSON that is kept as text, since a tree of values takes over ten times the memory.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};

pub(super) type Raw = Box<RawValue>;
pub(super) type Object = BTreeMap<&'static str, Raw>;

pub(super) fn raw(value: impl Serialize) -> Raw {
    to_raw_value(&value).expect("every key is a string")
}
