//! The text form of the enums that are options, here and in the sibling crates.

/// A name that is not one of an option's values.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown {what} `{found}`; pass one of {}", .choices.join(", "))]
pub struct UnknownName {
    what: &'static str,
    found: String,
    choices: &'static [&'static str],
}

impl UnknownName {
    /// The error for `found`, where an option that is called `what` takes one of `choices`.
    pub fn new(what: &'static str, found: &str, choices: &'static [&'static str]) -> Self {
        Self { what, found: found.to_owned(), choices }
    }
}

/// Gives a fieldless enum `ALL`, `name`, `Display`, `FromStr` and serde from one table.
/// Names after the first are accepted when parsing. Serde comes with the calling crate's own
/// `serde` feature.
#[macro_export]
macro_rules! named_enum {
    ($type:ident, $what:literal, { $($variant:ident => $name:literal $(| $alias:literal)*,)+ }) => {
        impl $type {
            /// Every value.
            pub const ALL: &'static [Self] = &[$(Self::$variant),+];

            /// The name that is printed, parsed (in any letter case) and serialised.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$variant => $name),+ }
            }
        }

        impl ::std::fmt::Display for $type {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                f.pad(self.name())
            }
        }

        impl ::std::str::FromStr for $type {
            type Err = $crate::UnknownName;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                $(if [$name $(, $alias)*].iter().any(|name| name.eq_ignore_ascii_case(text.trim())) {
                    return Ok(Self::$variant);
                })+
                Err($crate::UnknownName::new($what, text, &[$($name),+]))
            }
        }

        #[cfg(feature = "serde")]
        impl ::serde::Serialize for $type {
            fn serialize<S: ::serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_str(self.name())
            }
        }

        #[cfg(feature = "serde")]
        impl<'de> ::serde::Deserialize<'de> for $type {
            fn deserialize<D: ::serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                <String as ::serde::Deserialize>::deserialize(from)?
                    .parse()
                    .map_err(::serde::de::Error::custom)
            }
        }
    };
}
