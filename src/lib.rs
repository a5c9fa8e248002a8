//! Compiles and runs the code in the README and the manual.

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../docs/measuring.md")]
struct Measuring;
