//! What every request and reply has around its content.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::CommandError;

pub(super) const VERSION: u64 = 1;
pub(super) const MOST_REPLY_MIB: u64 = 256;

/// How many bytes of a malformed reply are quoted on each side of the fault.
const QUOTED: usize = 60;

#[derive(Serialize)]
struct Request<'a, T> {
    version: u64,
    id: u64,
    kind: &'a str,
    #[serde(flatten)]
    body: &'a T,
}

pub(super) fn request(id: u64, kind: &str, body: &impl Serialize) -> Vec<u8> {
    let version = VERSION;
    serde_json::to_vec(&Request {
        version,
        id,
        kind,
        body,
    })
    .expect("requests are plain data")
}

/// The reply to request `id`.
pub(super) fn read<T: DeserializeOwned>(
    line: &[u8],
    id: u64,
    check: impl Fn(&T) -> Result<(), String>,
) -> Result<T, CommandError> {
    let line = line.trim_ascii();
    let mut fields: Map<String, Value> = serde_json::from_slice(line).map_err(|error| {
        let at = error.column().saturating_sub(1).min(line.len());
        // Python writes them unless it is told not to.
        let cause = match line[at..].starts_with(b"NaN") || line[at..].starts_with(b"Infinity") {
            true => "JSON has no NaN or infinity, so a score must be finite".to_owned(),
            false => error.to_string(),
        };
        malformed_at(line, at, cause)
    })?;
    let malformed = |cause| malformed_at(line, 0, cause);
    let mut number = |name| fields.remove(name).and_then(|it| it.as_u64());
    match (number("version"), number("id")) {
        (Some(VERSION), Some(answered)) if answered == id => {}
        (Some(VERSION), _) => {
            return Err(malformed(format!(
                "its `id` must be {id}, as in the request"
            )));
        }
        (Some(other), _) => return Err(CommandError::Version(other)),
        (None, _) => return Err(malformed(format!("it needs `\"version\": {VERSION}`"))),
    }
    if let Some(Value::String(why)) = fields.get("refusal") {
        return Err(CommandError::Refused(why.clone()));
    }
    let reply = serde_json::from_value(fields.into()).map_err(|it| malformed(it.to_string()))?;
    check(&reply).map_err(malformed).map(|()| reply)
}

fn malformed_at(line: &[u8], at: usize, cause: String) -> CommandError {
    let (start, end) = (at.saturating_sub(QUOTED), line.len().min(at + QUOTED));
    let [before, after] =
        [start > 0, end < line.len()].map(|is_cut| if is_cut { "..." } else { "" });
    let excerpt = format!(
        "{before}{}{after}",
        String::from_utf8_lossy(&line[start..end])
    );
    CommandError::Malformed { cause, excerpt }
}
