//! A model as bytes: a line of JSON, the deflated contents, and a checksum of both.

use ggzbot_formats::text::Escaped;
use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_to_vec_with_limit;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::Model;

const VERSION: u32 = 1;
const OPENING: &[u8] = br#"{"model":"#;
const LONGEST_HEADER: usize = 16 << 10;
pub(crate) const CHECKSUM_BYTES: usize = 32;
/// The limit of a file, and of its contents once inflated.
pub(crate) const MOST_BYTES: usize = 32 << 20;

/// Why bytes are not the model that was asked for.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FormatError {
    /// It is some other kind of file.
    #[error("it is not a ggzbot model; `ggzbot train` makes one")]
    Foreign,
    /// It has this version, which is not ours.
    #[error("it has format version {0}, and this ggzbot reads version {VERSION}")]
    Version(u32),
    /// It is a model for something else.
    #[error("it is a model of the kind `{}`, where `{wanted}` is needed", Escaped(.found))]
    Kind {
        /// The kind that it is.
        found: String,
        /// The kind that was asked for.
        wanted: &'static str,
    },
    /// The checksum does not match.
    #[error("it is damaged or cut short: the checksum does not match")]
    Checksum,
    /// It is damaged in this way.
    #[error("it is damaged: {0}")]
    Damaged(&'static str),
    /// It is past the limit of size.
    #[error("it is larger than a model may be ({} MiB)", MOST_BYTES >> 20)]
    TooLarge,
}

#[derive(Serialize, Deserialize)]
struct Header {
    #[serde(rename = "model")]
    version: u32,
    #[serde(default)]
    kind: String,
    #[serde(default)]
    command: String,
}

/// `command` is the one that made the model.
pub fn pack<M: Model>(model: &M, command: &str) -> Vec<u8> {
    let header = Header { version: VERSION, kind: M::KIND.into(), command: command.into() };
    let mut bytes = serde_json::to_vec(&header).unwrap_or_default();
    bytes.push(b'\n');
    bytes.extend(compress_to_vec(&postcard::to_stdvec(model).unwrap_or_default(), 6));
    let checksum = Sha256::digest(&bytes);
    bytes.extend(checksum);
    bytes
}

/// Whether the bytes begin like a model of this kind.
pub fn is_of_kind(bytes: &[u8], kind: &str) -> bool {
    header(bytes).is_ok_and(|(header, _)| header.kind == kind)
}

/// The header, and the place at which its line ends.
fn header(bytes: &[u8]) -> Result<(Header, usize), FormatError> {
    if !bytes.starts_with(OPENING) {
        return Err(FormatError::Foreign);
    }
    let unreadable = FormatError::Damaged("its first line cannot be read");
    let line_end = bytes.iter().take(LONGEST_HEADER).position(|&byte| byte == b'\n');
    let line_end = line_end.ok_or(unreadable.clone())?;
    let header: Header = serde_json::from_slice(&bytes[..line_end]).map_err(|_| unreadable)?;
    if header.version != VERSION {
        return Err(FormatError::Version(header.version));
    }
    Ok((header, line_end))
}

/// The model, and the command that made it.
pub fn unpack<M: Model>(bytes: &[u8]) -> Result<(M, String), FormatError> {
    let (header, line_end) = header(bytes)?;
    let body = (bytes.split_last_chunk::<CHECKSUM_BYTES>())
        .filter(|(summed, checksum)| Sha256::digest(summed)[..] == checksum[..])
        .and_then(|(summed, _)| summed.get(line_end + 1..))
        .ok_or(FormatError::Checksum)?;
    if header.kind != M::KIND {
        let found = header.kind.chars().take(40).collect();
        return Err(FormatError::Kind { found, wanted: M::KIND });
    }
    let contents = decompress_to_vec_with_limit(body, MOST_BYTES)
        .map_err(|_| FormatError::Damaged("its contents cannot be inflated"))?;
    let model = postcard::from_bytes(&contents).ok().filter(M::is_sound);
    Ok((model.ok_or(FormatError::Damaged("its contents do not fit its kind"))?, header.command))
}
