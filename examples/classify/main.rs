//! Trains a small classifier on a folder of labelled clips, and tries it on clips that it never saw.
//!
//! ```sh
//! cargo run --release --example classify -- utkinect 's0[78]_'
//! ```
//!
//! The folders' names are the labels, and clips whose names match the pattern are held out.
#![allow(clippy::print_stdout)]

mod ridge;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, folder, held_out] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("pass a folder of clips, and a pattern for those to hold out".into());
    };
    let (right, tried) = ridge::train_and_try(folder.as_ref(), held_out)?;
    println!("{right} of {tried} held-out clips: {:.1}%", 100.0 * right as f64 / tried as f64);
    Ok(())
}
