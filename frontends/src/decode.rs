//! From a text file as an editor saved it to UTF-8 with plain line ends.

use crate::{Error, Result};

/// Decodes UTF-8 or UTF-16, with or without a byte-order mark, and turns CRLF and CR into LF.
///
/// Bytes that are not UTF-8 are taken as Latin-1; a wrong guess does no harm in a comment.
pub fn decode(bytes: &[u8]) -> Result<String> {
    let text = match bytes {
        [0xEF, 0xBB, 0xBF, rest @ ..] => utf8(rest),
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes)?,
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes)?,
        // Every language here starts with an ASCII character.
        [1..=0x7F, 0, ..] => utf16(bytes, u16::from_le_bytes)?,
        [0, 1..=0x7F, ..] => utf16(bytes, u16::from_be_bytes)?,
        _ => utf8(bytes),
    };
    // Some tools end a file with a C string's terminator or DOS's end-of-file mark.
    let text = text.trim_end_matches(['\0', '\x1A']);
    if text.contains('\0') {
        return Err(Error::invalid("this is not UTF-8 or UTF-16 text: it holds a NUL character"));
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

fn utf8(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text += chunk.valid();
        text.extend(chunk.invalid().iter().copied().map(char::from));
    }
    text
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String> {
    let (pairs, []) = bytes.as_chunks() else {
        return Err(Error::invalid("this UTF-16 text ends in the middle of a character"));
    };
    let characters = char::decode_utf16(pairs.iter().copied().map(unit));
    Ok(characters.map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER)).collect())
}
