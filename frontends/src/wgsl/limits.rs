//! Refuses WGSL that naga would take, and then crash on.

use super::located;
use crate::{Error, Result, nesting};
use naga::valid::ModuleInfo;
use naga::{Expression, ImageClass, MathFunction, Module, TypeInner};

/// Each `else if` nests in the one before it.
const MAX_ELSES: usize = 10_000;

/// To find the type of an expression, naga 31 steps over all those before it in its function.
const MAX_SIGNS: usize = 1 << 18;

/// naga recurses over chains of operators and of `else`.
pub(super) fn check_nesting(text: &str) -> Result<()> {
    let code = without_comments(text);
    nesting::check(&code)?;
    check_lengths(&code)?;
    // For each open brace, the `else`s since the last statement that was no `if`.
    let (mut chains, mut depth) = (vec![0], 0);
    for piece in code.split_inclusive(['{', '}', ';']) {
        let is_else =
            piece.split(|c: char| !c.is_alphanumeric() && c != '_').any(|it| it == "else");
        if let Some(chain) = chains.last_mut() {
            let longer = if is_else { *chain + 1 } else { 0 };
            depth = depth - *chain + longer;
            *chain = longer;
        }
        if depth > MAX_ELSES {
            return Err(Error::invalid(format!("an `if` has more than {MAX_ELSES} of `else`")));
        }
        match piece.as_bytes().last() {
            Some(b'{') => chains.push(0),
            Some(b'}') => depth -= chains.pop().unwrap_or(0),
            _ => {}
        }
    }
    Ok(())
}

fn check_lengths(code: &str) -> Result<()> {
    let (mut depth, mut signs) = (0usize, 0);
    for sign in code.bytes().filter(|&byte| byte.is_ascii_punctuation() && byte != b'_') {
        depth = (depth + usize::from(sign == b'{')).saturating_sub((sign == b'}').into());
        signs = if depth == 0 { 0 } else { signs + 1 };
        if signs > MAX_SIGNS {
            return Err(Error::invalid(format!(
                "a function has more than {MAX_SIGNS} operators and other punctuation marks: split it"
            )));
        }
    }
    Ok(())
}

/// WGSL's block comments nest.
fn without_comments(mut text: &str) -> String {
    let (mut code, mut open) = (String::new(), 0usize);
    while let Some(first) = text.chars().next() {
        let mut length = 2;
        match text.get(..2) {
            Some("/*") => open += 1,
            Some("*/") if open > 0 => {
                open -= 1;
                code.push(' ');
            }
            Some("//") if open == 0 => {
                let ends_line = |c| matches!(c, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}');
                length = text.find(ends_line).unwrap_or(text.len());
            }
            _ => {
                code.extend((open == 0).then_some(first));
                length = first.len_utf8();
            }
        }
        text = &text[length..];
    }
    code
}

/// What naga's writer of SPIR-V lacks.
pub(super) fn check_writable(module: &Module, info: &ModuleInfo, text: &str) -> Result<()> {
    let functions = module.functions.iter().map(|(handle, it)| (it, &info[handle]));
    let entries = module.entry_points.iter().enumerate();
    let entries = entries.map(|(index, it)| (&it.function, info.get_entry_point(index)));
    for (function, info) in functions.chain(entries) {
        for (handle, expression) in function.expressions.iter() {
            use MathFunction::{CountLeadingZeros, FirstLeadingBit};
            let problem = match (expression, info[handle].ty.inner_with(&module.types)) {
                (_, TypeInner::Image { class: ImageClass::External, .. }) => {
                    "`texture_external` is not supported: bind its planes as `texture_2d`"
                }
                (Expression::Math { fun: CountLeadingZeros | FirstLeadingBit, .. }, ty)
                    if ty.scalar_width() != Some(4) =>
                {
                    "`countLeadingZeros` and `firstLeadingBit` take only integers of 32 bits"
                }
                _ => continue,
            };
            return Err(located(problem, Some(function.expressions.get_span(handle)), text).into());
        }
    }
    Ok(())
}
