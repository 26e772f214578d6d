//! A request's body: bytes in memory, with files between them that are read only as it is sent.

use std::fmt;
use std::path::PathBuf;

use bytes::Bytes;

use crate::codec::blob::{Blob, Storage};

pub(super) const OCTETS: &str = "application/octet-stream";

#[derive(Clone, PartialEq, Default)]
pub(crate) struct BodyContent {
    pub inline: Bytes,
    /// In order of offset.
    pub files: Vec<FilePart>,
}

/// A file whose bytes go in at `offset` of the inline ones.
#[derive(Clone, PartialEq)]
pub(crate) struct FilePart {
    pub offset: usize,
    pub path: PathBuf,
    pub base64: bool,
}

impl BodyContent {
    pub fn of(blob: &Blob) -> Self {
        match &blob.data {
            Storage::Memory(bytes) => Self { inline: bytes.clone(), files: Vec::new() },
            Storage::File(path) => {
                Self { inline: Bytes::new(), files: vec![FilePart { offset: 0, path: path.clone(), base64: false }] }
            }
        }
    }
}

impl From<Vec<u8>> for BodyContent {
    fn from(inline: Vec<u8>) -> Self {
        Self { inline: inline.into(), files: Vec::new() }
    }
}

/// As a dry run shows it: binary data by its size, and a file by its path.
impl fmt::Display for BodyContent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let show = |bytes: &[u8], f: &mut fmt::Formatter<'_>| match str::from_utf8(bytes) {
            Ok(text) if !text.contains('\0') => f.write_str(text),
            _ => write!(f, "[{} bytes that are not text]", bytes.len()),
        };
        let mut shown = 0;
        for FilePart { offset, path, base64 } in &self.files {
            show(self.inline.get(shown..*offset).unwrap_or_default(), f)?;
            write!(f, "[the file {}{}]", path.display(), if *base64 { ", in base64" } else { "" })?;
            shown = *offset;
        }
        show(self.inline.get(shown..).unwrap_or_default(), f)
    }
}
