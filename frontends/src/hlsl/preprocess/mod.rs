//! C's preprocessor, as DXC has it. Its output keeps each word's line, and names its file with `#line`.

mod macros;
mod words;

use super::parse::constant_expression;
use super::tokens::is_name;
use crate::files::without_pragma_once;
use crate::includes::{Includes, path_of};
use crate::{Error, Job, Options, Result, Severity, SourceDiagnostic, Stage, nesting};
use macros::{Expanded, Macros, quoted};
use std::path::PathBuf;
use words::{MAX_WORDS, Unreadable, Word, spelled};

/// By their numbers in `__SHADER_TARGET_STAGE`.
const STAGES: [(&str, Stage, u32); 9] = [
    ("PIXEL", Stage::Pixel, 0),
    ("VERTEX", Stage::Vertex, 1),
    ("GEOMETRY", Stage::Geometry, 2),
    ("HULL", Stage::Hull, 3),
    ("DOMAIN", Stage::Domain, 4),
    ("COMPUTE", Stage::Compute, 5),
    ("LIBRARY", Stage::Library, 6),
    ("MESH", Stage::Mesh, 13),
    ("AMPLIFICATION", Stage::Amplification, 14),
];

struct Preprocessor<'j, 'a> {
    options: &'a Options,
    includes: Includes<'j, 'a>,
    warnings: &'j mut Vec<SourceDiagnostic>,
    macros: Macros,
    output: String,
    has_long_file: bool,
    /// Only in a rehearsal for GLSL.
    built_ins: Option<BuiltIns<'j>>,
}

/// The value of a macro that another preprocessor defines by itself, if it does.
pub(crate) type BuiltIns<'a> = &'a mut dyn FnMut(&str) -> Option<String>;

/// A file that is being read.
struct Source {
    path: PathBuf,
    /// How many files lead to it.
    depth: usize,
    /// What `#line` adds to the numbers of its lines.
    shift: u32,
    conditions: Vec<Condition>,
    /// What has not been expanded yet. The arguments of a macro may go on over lines and conditions.
    words: Vec<Word>,
}

/// An `#if` that is open.
struct Condition {
    start: Word,
    holds: bool,
    /// No later branch can hold.
    is_settled: bool,
    has_else: bool,
}

/// The main file, with the probe for a root signature behind it.
pub(crate) fn preprocess(job: &mut Job<'_>, stage: Stage) -> Result<String> {
    let (options, path) = (job.options, job.files.main().path.clone());
    let text =
        without_pragma_once(&job.files.main().text).0 + &super::stated::define_probe(options);
    let mut preprocessor = Preprocessor {
        options,
        includes: Includes::new(&mut job.files),
        warnings: &mut job.warnings,
        macros: Macros::default(),
        output: String::new(),
        has_long_file: false,
        built_ins: None,
    };
    preprocessor.read("<command line>".into(), &predefined(options, stage), 0)?;
    preprocessor.read(path, &text, 0)?;
    nesting::check(&preprocessor.output)?;
    Ok(preprocessor.output)
}

/// Expands the macros of GLSL, only to refuse it if it passes a limit: glslang has none, and cannot be
/// stopped. All other mistakes are left to glslang.
#[cfg(feature = "glslang")]
pub(crate) fn rehearse(job: &Job<'_>, preamble: &str, built_ins: BuiltIns<'_>) -> Result<()> {
    let main = job.files.main();
    let mut files = crate::files::Files::new(&main.path, main.text.clone(), job.files.folders);
    let mut preprocessor = Preprocessor {
        options: job.options,
        includes: Includes::new(&mut files),
        warnings: &mut Vec::new(),
        macros: Macros::default(),
        output: String::new(),
        has_long_file: false,
        built_ins: Some(&mut |name| built_ins(name)),
    };
    let outcome = preprocessor.read("<command line>".into(), preamble, 0);
    let outcome = outcome.and_then(|()| preprocessor.read(main.path.clone(), &main.text, 0));
    let is_too_large = preprocessor.has_long_file
        || preprocessor.macros.are_past_limit()
        || files.are_past_limit();
    if is_too_large { outcome } else { Ok(()) }
}

/// What DXC predefines, apart from its own name and version, and then the user's macros.
fn predefined(options: &Options, stage: Stage) -> String {
    let (major, minor) = options.shader_model();
    let mut all = vec![
        ("__HLSL_VERSION".to_owned(), options.hlsl_year().into()),
        ("__SHADER_TARGET_MAJOR".into(), major.into()),
        ("__SHADER_TARGET_MINOR".into(), minor.into()),
    ];
    all.extend(options.enable_16bit_types.then(|| ("__HLSL_ENABLE_16_BIT".into(), 1)));
    for (name, named, number) in STAGES {
        all.push((format!("__SHADER_STAGE_{name}"), number));
        all.extend((named == stage).then(|| ("__SHADER_TARGET_STAGE".into(), number)));
    }
    let all = all.into_iter().map(|(name, number)| (name, number.to_string()));
    all.chain(options.defines.clone())
        .map(|(name, value)| format!("#define {name} {value}\n"))
        .collect()
}

