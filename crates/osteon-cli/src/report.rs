//! Messages on standard error.

use std::fmt::{self, Display};
use std::io::{self, Write};
use std::path::Path;

use osteon::io::{Problem, Warned, Warning};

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

fn flag(option: &str) -> String {
    format!("--{}", option.replace('_', "-"))
}

fn remedy(option: Option<&str>) -> String {
    option.map(|option| format!(" (see {})", flag(option))).unwrap_or_default()
}

/// Reports an error, and gives the exit status. A reader that has gone away is no error.
pub fn error(error: &anyhow::Error) -> u8 {
    let own = error.chain().find_map(|cause| cause.downcast_ref::<osteon::io::Error>());
    let mut causes = error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>());
    let cause = causes.next().or_else(|| own?.io_error());
    if cause.is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe) {
        return 0;
    } else if error.is::<Failed>() {
        return 1;
    }
    let (mut message, problem) = (format!("{error:#}"), own.map(|own| own.problem()));
    if let Some(Problem::DoesNotApply { option, .. }) = problem {
        message = message.replacen(&format!("`{option}`"), &flag(option), 1);
    }
    note(format_args!("error: {message}{}", remedy(own.and_then(|own| own.option()))));
    if error.is::<Usage>() || matches!(problem, Some(Problem::Usage { .. })) { 2 } else { 1 }
}

pub fn warnings(file: &Path, warnings: impl IntoIterator<Item = impl Display>) {
    for warning in warnings {
        note(format_args!("warning: {}: {warning}", file.display()));
    }
}

/// Reports warnings, each with the flag that overrules it.
pub fn warn(file: &Path, all: &[Warning]) {
    warnings(file, all.iter().map(|warning| format!("{warning}{}", remedy(warning.option()))));
}

/// The result, after reporting its warnings.
pub fn warned<T>(file: &Path, Warned { value, warnings }: Warned<T>) -> T {
    warn(file, &warnings);
    value
}
