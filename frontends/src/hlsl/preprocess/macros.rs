//! Macros, by the rules of C.

use super::words::{MAX_WORDS, Word, spelled};
use crate::hlsl::tokens::is_name;
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

/// Of all expansions and their arguments together.
const MAX_BYTES: usize = 1 << 24;

/// Of calls in the arguments of calls.
const MAX_DEPTH: u32 = 256;

/// An error, with the word that it is about.
pub type Expanded<T> = Result<T, (Word, String)>;

struct Macro {
    /// `None` if it takes no parentheses.
    parameters: Option<Vec<Rc<str>>>,
    is_variadic: bool,
    body: Vec<Word>,
}

enum Pending {
    Word(Word),
    /// The expansion of this macro ends here.
    End(Rc<str>),
}

#[derive(Default)]
pub struct Macros {
    defined: FxHashMap<Rc<str>, Rc<Macro>>,
    /// Those that are being expanded.
    active: FxHashSet<Rc<str>>,
    /// `__FILE__`, in quotes.
    pub file: String,
    counter: u32,
    words: usize,
    bytes: usize,
    depth: u32,
}

impl Macros {
    pub fn is_defined(&self, name: &str) -> bool {
        self.defined.contains_key(name) || ["__LINE__", "__FILE__", "__COUNTER__"].contains(&name)
    }

    pub fn are_past_limit(&self) -> bool {
        self.words > MAX_WORDS || self.bytes > MAX_BYTES
    }

    /// An empty piece counts as a word, since it takes time too.
    fn count(&mut self, name: &Word, piece: &[Word]) -> Expanded<()> {
        self.words += piece.len().max(1);
        self.bytes += piece.iter().map(|word| word.text.len()).sum::<usize>();
        if self.are_past_limit() {
            let limit = format!("{MAX_WORDS} tokens or {} MiB", MAX_BYTES >> 20);
            return Err((name.clone(), format!("macros expand to more than {limit}")));
        }
        Ok(())
    }

    pub fn undefine(&mut self, name: &str) {
        self.defined.remove(name);
    }

    pub fn define(&mut self, name: &Word, mut rest: &[Word]) -> Expanded<()> {
        let (mut parameters, mut is_variadic) = (None, false);
        if rest.first().is_some_and(|open| open.is("(") && !open.is_spaced) {
            let mistake = || (name.clone(), format!("expected the parameters of `{}`", name.text));
            let close = rest.iter().position(|word| word.is(")")).ok_or_else(mistake)?;
            let mut names = vec![];
            for parameter in rest[1..close].split(|word| word.is(",")).filter(|_| close > 1) {
                let text: String = parameter.iter().map(|word| &*word.text).collect();
                let plain =
                    if text == "..." { "__VA_ARGS__" } else { text.trim_end_matches("...") };
                if !is_name(plain) || is_variadic || parameter.len() > 1 && plain == text {
                    return Err(mistake());
                }
                is_variadic = plain != text;
                names.push(plain.into());
            }
            (parameters, rest) = (Some(names), &rest[close + 1..]);
        }
        self.defined.insert(
            name.text.clone(),
            Rc::new(Macro { parameters, is_variadic, body: rest.to_vec() }),
        );
        Ok(())
    }

    fn next(&mut self, pending: &mut Vec<Pending>) -> Option<Word> {
        let mut follows_expansion = false;
        loop {
            match pending.pop()? {
                Pending::End(name) => follows_expansion |= self.active.remove(&name),
                Pending::Word(mut word) => {
                    word.is_apart |= follows_expansion;
                    word.is_spent |= self.active.contains(&word.text);
                    return Some(word);
                }
            }
        }
    }

    /// In a condition, `defined` is an operator.
    pub fn expand(&mut self, words: Vec<Word>, is_condition: bool) -> Expanded<Vec<Word>> {
        let mut pending: Vec<Pending> = words.into_iter().rev().map(Pending::Word).collect();
        let mut done = vec![];
        while let Some(word) = self.next(&mut pending) {
            let opens = |pending: &[Pending]| {
                let next = pending.iter().rfind(|it| matches!(it, Pending::Word(_)));
                matches!(next, Some(Pending::Word(word)) if word.is("("))
            };
            let known = self.defined.get(&word.text).filter(|_| !word.is_spent).cloned();
            let Some(known) = known.filter(|it| it.parameters.is_none() || opens(&pending)) else {
                done.push(match &*word.text {
                    "defined" if is_condition => {
                        let count = if opens(&pending) { 3 } else { 1 };
                        let operand: Vec<Word> =
                            (0..count).map_while(|_| self.next(&mut pending)).collect();
                        let name = operand
                            .get(count / 2)
                            .filter(|it| is_name(&it.text) && operand.len() == count);
                        let name = name.ok_or((word.clone(), "`defined` takes a name".into()))?;
                        word.with(if self.is_defined(&name.text) { "1" } else { "0" })
                    }
                    "__LINE__" => word.with(word.line.to_string()),
                    "__FILE__" => word.with(&*self.file),
                    "__COUNTER__" => {
                        self.counter += 1;
                        word.with((self.counter - 1).to_string())
                    }
                    _ => word,
                });
                continue;
            };
            let arguments = self.arguments(&word, &known, &mut pending)?;
            let mut expansion = self.substitute(&word, &known, &arguments, is_condition)?;
            if let Some(first) = expansion.first_mut() {
                (first.is_spaced, first.is_apart) = (word.is_spaced, true);
            }
            self.active.insert(word.text.clone());
            pending.push(Pending::End(word.text));
            let placed =
                |it: Word| Pending::Word(Word { line: word.line, column: word.column, ..it });
            pending.extend(expansion.into_iter().rev().map(placed));
        }
        Ok(done)
    }