impl Source {
    fn is_active(&self) -> bool {
        self.conditions.last().is_none_or(|condition| condition.holds)
    }

    fn diagnostic(&self, severity: Severity, word: &Word, message: String) -> SourceDiagnostic {
        SourceDiagnostic::new(severity, message)
            .at(&self.path, word.line, word.column)
            .on_token(&word.text)
    }

    fn error(&self, word: &Word, message: impl Into<String>) -> Error {
        self.diagnostic(Severity::Error, word, message.into()).into()
    }

    fn located<T>(&self, result: Expanded<T>) -> Result<T> {
        result.map_err(|(word, message)| self.error(&word, message))
    }
}

impl Preprocessor<'_, '_> {
    fn read(&mut self, path: PathBuf, text: &str, depth: usize) -> Result<()> {
        let lines = words::lines(text).map_err(|reason| {
            self.has_long_file = matches!(reason, Unreadable::TooLong(_));
            let (line, message) = match reason {
                Unreadable::OpenComment(line) => (line, "this comment does not end".into()),
                Unreadable::TooLong(line) => {
                    (line, format!("this file has more than {MAX_WORDS} tokens"))
                }
            };
            SourceDiagnostic::new(Severity::Error, message).at(&path, line, 0)
        })?;
        let mut source = Source { path, depth, shift: 0, conditions: vec![], words: vec![] };
        for mut line in lines {
            line.iter_mut().for_each(|word| word.line = word.line.wrapping_add(source.shift));
            match &line[..] {
                [hash, name, rest @ ..] if hash.is("#") => {
                    self.directive(&mut source, name, rest)?
                }
                [hash] if hash.is("#") => {}
                _ if source.is_active() => source.words.append(&mut line),
                _ => {}
            }
        }
        match source.conditions.last() {
            Some(open) => Err(source.error(&open.start, "this has no `#endif`")),
            None => self.flush(&mut source),
        }
    }

    fn expand(
        &mut self,
        source: &Source,
        words: Vec<Word>,
        is_condition: bool,
    ) -> Result<Vec<Word>> {
        self.macros.file = quoted(&source.path.to_string_lossy());
        source.located(self.macros.expand(words, is_condition))
    }

    fn flush(&mut self, source: &mut Source) -> Result<()> {
        let words = std::mem::take(&mut source.words);
        if self.built_ins.is_some() {
            return self.expand(source, words, false).map(drop);
        }
        let mut line = None;
        for word in self.expand(source, words, false)? {
            if word.is("#") {
                return Err(source.error(&word, "a directive must start its line"));
            }
            match line.replace(word.line).map(|line| word.line.wrapping_sub(line)) {
                Some(0) => self.output += if word.is_spaced || word.is_apart { " " } else { "" },
                distance => {
                    self.output += &match distance {
                        Some(distance @ ..16) => "\n".repeat(distance as usize),
                        _ => format!("\n#line {} {}\n", word.line, self.macros.file),
                    };
                    self.output += &" ".repeat(word.column as usize - 1);
                }
            }
            self.output += &word.text;
        }
        Ok(())
    }

    fn directive(&mut self, source: &mut Source, name: &Word, rest: &[Word]) -> Result<()> {
        if name.is("define") || name.text.contains("if") {
            self.define_built_ins(source, rest)?;
        }
        if ["if", "ifdef", "ifndef", "elif", "else", "endif"].contains(&&*name.text) {
            return self.conditional(source, name, rest);
        }
        if !source.is_active() {
            return Ok(());
        }
        self.flush(source)?;
        match (&*name.text, rest) {
            ("define", [name, rest @ ..]) if is_name(&name.text) => {
                source.located(self.macros.define(name, rest))?
            }
            ("undef", [name, ..]) => self.macros.undefine(&name.text),
            ("include", [first, ..]) => self.include(source, first, rest)?,
            _ if self.built_ins.is_some() => {}
            ("pragma", [first, ..]) if first.is("pack_matrix") => {
                self.output += &format!("\n#pragma {}\n", spelled(rest));
            }
            ("pragma", [first, ..]) if first.is("push_macro") || first.is("pop_macro") => {
                let message = format!("`{}` is ignored, as by DXC", first.text);
                self.warnings.push(source.diagnostic(Severity::Warning, first, message))
            }
            ("pragma", _) => {}
            ("error", _) => return Err(source.error(name, format!("#error {}", spelled(rest)))),
            ("warning", _) => {
                self.warnings.push(source.diagnostic(Severity::Warning, name, spelled(rest)))
            }
            ("line", _) => self.renumber(source, name, rest.to_vec())?,
            (number, _) if number.parse::<u32>().is_ok() => {
                self.renumber(source, name, [std::slice::from_ref(name), rest].concat())?;
            }
            _ => return Err(source.error(name, format!("this `#{}` is not understood", name.text))),
        }
        Ok(())
    }

