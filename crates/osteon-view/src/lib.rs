//! Draws motion as an interactive page, a GIF or a strip of poses.
//!
//! ```
//! use osteon_view::io::Recording;
//! use osteon_view::io::structure::{ExampleTable, Structure};
//! use osteon_view::{Picture, View};
//!
//! // Or `osteon_view::io::open("walk.bvh")?`.
//! let mice = Recording::from(ExampleTable::new().build()?.with_fps(30.0)?);
//! let page = View::new().structure(Structure::example()).draw(vec![mice], Picture::Html)?;
//! assert!(page.bytes.starts_with(b"<!doctype html>"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Each recording gets a panel. Left is blue and right is orange. A page is one file that needs no
//! network.
//!
//! This crate embeds the font Ubuntu Light, for the captions of GIFs. A program that is passed on
//! must come with that font's licence, which is in the package.
#![forbid(unsafe_code)]

mod draw;
mod gif;
mod html;
mod options;
mod render;
mod scene;
mod strip;
mod subject;
mod upright;

pub use options::{Tracking, View};
#[doc(no_inline)]
pub use osteon_io as io;
pub use render::{Drawn, Picture};

type Result<T> = std::result::Result<T, osteon_io::Error>;
