//! Machines as users name them: built in, or in a file.

use std::path::Path;

use spillway_ir::spelling::suggestion;
use spillway_ir::{BadMachine, MachineKind};

use crate::{Diagnostic, Error, Mistakes, read_text};

/// The built-in machine of that name, or else the one in that file, which is relative to `folder`.
pub fn find_machine(word: &str, folder: &Path) -> Result<MachineKind, Error> {
    if let Some(kind) = MachineKind::from_name(word.trim()) {
        return Ok(kind);
    }
    let file = folder.join(word);
    if !word.contains(['.', '/', '\\']) && !file.is_file() {
        let known = MachineKind::all()
            .into_iter()
            .chain([MachineKind::cranelift()]);
        let remedy = suggestion(word, known.map(MachineKind::name));
        return Err(Error::UnknownMachine {
            name: word.to_owned(),
            remedy,
        });
    }
    let text = read_text(&file)?;
    MachineKind::parse(&text).map_err(|BadMachine { span, message }| {
        let (file, list) = (
            file.display().to_string(),
            vec![Diagnostic { span, message }],
        );
        Mistakes { file, text, list }.into()
    })
}