    fn define_built_ins(&mut self, source: &Source, words: &[Word]) -> Result<()> {
        let Some(built_ins) = &mut self.built_ins else { return Ok(()) };
        for word in words {
            if !self.macros.is_defined(&word.text)
                && let Some(value) = built_ins(&word.text)
            {
                source.located(self.macros.define(word, &[word.with(value)]))?;
            }
        }
        Ok(())
    }

    fn renumber(&mut self, source: &mut Source, name: &Word, rest: Vec<Word>) -> Result<()> {
        let text = format!("#line {}", spelled(&self.expand(source, rest, false)?));
        let (line, file) = super::line_directive(&text)
            .ok_or_else(|| source.error(name, "`#line` takes a number"))?;
        source.shift = source.shift.wrapping_add(line).wrapping_sub(name.line).wrapping_sub(1);
        file.into_iter().for_each(|file| source.path = file.into());
        Ok(())
    }

    fn include(&mut self, source: &Source, first: &Word, rest: &[Word]) -> Result<()> {
        let words = if is_name(&first.text) {
            self.expand(source, rest.to_vec(), false)?
        } else {
            rest.to_vec()
        };
        let text = spelled(&words);
        let between = |open, close| Some(text.strip_prefix(open)?.split_once(close)?.0);
        let name = between('"', '"').or(between('<', '>'));
        let name = name.ok_or_else(|| {
            source.error(first, "expected a file's name in quotes or angle brackets")
        })?;
        let Some((label, included)) =
            self.includes.resolve(name, source.depth + 1, text.starts_with('"'))
        else {
            return Err(source.error(first, self.includes.failure.take().unwrap_or_default()));
        };
        self.read(path_of(&label, self.includes.files), &included, source.depth + 1)
    }

    fn conditional(&mut self, source: &mut Source, name: &Word, rest: &[Word]) -> Result<()> {
        if name.text.starts_with("if") {
            let is_settled = !source.is_active();
            source.conditions.push(Condition {
                start: name.clone(),
                holds: false,
                is_settled,
                has_else: false,
            });
        }
        let open = source.conditions.pop().filter(|open| !open.has_else || name.is("endif"));
        let open =
            open.ok_or_else(|| source.error(name, format!("this `#{}` has no `#if`", name.text)))?;
        let holds = match (&*name.text, rest) {
            ("endif", _) => return Ok(()),
            _ if open.is_settled => false,
            ("else", _) => true,
            ("if" | "elif", _) => self.holds(source, name, rest)?,
            (_, [asked, ..]) => self.macros.is_defined(&asked.text) == name.is("ifdef"),
            _ => return Err(source.error(name, "expected the name of a macro")),
        };
        let is_settled = open.is_settled || holds;
        source.conditions.push(Condition { holds, is_settled, has_else: name.is("else"), ..open });
        Ok(())
    }

    /// A condition is an expression of literals, in which a name is 0 and every number has 64 bits.
    fn holds(&mut self, source: &Source, name: &Word, rest: &[Word]) -> Result<bool> {
        let plain = |word: Word| {
            let text = match &*word.text {
                "true" => "1".into(),
                text if is_name(text) => "0".into(),
                text if text.starts_with(|it: char| it.is_ascii_digit()) => {
                    let suffix = if text.contains(['u', 'U']) { "ull" } else { "" };
                    text.trim_end_matches(['u', 'U', 'l', 'L']).to_owned() + suffix
                }
                text => text.to_owned(),
            };
            Word { is_spaced: word.is_spaced || word.is_apart, ..word.with(text) }
        };
        let words: Vec<Word> =
            self.expand(source, rest.to_vec(), true)?.into_iter().map(plain).collect();
        let text = spelled(&words);
        let value = nesting::check(&text).and_then(|()| constant_expression(&text, self.options));
        value
            .map(|number| number.is_true())
            .map_err(|mut error| source.error(name, error.diagnostics.remove(0).message))
    }
}
