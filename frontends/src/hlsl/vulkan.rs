//! The parts of HLSL that only Vulkan has.

use super::tokens::Tokens;

/// Whether preprocessed text has what only DXC's SPIR-V back end knows. Most `vk::` attributes are ignored.
pub(crate) fn needs_spirv(text: &str) -> bool {
    let tokens = Tokens::new(text, false);
    let mut in_attribute = false;
    (0..tokens.all.len()).any(|at| {
        let (word, next) = (tokens.text(at), |steps| tokens.text(at + steps));
        if let ("[", "[") | ("]", "]") = (word, next(1)) {
            in_attribute = word == "[";
        }
        match (word, next(1)) {
            ("printf", "(") => true,
            ("vk", "::") => {
                !in_attribute || next(2).starts_with("ext_") || next(2) == "input_attachment_index"
            }
            _ => false,
        }
    })
}
