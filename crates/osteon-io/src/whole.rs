//! Files that appear whole or not at all.

use std::fs;
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;

use crate::error::{Cause, Error, Problem};

/// A buffered file that has no name until [`write_whole`] has finished it.
#[derive(Debug)]
pub struct Draft(BufWriter<AtomicWriteFile>);

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

impl Seek for Draft {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }
}

/// Writes a file, which replaces any earlier one only once it is complete and on the disk.
///
/// An error leaves nothing behind. On Linux nor does Ctrl-C or a kill; other systems have no
/// nameless files, and keep a hidden draft then. A symbolic link stays one.
///
/// # Errors
///
/// [`Problem::Write`], with the system's error or that of `contents`.
pub fn write_whole<T>(
    path: impl AsRef<Path>,
    contents: impl FnOnce(&mut Draft) -> Result<T, Cause>,
) -> Result<T, Error> {
    let write = |path: &Path| -> Result<T, Cause> {
        let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        if let Some(folder) = path.parent().filter(|_| !target.parent().is_some_and(Path::is_dir)) {
            let message = format!("there is no folder {}", folder.display());
            return Err(io::Error::new(io::ErrorKind::NotFound, message).into());
        } else if target.exists() && !target.is_file() {
            return Err("it is not a regular file".into());
        }
        let mut draft = Draft(BufWriter::with_capacity(1 << 16, AtomicWriteFile::open(target)?));
        let result = contents(&mut draft)?;
        draft.0.into_inner().map_err(io::IntoInnerError::into_error)?.commit()?;
        Ok(result)
    };
    write(path.as_ref()).map_err(|cause| Error::from(Problem::Write(cause)).about(path.as_ref()))
}

/// Refuses an output that is an input, under any name.
///
/// # Errors
///
/// If they are one file.
pub fn spare(output: &Path, input: &Path) -> Result<(), Error> {
    if same_file::is_same_file(output, input).unwrap_or(false) {
        let output = output.display();
        let message =
            format!("{output} is the input, which is never overwritten; choose another output");
        return Err(Error::unfit(message, None));
    }
    Ok(())
}

/// Which of `choices` the extension of an output is, in any letter case.
///
/// # Errors
///
/// [`Problem::Usage`] if it is none of them.
pub fn extension(output: &Path, choices: &[&'static str]) -> Result<&'static str, Error> {
    let found = output.extension().unwrap_or_default();
    choices.iter().copied().find(|choice| found.eq_ignore_ascii_case(choice)).ok_or_else(|| {
        let (output, choices) = (output.display(), choices.join(" or ."));
        Error::usage(format!("cannot write {output}; end its name in .{choices}"), None)
    })
}
