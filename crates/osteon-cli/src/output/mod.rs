//! Output files, which appear whole or not at all.

mod rig;
mod target;

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result, bail};
pub use rig::World;
pub use target::Target;

use crate::report::Usage;

/// Which of `choices` the file's extension is.
pub fn extension(path: &Path, choices: &[&'static str]) -> Result<&'static str> {
    let found = path.extension().unwrap_or_default();
    let choice = choices.iter().find(|choice| found.eq_ignore_ascii_case(choice));
    let usage = || {
        Usage(format!(
            "cannot write {}; end its name in .{}",
            path.display(),
            choices.join(" or .")
        ))
    };
    Ok(choice.ok_or_else(usage)?)
}

/// Writes to standard output.
pub fn print(contents: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    contents(&mut out)?;
    Ok(out.flush()?)
}

/// Refuses an output that is an input.
pub fn spare(path: &Path, input: &Path) -> Result<()> {
    if same_file::is_same_file(path, input).unwrap_or(false) {
        bail!("{} is the input, which is never overwritten; choose another output", path.display());
    }
    Ok(())
}

/// Writes beside `path`, then renames into place. Refuses to replace `input`.
pub fn write(
    path: &Path,
    input: &Path,
    contents: impl FnOnce(&mut BufWriter<&File>) -> Result<()>,
) -> Result<()> {
    spare(path, input)?;
    // Through a symbolic link, so that the link stays one.
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    replace(&target, contents).with_context(|| format!("cannot write {}", path.display()))
}

fn replace(path: &Path, contents: impl FnOnce(&mut BufWriter<&File>) -> Result<()>) -> Result<()> {
    let folder =
        path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let existing = fs::metadata(path).ok();
    if !folder.is_dir() {
        bail!("there is no folder {}", folder.display());
    } else if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        bail!("it is not a regular file");
    }
    // A plain `create_new` gives the usual permissions, where a temporary file's are private.
    let draft = tempfile::Builder::new()
        .prefix(".osteon-")
        .make_in(folder, |draft| File::create_new(draft))?;
    if let Some(existing) = existing {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    let mut out = BufWriter::with_capacity(1 << 16, draft.as_file());
    contents(&mut out)?;
    out.flush()?;
    drop(out);
    draft.as_file().sync_all()?;
    draft.persist(path).map_err(|failure| failure.error)?;
    Ok(())
}
