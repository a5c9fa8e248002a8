//! Our errors and warnings as Python's.

use std::error::Error;
use std::fmt::Display;
use std::io;

use osteon::io::{Problem, Warned, Warning};
use osteon::{augment, dataset};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;

/// Any of our errors, on its way to Python.
pub struct Failure(anyhow::Error);

pub type Result<T> = std::result::Result<T, Failure>;

impl<E: Into<anyhow::Error>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self(error.into())
    }
}

pub fn refusal(message: impl Display) -> Failure {
    Failure(anyhow::anyhow!("{message}"))
}

/// The error that this one wraps. Ours print their causes themselves, so they have no `source`.
fn inner<'a>(error: &'a (dyn Error + 'static)) -> Option<&'a (dyn Error + 'static)> {
    match (error.downcast_ref(), error.downcast_ref(), error.downcast_ref::<osteon::io::Error>()) {
        (Some(dataset::Error::Io { error, .. } | dataset::Error::Write(error)), ..) => Some(error),
        (Some(dataset::Error::Clip { cause, .. }), ..) => Some(&**cause),
        (Some(dataset::Error::File(error)), ..) => Some(error),
        (Some(dataset::Error::Augment(error)), ..) => Some(error),
        (_, Some(augment::Error::Custom(cause)), _) => Some(&**cause),
        (.., Some(error)) => error.io_error().map(|error| error as _),
        _ => error.source(),
    }
}

/// `--min-confidence` as `min_confidence`.
pub fn with_keywords(message: &str) -> String {
    let mut parts = message.split("--");
    let start = parts.next().unwrap_or_default().to_owned();
    parts.fold(start, |text, part| {
        let is_flag = text.ends_with([' ', '\'', '(']) && part.starts_with(char::is_lowercase);
        let end = part.find(|c: char| !c.is_alphanumeric() && c != '-').unwrap_or(part.len());
        match is_flag || text.is_empty() {
            true => text + &part[..end].replace('-', "_") + &part[end..],
            false => text + "--" + part,
        }
    })
}

fn remedy(option: Option<&str>) -> String {
    option.map(|option| format!(" (see {option}=)")).unwrap_or_default()
}

impl From<Failure> for PyErr {
    fn from(Failure(error): Failure) -> Self {
        let causes = || std::iter::successors(Some(&*error as &dyn Error), |&error| inner(error));
        if let Some(raised) = causes().find_map(|cause| cause.downcast_ref::<Self>()) {
            return Python::attach(|py| raised.clone_ref(py));
        }
        let own = causes().find_map(|cause| cause.downcast_ref::<osteon::io::Error>());
        let message =
            with_keywords(&format!("{error:#}")) + &remedy(own.and_then(|it| it.option()));
        let is_unusable = own.is_some_and(|it| matches!(it.problem(), Problem::Write(_)));
        match causes().find_map(|cause| cause.downcast_ref::<io::Error>()) {
            // PyO3 picks `FileNotFoundError` and its kin by the kind.
            Some(cause) => io::Error::new(cause.kind(), message).into(),
            None if is_unusable => io::Error::other(message).into(),
            None if error.is::<osteon_cli::flags::UnknownFlag>() => PyTypeError::new_err(message),
            None => PyValueError::new_err(message),
        }
    }
}

/// Gives a warning to Python's `warnings`, which may raise it.
pub fn warn(py: Python<'_>, kind: &str, message: impl Display) -> PyResult<()> {
    py.import("osteon._warnings")?.call_method1("warn", (kind, message.to_string())).map(drop)
}

pub fn warn_all(py: Python<'_>, file: Option<&std::path::Path>, all: &[Warning]) -> PyResult<()> {
    let file = file.map(|file| format!("{}: ", file.display())).unwrap_or_default();
    all.iter().try_for_each(|it| warn(py, it.kind, format!("{file}{it}{}", remedy(it.option()))))
}

/// The result, after warning of what there is to know.
pub fn warned<T>(py: Python<'_>, file: Option<&std::path::Path>, result: Warned<T>) -> Result<T> {
    warn_all(py, file, &result.warnings)?;
    Ok(result.value)
}
