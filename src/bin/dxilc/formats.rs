//! The text files that build systems take: a C header with the container, and a dependency file.

use std::fmt::Write as _;
use std::path::Path;

use crate::failure::{Failure, Result};

/// As DXC's `-Fh` writes it.
pub fn c_header(variable: &str, container: &[u8]) -> String {
    let mut text = format!("const unsigned char {variable}[] = {{");
    for (index, byte) in container.iter().enumerate() {
        let _ = write!(text, "{}0x{byte:02x},", if index % 12 == 0 { "\n  " } else { " " });
    }
    text + "\n};\n"
}

/// `g_` and the entry point's name, with `_` for each character that C does not allow in a name.
pub fn variable_for(entry_point: &str) -> String {
    format!("g_{}", entry_point.replace(|letter: char| !letter.is_ascii_alphanumeric(), "_"))
}

pub fn parse_identifier(text: &str) -> Result<String, &'static str> {
    let is_identifier = text.starts_with(|letter: char| !letter.is_ascii_digit())
        && text.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
    is_identifier.then(|| text.to_owned()).ok_or("expected a C identifier")
}

/// One rule in the syntax that Make and Ninja share.
pub fn depfile<'a>(target: &Path, sources: impl IntoIterator<Item = &'a Path>) -> Result<Vec<u8>> {
    let mut rule = Vec::new();
    push_path(&mut rule, target)?;
    rule.push(b':');
    for source in sources {
        rule.extend(b" \\\n  ");
        push_path(&mut rule, source)?;
    }
    rule.push(b'\n');
    Ok(rule)
}

fn push_path(rule: &mut Vec<u8>, path: &Path) -> Result<()> {
    for &byte in path.as_os_str().as_encoded_bytes() {
        match byte {
            // These have no escape that both tools read, and Make would run what follows a `;`.
            0..0x20 | b';' | b'|' => {
                let message = "a dependency file cannot hold this name";
                return Err(Failure::refused(message).in_file(path));
            }
            b'\\' if cfg!(windows) => rule.push(b'/'),
            b':' if cfg!(windows) => rule.push(byte),
            b' ' | b'#' | b':' => rule.extend([b'\\', byte]),
            b'$' => rule.extend(b"$$"),
            _ => rule.push(byte),
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_stay_names() {
        assert_eq!(variable_for("a[]={};//é"), "g_a_________");
        let rule = depfile(Path::new("a b"), [Path::new("$(c)#")]).unwrap();
        assert_eq!(rule, b"a\\ b: \\\n  $$(c)\\#\n");
        assert!(depfile(Path::new("a"), [Path::new("b; c")]).is_err());
    }
}
