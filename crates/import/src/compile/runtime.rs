//! The text of the Fortran runtime in `fortran/`.

macro_rules! embed {
    ($($name:literal)*) => {
        &[$(($name, include_str!(concat!("../../fortran/", $name)))),*]
    };
}

pub(super) const RUNTIME: &[(&str, &str)] = embed!(
    "f2c.h" "runtime.h" "buffer.c" "characters.c" "complex.c" "edit_read.c" "edit_write.c"
    "extensions.c" "files.c" "format_control.c" "format_parse.c" "intrinsics.c" "list_read.c"
    "list_write.c" "main.c" "statement.c" "stop.c" "unformatted.c" "units.c" "values.c"
);

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    #[test]
    fn the_whole_runtime_is_embedded() {
        let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/fortran")).unwrap();
        let files: BTreeSet<_> = folder.map(|entry| entry.unwrap().file_name()).collect();
        assert_eq!(
            files,
            super::RUNTIME.iter().map(|(name, _)| name.into()).collect()
        );
    }
}
