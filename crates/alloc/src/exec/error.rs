//! How a command can fail.

use std::path::PathBuf;

use super::message::{MOST_REPLY_MIB, VERSION};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CommandError {
    #[error(
        "`{program}` cannot be started: {cause}; check the name, and for a script name its interpreter first"
    )]
    Start { program: String, cause: String },
    #[error("its command cannot run in `{}`, which is no folder; correct `folder`", .0.display())]
    Folder(PathBuf),
    #[error("its command refused: {0}")]
    Refused(String),
    #[error(
        "its command ended ({how}) without a reply to a request of kind `{kind}`; it must answer each line until its input ends, and `scores` says which kind it gets"
    )]
    Ended { how: String, kind: &'static str },
    #[error(
        "its command gave no reply within {0} s, and was stopped; end each reply with a newline and flush it, or raise `timeout`"
    )]
    TimedOut(u32),
    #[error(
        "its command's reply is longer than {MOST_REPLY_MIB} MiB; end each reply with a newline"
    )]
    Endless,
    #[error(
        "its command's reply is malformed: {cause}, in `{excerpt}`; docs/protocol.md has the form, and other output belongs on stderr"
    )]
    Malformed { cause: String, excerpt: String },
    #[error("its command speaks version {0} of the protocol, and this Spillway version {VERSION}")]
    Version(u64),
    /// The work on that routine has the cause.
    #[error("its command has failed on another routine")]
    FailedElsewhere,
}

impl CommandError {
    /// Whether the command ran, and broke the protocol.
    pub fn is_fault(&self) -> bool {
        use CommandError::*;
        matches!(
            self,
            Ended { .. } | TimedOut(_) | Endless | Malformed { .. }
        )
    }
}
