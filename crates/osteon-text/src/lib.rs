//! The decoding of text and numbers that Osteon's readers share.
#![forbid(unsafe_code)]
