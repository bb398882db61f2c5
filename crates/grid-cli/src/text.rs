//! Decoding of input text, and escaping of text for a terminal.

use encoding_rs_io::DecodeReaderBytesBuilder;
use std::io::Read;

/// Strips the byte-order mark from `source`, and transcodes to UTF-8 if the mark indicates UTF-16.
///
/// Any other bytes pass unchanged, so that the reader can report invalid UTF-8.
pub fn decode_text(source: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source)
}

/// Escapes the control characters of `text`, so that a terminal does not interpret them.
pub fn escape_control_characters(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        match character {
            '\\' | '\'' | '"' => escaped.push(character),
            // Combining diacritics: macOS stores file names in decomposed form.
            '\u{300}'..='\u{36F}' => escaped.push(character),
            _ if character.is_alphanumeric() => escaped.push(character),
            _ => escaped.extend(character.escape_debug()),
        }
    }
    escaped
}
