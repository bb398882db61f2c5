//! Reading a user's text files, and bounded reads.

use grid_cli::text::decode_text;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// Opens a text file in UTF-8, or in UTF-16 with a byte-order mark.
pub fn open_text(path: &Path) -> io::Result<impl Read + use<>> {
    File::open(path).map(decode_text)
}

pub fn read_at_most(reader: impl Read, max_bytes: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(max_bytes).read_to_end(&mut bytes)?;
    Ok(bytes)
}
