//! Running a test, or the command, under caps on memory and time.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::time::{Duration, Instant};

use tempfile::TempDir;

const MEGABYTES: u64 = 1024;
/// Of processor time, which a busy machine does not stretch. Only a hang should come near it.
const SECONDS: u64 = 60;
/// Against a deadlock, which takes no processor time.
const PATIENCE: Duration = Duration::from_secs(600);
const CHILD: &str = "OSTEON_CAPPED";

/// `program` under the caps, after some more of the shell's commands.
fn shell(program: &Path, setup: &str) -> Command {
    let caps = format!("ulimit -c 0; ulimit -d {}; ulimit -t {SECONDS}", MEGABYTES << 10);
    let mut command = Command::new("sh");
    command.arg("-ec").arg(format!("{caps}\n{setup}\nexec \"$0\" \"$@\"")).arg(program);
    // Each thread's stack counts as memory, and a backtrace's symbols do.
    command.env("RAYON_NUM_THREADS", "2").env("RUST_BACKTRACE", "0");
    command
}

fn finish(command: &mut Command) -> Output {
    fn drain(mut pipe: impl std::io::Read) -> Vec<u8> {
        let mut bytes = Vec::new();
        pipe.read_to_end(&mut bytes).unwrap();
        bytes
    }
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let (out, err, start) = (child.stdout.take(), child.stderr.take(), Instant::now());
    let out = std::thread::spawn(|| drain(out.unwrap()));
    let err = std::thread::spawn(|| drain(err.unwrap()));
    while child.try_wait().unwrap().is_none() && start.elapsed() < PATIENCE {
        std::thread::sleep(Duration::from_millis(2));
    }
    child.kill().unwrap();
    let status = child.wait().unwrap();
    Output { status, stdout: out.join().unwrap(), stderr: err.join().unwrap() }
}

/// Runs the calling test again in a child, where [`argument`] gives `argument`.
pub fn rerun(setup: &str, argument: impl AsRef<std::ffi::OsStr>) -> Output {
    let test = std::thread::current().name().unwrap().to_owned();
    let mut command = shell(&std::env::current_exe().unwrap(), setup);
    finish(command.args([&test, "--exact", "--nocapture"]).env(CHILD, argument))
}

/// What [`rerun`] passed, if this is the child.
pub fn argument() -> Option<PathBuf> {
    std::env::var_os(CHILD).map(PathBuf::from)
}

#[track_caller]
pub fn assert_passed(output: &Output) {
    let [out, err] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(output.status.success() && out.contains(" 1 passed"), "{}\n{out}{err}", output.status);
}

/// Runs the whole of the calling test in a child.
#[track_caller]
pub fn capped(test: impl FnOnce()) {
    match argument() {
        Some(_) => test(),
        None => assert_passed(&rerun("", "test")),
    }
}

/// A folder to run the command in.
pub struct Scratch(pub TempDir);

impl Scratch {
    pub fn with<C: AsRef<[u8]>>(files: impl IntoIterator<Item = (&'static str, C)>) -> Self {
        let scratch = Self(TempDir::new().unwrap());
        files.into_iter().for_each(|(name, contents)| scratch.write(name, contents));
        scratch
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    /// Runs `osteon` after the shell's commands in `setup`.
    pub fn run_after(&self, setup: &str, arguments: &str) -> Output {
        let osteon = std::env::current_exe().unwrap().ancestors().nth(2).unwrap().join("osteon");
        assert!(osteon.is_file(), "add `--workspace --test cli`, which builds the command");
        finish(shell(&osteon, setup).args(arguments.split(' ')).current_dir(self.0.path()))
    }

    /// What the command printed, or its message if it refused. Any other end fails the test.
    #[track_caller]
    pub fn run(&self, arguments: &str) -> Result<String, String> {
        let Output { status, stdout, stderr } = self.run_after("", arguments);
        let [out, err] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        match status.code() {
            Some(0) => Ok(out),
            Some(1) if out.contains("Findings:") => Ok(out),
            Some(1 | 2) if err.contains("error: ") => Err(err),
            _ => panic!("`osteon {arguments}` ended with {status}: {err}"),
        }
    }
}

#[test]
fn the_caps_hold() {
    if argument().is_some() {
        std::hint::black_box(vec![1u8; (MEGABYTES as usize + 1) << 20]);
    } else if cfg!(target_os = "linux") {
        let output = rerun("", "test");
        assert!(String::from_utf8_lossy(&output.stderr).contains("memory allocation of"));
    }
}
