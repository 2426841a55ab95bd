//! From a text file as an editor saved it to UTF-8 with plain line ends.

use crate::{Error, Result};

/// Decodes UTF-8, or UTF-16 with a byte-order mark, and turns CRLF and CR into LF.
///
/// Other bytes become U+FFFD, which does no harm in a comment.
pub fn decode(bytes: &[u8]) -> Result<String> {
    let (text, _, _) = encoding_rs::UTF_8.decode(bytes);
    // Some tools end a file with a C string's terminator or DOS's end-of-file mark.
    let text = text.trim_end_matches(['\0', '\x1A']);
    if text.contains('\0') {
        return Err(Error::invalid(
            "this holds NUL characters, so it is binary, UTF-32, or UTF-16 without a byte-order \
             mark: text must be saved as UTF-8, or as UTF-16 with the mark",
        ));
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}
