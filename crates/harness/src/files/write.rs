//! The one way in which Spillway writes a file, other than its store.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use spillway_import::Language;

use super::is_input;

/// What is to be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    Iloc,
    Module,
    Toml,
    Csv,
    /// CSV that `regress --bless` has read in order to replace it.
    Baseline,
    /// A page, graph, model or drawing, none of which Spillway reads.
    Other,
    /// A file in `--out`, whose index says whether it is Spillway's.
    Indexed,
}

/// The extensions of what Spillway, or a compiler before it, reads, apart from a [`Language`]'s.
/// Each has the content that may replace such a file.
const SOURCES: [(&[&str], Option<Content>); 5] = [
    (&["iloc", "il", "i"], Some(Content::Iloc)),
    (&["wasm"], Some(Content::Module)),
    (&["toml"], Some(Content::Toml)),
    (&["csv", "tsv"], Some(Content::Csv)),
    (
        &[
            "wat", "h", "hh", "hpp", "hxx", "inc", "f90", "f95", "rs", "go", "py", "s", "ll",
            "sqlite",
        ],
        None,
    ),
];

#[derive(Debug, thiserror::Error)]
pub enum WriteError {
    #[error("{} is an input of this command; write to another file", .0.display())]
    Input(PathBuf),
    #[error("{} exists, and by its name is a source that this command does not make; write to another file, or delete it", .0.display())]
    Source(PathBuf),
    #[error("the name {} says that it is not ILOC; write to an .iloc or .i file", .0.display())]
    NotIloc(PathBuf),
    #[error("{} is read-only; write to another file", .0.display())]
    ReadOnly(PathBuf),
    #[error("{} is not a file that Spillway wrote there; move it away, or choose another --out", .0.display())]
    Foreign(PathBuf),
    #[error("cannot create the folder {}: {cause}; choose another place", path.display())]
    Folder { path: PathBuf, cause: io::Error },
    #[error("cannot write {}: {cause}; check its folder, or choose another place", path.display())]
    Io { path: PathBuf, cause: io::Error },
}

/// `None` if the name is no source's, and else the content that may replace such a file.
fn source_kind(path: &Path) -> Option<Option<Content>> {
    let extension = path.extension()?.to_str()?.to_ascii_lowercase();
    let listed = SOURCES
        .iter()
        .find(|(extensions, _)| extensions.contains(&extension.as_str()));
    listed
        .map(|&(_, content)| content)
        .or(Language::of(path).map(|_| None))
}

/// A pipe, a device, or one of this process's descriptors, which the shell may have opened to append.
fn is_stream(path: &Path) -> bool {
    ["/dev/stdout", "/dev/stderr", "/dev/fd"]
        .iter()
        .any(|name| path.starts_with(name))
        || fs::metadata(path).is_ok_and(|old| !old.is_file())
}

/// Whether [`write_file`] would refuse, by what has been read so far. Commands ask before their work.
pub fn check_output(path: &Path, content: Content) -> Result<(), WriteError> {
    let refuse = |error: fn(PathBuf) -> WriteError| Err(error(path.to_owned()));
    if is_stream(path) {
        return Ok(());
    }
    if content != Content::Baseline && is_input(path) {
        return refuse(WriteError::Input);
    }
    let Ok(real) = path.canonicalize() else {
        // Spillway would later read the new file as its name says.
        let misleads = matches!(source_kind(path), Some(None | Some(Content::Module)));
        return if content == Content::Iloc && misleads {
            refuse(WriteError::NotIloc)
        } else {
            Ok(())
        };
    };
    let is_known_to_be_ours = matches!(content, Content::Baseline | Content::Indexed);
    let is_other_source = |name: &Path| source_kind(name).is_some_and(|kind| kind != Some(content));
    if !is_known_to_be_ours && (is_other_source(path) || is_other_source(&real)) {
        return refuse(WriteError::Source);
    }
    if fs::metadata(path).is_ok_and(|old| old.permissions().readonly()) {
        return refuse(WriteError::ReadOnly);
    }
    Ok(())
}

/// Replaces the file with what `fill` writes, or leaves it as it was. Its folder must exist.
///
/// An existing file keeps its permissions, and a link to one is followed.
pub fn write_file(
    path: &Path,
    content: Content,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), WriteError> {
    check_output(path, content)?;
    let written = if is_stream(path) {
        File::options()
            .append(true)
            .open(path)
            .and_then(|mut stream| fill(&mut stream))
    } else {
        replace(
            &path.canonicalize().unwrap_or_else(|_| path.to_owned()),
            fill,
        )
    };
    written.map_err(|cause| WriteError::Io {
        path: path.to_owned(),
        cause,
    })
}

fn replace(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let folder = path.parent().unwrap_or(Path::new("."));
    // tempfile's own files are private to their owner, which a report should not be.
    let mut temporary = tempfile::Builder::new().make_in(folder, |name| File::create_new(name))?;
    let file = temporary.as_file_mut();
    if let Ok(old) = fs::metadata(path) {
        file.set_permissions(old.permissions())?;
    }
    fill(file)?;
    file.sync_all()?;
    temporary.persist(path)?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn write(path: &Path, text: &str) -> Result<(), WriteError> {
        write_file(path, Content::Other, |file| file.write_all(text.as_bytes()))
    }

    #[test]
    fn a_failure_names_the_path_and_leaves_the_old_file() {
        let scratch = tempfile::tempdir().unwrap();
        let file = scratch.path().join("file");
        write(&file, "kept").unwrap();
        let half = write_file(&file, Content::Other, |file| {
            file.write_all(b"half")
                .and(Err(io::ErrorKind::StorageFull.into()))
        });
        let error = half.unwrap_err().to_string();
        assert!(
            error.starts_with(&format!("cannot write {}", file.display())),
            "{error}"
        );
        assert!(write(&scratch.path().join("absent/a"), "x").is_err());
        assert!(write(scratch.path(), "x").is_err());
        assert_eq!(fs::read_to_string(file).unwrap(), "kept");
        assert_eq!(fs::read_dir(scratch.path()).unwrap().count(), 1);
    }

    #[cfg(unix)]
    #[test]
    fn permissions_and_links_are_as_after_an_ordinary_write() {
        use std::os::unix::fs::{PermissionsExt, symlink};

        let scratch = tempfile::tempdir().unwrap();
        let [plain, atomic, link] =
            ["plain", "atomic", "link"].map(|name| scratch.path().join(name));
        let mode = |path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
        fs::write(&plain, "old").unwrap();
        write(&atomic, "a longer text").unwrap();
        assert_eq!(mode(&atomic), mode(&plain));

        fs::set_permissions(&atomic, fs::Permissions::from_mode(0o640)).unwrap();
        symlink(&atomic, &link).unwrap();
        write(&link, "new").unwrap();
        assert!(link.is_symlink());
        assert_eq!(
            (mode(&atomic), fs::read(&atomic).unwrap()),
            (0o640, b"new".to_vec())
        );

        fs::set_permissions(&atomic, fs::Permissions::from_mode(0o440)).unwrap();
        assert!(matches!(
            write(&link, "newer"),
            Err(WriteError::ReadOnly(_))
        ));
    }
}
