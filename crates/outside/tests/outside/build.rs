//! The checkout, and the executable that it builds.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

pub(crate) fn checkout() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// Cargo gives a test only the binaries of its own package. This is the one that users would build,
/// in the profile of the test or benchmark.
pub(crate) fn executable() -> PathBuf {
    static BUILT: LazyLock<PathBuf> = LazyLock::new(|| {
        let (profile, folder) = if cfg!(debug_assertions) {
            ("dev", "debug")
        } else {
            ("release", "release")
        };
        let target = Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap();
        let mut cargo = Command::new(env!("CARGO"));
        cargo
            .args(["build", "--quiet", "--profile", profile, "--target-dir"])
            .arg(target);
        assert!(cargo.current_dir(checkout()).status().unwrap().success());
        target.join(folder).join("spillway")
    });
    BUILT.clone()
}
