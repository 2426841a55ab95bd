//! glslang takes string literals of up to 1,024 bytes, and a root signature may be longer.

const LONGEST_PIECE: usize = 1000;

/// Cuts each long root signature into adjacent literals, after commas. No token changes its line.
pub(super) fn split(text: String) -> String {
    let is_long = |part: &str| part.len() > LONGEST_PIECE && is_root_signature(part);
    if !text.split('"').any(is_long) {
        return text;
    }
    let parts = text.split('"').map(|part| {
        let (mut cut, mut length, is_long) = (String::new(), 0, is_long(part));
        for piece in part.split_inclusive(',') {
            if length + piece.len() > LONGEST_PIECE && is_long {
                (cut, length) = (cut + "\"\"", 0);
            }
            (cut, length) = (cut + piece, length + piece.len());
        }
        cut
    });
    parts.collect::<Vec<_>>().join("\"")
}

/// Whether text between two quotes is one, and not code: no line ends in it, and it has no statement.
fn is_root_signature(part: &str) -> bool {
    let lower = part.to_ascii_lowercase();
    !part.contains([';', '{', '#'])
        && part.match_indices('\n').all(|(at, _)| part[..at].ends_with('\\'))
        && ["cbv", "srv", "uav", "sampler"].iter().any(|word| lower.contains(word))
}
