//! Text for terminals: escaping of what a shader supplies, and aligned columns.

use std::fmt;

/// Whether a character is a control character, or one that reorders text.
pub fn steers_terminal(character: char) -> bool {
    let reorders = matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    reorders || character.is_control()
}

/// Spells out those characters, so that a name can only be read.
pub(crate) fn escaped(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        if steers_terminal(character) {
            safe.extend(character.escape_default());
        } else {
            safe.push(character);
        }
    }
    safe
}

/// JSON leaves some of those characters raw, so they are written as `\u` escapes as well.
pub(crate) fn json(value: &impl serde::Serialize) -> String {
    let text = serde_json::to_string_pretty(value).expect("reports have only string keys");
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_ascii() && character != '\x7f' {
            safe.push(character);
        } else {
            safe.extend(
                character.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")),
            );
        }
    }
    safe
}

/// Writes a title and rows under a heading, or nothing if there are no rows. Cells are escaped.
pub(crate) fn write_table<const N: usize>(
    out: &mut fmt::Formatter,
    title: &str,
    heading: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> fmt::Result {
    let rows = rows.into_iter().map(|row| row.map(|cell| escaped(&cell)));
    let rows: Vec<_> = [heading.map(String::from)].into_iter().chain(rows).collect();
    if rows.len() == 1 {
        return Ok(());
    }
    // One long name should not push every other row off the screen.
    let width = |column: usize| {
        rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0).min(60)
    };
    let widths: [usize; N] = std::array::from_fn(width);
    writeln!(out, "\n{title}")?;
    for row in &rows {
        let line: String =
            row.iter().zip(widths).map(|(cell, width)| format!("  {cell:width$}")).collect();
        writeln!(out, "{}", line.trim_end())?;
    }
    Ok(())
}

/// Such as `xy.w`.
pub(crate) fn columns(mask: u8) -> String {
    (0..4)
        .zip("xyzw".chars())
        .map(|(bit, letter)| if mask >> bit & 1 != 0 { letter } else { '.' })
        .collect()
}
