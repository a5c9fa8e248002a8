//! Messages on standard error.

use std::fmt::{self, Display};
use std::io::{self, Write};
use std::path::Path;

/// Arguments that cannot work together, whatever the input. The exit status is 2.
#[derive(Debug)]
pub struct Usage(pub String);

impl Display for Usage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Usage {}

/// A check with findings, which it has already reported. The exit status is 1.
#[derive(Debug)]
pub struct Failed;

impl Display for Failed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the check has findings")
    }
}

impl std::error::Error for Failed {}

/// Text from a file, without the control characters that would act on a terminal.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// One line. If standard error is closed there is nobody left to tell.
pub fn note(message: impl Display) {
    let _ = writeln!(io::stderr(), "{}", printable(&message.to_string()));
}

pub fn error(error: &anyhow::Error) {
    note(format_args!("error: {error:#}"));
}

pub fn warnings(file: &Path, warnings: impl IntoIterator<Item = impl Display>) {
    for warning in warnings {
        note(format_args!("warning: {}: {warning}", file.display()));
    }
}
