//! Draws motion as a web page, a GIF or a strip of poses.
#![forbid(unsafe_code)]