    fn arguments(
        &mut self,
        name: &Word,
        known: &Macro,
        pending: &mut Vec<Pending>,
    ) -> Expanded<Vec<Vec<Word>>> {
        let Some(count) = known.parameters.as_ref().map(Vec::len) else { return Ok(vec![]) };
        let (mut all, mut last, mut depth) = (vec![], vec![], 0);
        self.next(pending);
        loop {
            let word = self.next(pending);
            let word = word.ok_or_else(|| {
                (name.clone(), format!("the call of `{}` does not end", name.text))
            })?;
            match &*word.text {
                ")" if depth == 0 => break,
                "," if depth == 0 && !(known.is_variadic && all.len() + 1 == count) => {
                    all.push(std::mem::take(&mut last));
                }
                text => {
                    depth += i32::from(text == "(") - i32::from(text == ")");
                    last.push(word);
                }
            }
        }
        all.extend((count > 0 || !last.is_empty()).then_some(last));
        all.extend((known.is_variadic && all.len() + 1 == count).then(Vec::new));
        if all.len() != count {
            return Err((name.clone(), format!("`{}` takes {count} arguments", name.text)));
        }
        Ok(all)
    }

    fn substitute(
        &mut self,
        name: &Word,
        known: &Macro,
        arguments: &[Vec<Word>],
        is_condition: bool,
    ) -> Expanded<Vec<Word>> {
        let index_of = |word: Option<&Word>| {
            known.parameters.as_ref()?.iter().position(|it| word.is_some_and(|word| word.is(it)))
        };
        let mut expanded: Vec<Option<Vec<Word>>> = vec![None; arguments.len()];
        let (mut result, mut body) = (Vec::<Word>::new(), known.body.iter().peekable());
        // Whether the last piece came from an argument, and whether it has a word to paste to.
        let (mut pastes, mut follows_argument, mut has_left) = (false, false, false);
        while let Some(word) = body.next() {
            if word.is("##") {
                pastes = true;
                continue;
            }
            let argument = index_of(Some(word));
            let mut piece = match (argument, index_of(body.peek().copied())) {
                (_, Some(index)) if word.is("#") => {
                    body.next();
                    vec![word.with(quoted(&spelled(&arguments[index])))]
                }
                (Some(index), _) if pastes || body.peek().is_some_and(|next| next.is("##")) => {
                    arguments[index].clone()
                }
                (Some(index), _) => match &mut expanded[index] {
                    Some(words) => words.clone(),
                    unknown => unknown
                        .insert(self.expand_argument(name, &arguments[index], is_condition)?)
                        .clone(),
                },
                _ => vec![word.clone()],
            };
            self.count(name, &piece)?;
            if let Some(first) = piece.first_mut() {
                first.is_spaced = word.is_spaced;
                first.is_apart |= follows_argument || argument.is_some();
            }
            let is_rest = known.is_variadic && argument == Some(arguments.len() - 1);
            let had_left = has_left && pastes;
            has_left = had_left || !piece.is_empty();
            match result.last_mut().filter(|_| had_left) {
                // `, ## __VA_ARGS__` loses its comma if there are none.
                Some(left) if is_rest && left.is(",") => _ = result.pop_if(|_| piece.is_empty()),
                Some(left) if !piece.is_empty() => {
                    *left = left.with([left.text.clone(), piece.remove(0).text].concat())
                }
                _ => {}
            }
            result.append(&mut piece);
            (pastes, follows_argument) = (false, argument.is_some());
        }
        Ok(result)
    }

    fn expand_argument(
        &mut self,
        name: &Word,
        words: &[Word],
        is_condition: bool,
    ) -> Expanded<Vec<Word>> {
        if self.depth == MAX_DEPTH {
            return Err((
                name.clone(),
                format!("the calls of macros nest more than {MAX_DEPTH} deep"),
            ));
        }
        self.count(name, words)?;
        self.depth += 1;
        let expanded = self.expand(words.to_vec(), is_condition);
        self.depth -= 1;
        expanded
    }
}

/// As a string literal.
pub fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\012"))
}
