//! Spells text in ASCII for DXC's library, and back.
//!
//! Outside Windows, DXC converts names with the `en_US.UTF-8` locale. Where that is not installed,
//! any other character in a path makes it fail without a message.

const MARK: &str = "_dxilc";

/// `é` becomes `_dxilcE9_`, which is harmless in a comment, a string, a path and a name.
pub(super) fn escape(text: &str) -> String {
    let mut ascii = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_ascii() {
            ascii.push(c);
        } else {
            ascii += &format!("{MARK}{:X}_", u32::from(c));
        }
    }
    ascii
}

pub(super) fn unescape(ascii: &str) -> String {
    let mut pieces = ascii.split(MARK);
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let decoded = piece.split_once('_').and_then(|(number, rest)| {
            Some((
                char::from_u32(u32::from_str_radix(number, 16).ok()?).filter(|c| !c.is_ascii())?,
                rest,
            ))
        });
        text += &decoded.map_or_else(|| format!("{MARK}{piece}"), |(c, rest)| format!("{c}{rest}"));
    }
    text
}
