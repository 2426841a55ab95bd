//! Refuses preprocessed GLSL on which glslang would spend minutes, only for the result to be refused.

use crate::{Error, Result};
use std::collections::HashMap;

/// glslang visits every member of every member for each use of a struct.
const MAX_MEMBERS: usize = 1 << 18;

/// Its check for recursion takes the square of a chain of calls. Overloads count as one function
/// here, so this lies far above the depth that the lowering takes.
const MAX_CALL_DEPTH: usize = 1024;

#[derive(Clone, Copy)]
enum Definition<'a> {
    Struct(&'a str),
    Function(&'a str),
}

pub(super) fn check(text: &str) -> Result<()> {
    let (mut members, mut call_depths) = (HashMap::new(), HashMap::new());
    // The members of the struct, or the deepest call of the function, so far.
    let (mut open, mut size) = (None, 0);
    let (mut braces, mut parentheses) = (0usize, 0usize);
    let (mut last_word, mut member_size) = ("", 1);
    let is_sign = |it: char| !it.is_ascii_alphanumeric() && it != '_';
    let code = text.lines().filter(|line| !line.trim_start().starts_with('#'));
    for piece in code.flat_map(|line| line.split_inclusive(is_sign)) {
        let word = piece.trim_end_matches(is_sign);
        if !word.is_empty() {
            match open {
                _ if braces == 0 && last_word == "struct" => open = Some(Definition::Struct(word)),
                Some(Definition::Struct(_)) if matches!(last_word, "{" | ";") => {
                    member_size = members.get(word).copied().unwrap_or(1);
                }
                _ => {}
            }
            last_word = word;
        }
        let sign = &piece[word.len()..];
        match (sign, open) {
            ("(", None) if braces == 0 => open = Some(Definition::Function(last_word)),
            ("(", Some(Definition::Function(_))) => {
                size = size.max(call_depths.get(last_word).copied().unwrap_or(0));
            }
            (";" | ",", Some(Definition::Struct(_))) if parentheses == 0 => size += member_size,
            (";", _) if braces == 0 => (open, size) = (None, 0),
            ("}", Some(definition)) if braces == 1 => {
                match definition {
                    Definition::Struct(name) if size > MAX_MEMBERS => {
                        let problem = format!("`{name}` has more than {MAX_MEMBERS} scalars");
                        return Err(Error::invalid(problem));
                    }
                    Definition::Function(name) if size >= MAX_CALL_DEPTH => {
                        let problem = format!("calls nest more than 64 deep in `{name}`");
                        return Err(Error::invalid(problem));
                    }
                    Definition::Struct(name) => members.insert(name, size),
                    Definition::Function(name) => call_depths.insert(name, size + 1),
                };
                (open, size) = (None, 0);
            }
            _ => {}
        }
        braces = (braces + usize::from(sign == "{")).saturating_sub((sign == "}").into());
        parentheses = (parentheses + usize::from(sign == "(")).saturating_sub((sign == ")").into());
        if !sign.trim().is_empty() {
            last_word = sign;
        }
    }
    Ok(())
}
