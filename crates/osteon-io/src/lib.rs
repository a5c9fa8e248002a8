//! Open any motion file, and save it in any other format.
#![forbid(unsafe_code)]
