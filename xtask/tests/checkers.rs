//! Runs the checkers on a tiny workspace, whole and broken in each way that they must catch.

use std::fs;
use std::process::Command;

use tempfile::TempDir;

const DOCUMENTED: &str =
    "/// # Invariants\n///\n/// - `holds`: always,\n///   as [`f`] says.\npub fn f() {}\n";
const PROPERTY: &str = "proptest! {\n    #[test]\n    fn holds() {}\n}\n";

struct Fixture(TempDir);

impl Fixture {
    fn new() -> Self {
        let fixture = Self(TempDir::new().unwrap());
        let root = "[workspace]\nmembers = ['low', 'high']\n[package]\nname = 'root'\nedition = '2024'\npublish = false\n";
        fixture.write("Cargo.toml", root);
        fixture.manifest("low", "layer = 0");
        fixture.manifest("high", "layer = 1\n[dependencies]\nlow.path = '../low'");
        fixture.write("low/src/lib.rs", DOCUMENTED);
        fixture.write("high/src/lib.rs", "");
        fixture.tests(PROPERTY);
        fixture
    }

    fn write(&self, path: &str, text: &str) -> &Self {
        let path = self.0.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
        self
    }

    fn manifest(&self, name: &str, rest: &str) -> &Self {
        let head = format!(
            "[package]\nname = '{name}'\nversion = '0.1.0'\nedition = '2024'\n[package.metadata.osteon]\n"
        );
        self.write(&format!("{name}/Cargo.toml"), &(head + rest))
    }

    fn tests(&self, text: &str) -> &Self {
        let stand_in = "#[allow(unused)]\nmacro_rules! proptest { ($($t:tt)*) => { $($t)* } }\n";
        self.write("tests/invariants/main.rs", &format!("{stand_in}{text}"))
    }

    fn run(&self, arguments: &str) -> Result<(), String> {
        let mut command = Command::new(env!("CARGO_BIN_EXE_xtask"));
        command
            .args(arguments.split(' '))
            .current_dir(self.0.path())
            .env("CARGO_TARGET_DIR", self.0.path().join("target"));
        let output = command.output().unwrap();
        if output.status.success() {
            Ok(())
        } else {
            Err(String::from_utf8(output.stderr).unwrap())
        }
    }

    #[track_caller]
    fn fails(&self, arguments: &str, message: &str) {
        let error = self.run(arguments).expect_err("the check passed");
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn a_sound_workspace_passes_and_gets_its_page() {
    let fixture = Fixture::new();
    assert_eq!(fixture.run("layers"), Ok(()));
    fixture.fails("invariants --check", "out of date");
    assert_eq!(fixture.run("invariants"), Ok(()));
    assert_eq!(fixture.run("invariants --check"), Ok(()));
    let page = fs::read_to_string(fixture.0.path().join("docs/invariants.md")).unwrap();
    assert!(
        page.contains("## low") && page.contains("| `holds` | `f` | always, as `f` says. |"),
        "{page}"
    );
}

#[test]
fn an_invariant_with_no_test_fails() {
    Fixture::new().tests("").fails("invariants", "lib.rs:3: `holds` has no test");
}

#[test]
fn an_ignored_test_fails() {
    let ignored = PROPERTY.replace("#[test]", "#[test] #[ignore = \"slow\"]");
    Fixture::new().tests(&ignored).fails("invariants", "`holds` has a test that is ignored");
}

#[test]
fn a_failing_test_fails() {
    Fixture::new()
        .tests(&PROPERTY.replace("{}", "{ panic!() }"))
        .fails("invariants", "`holds` has a test that fails");
}

#[test]
fn a_test_that_is_no_property_fails() {
    Fixture::new()
        .tests("#[test]\nfn holds() {}\n")
        .fails("invariants", "not in a `proptest!` block");
}

#[test]
fn a_test_with_no_invariant_fails() {
    Fixture::new()
        .write("low/src/lib.rs", "")
        .fails("invariants", "the test `holds` is not documented");
}

#[test]
fn an_unnamed_or_repeated_invariant_fails() {
    let fixture = Fixture::new();
    fixture
        .write("high/src/lib.rs", &DOCUMENTED.replace("`holds`: ", ""))
        .fails("invariants", "write each invariant as");
    fixture.write("high/src/lib.rs", DOCUMENTED).fails("invariants", "`holds` is documented twice");
}

#[test]
fn an_upward_dependency_fails_even_in_tests() {
    let message = "low (layer 0) depends on high (layer 1)";
    Fixture::new()
        .manifest("low", "layer = 0\n[dev-dependencies]\nhigh.path = '../high'")
        .fails("layers", message);
    let renamed = "layer = 0\n[dependencies]\nother = { package = 'high', path = '../high' }";
    Fixture::new().manifest("high", "layer = 1").manifest("low", renamed).fails("layers", message);
}

#[test]
fn a_sideways_dependency_fails() {
    Fixture::new()
        .manifest("low", "layer = 1")
        .fails("layers", "high (layer 1) depends on low (layer 1)");
}

#[test]
fn a_crate_with_no_layer_fails() {
    Fixture::new().manifest("high", "").fails("layers", "high states no layer");
}

#[test]
fn a_missing_data_folder_fails() {
    Fixture::new().fails("corpus nowhere", "cannot open nowhere");
}

#[test]
fn a_warning_under_one_feature_alone_fails() {
    let fixture = Fixture::new();
    fixture.manifest("low", "[features]\na = []\nb = []");
    assert_eq!(fixture.run("features"), Ok(()));
    fixture.write("low/src/lib.rs", "#[cfg(all(feature = \"a\", not(feature = \"b\")))] fn f() {}");
    fixture.fails("features", "-p low --no-default-features --features=a` is not clean");
}
