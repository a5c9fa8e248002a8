//! Progress bars, drawn only on a terminal.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use osteon::dataset::Progress;

/// A function that moves a bar on standard error, which goes away when the function is dropped.
pub fn bar(label: &'static str) -> impl Fn(Progress) + Sync {
    let style = ProgressStyle::with_template("{msg} [{bar:30}] {pos}/{len}, {eta} left")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::no_length()
        .with_style(style.progress_chars("=> "))
        .with_message(label)
        .with_finish(ProgressFinish::AndClear);
    move |Progress { done, total, .. }| {
        bar.set_length(total as u64);
        bar.set_position(bar.position().max(done as u64));
    }
}

/// [`bar`], for work that asks whether to go on.
pub fn to_the_end(label: &'static str) -> impl Fn(Progress) -> bool + Sync {
    let bar = bar(label);
    move |progress| {
        bar(progress);
        true
    }
}
