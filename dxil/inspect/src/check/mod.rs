//! Finds faults in a container: the structural rules of DXC's validator, and those that it lets
//! through although drivers need them. It does not replace that validator.

mod calls;
mod control_flow;
mod declarations;
mod envelope;
mod instructions;
mod operands;
mod resources;
mod root_signature;
mod rule;
mod signatures;
mod stages;

use std::collections::BTreeMap;
use std::fmt;

use dxilc_bitcode::{Body, Function, Module};
use dxilc_container::{
    Container, Declared, EntryPoint, PartName, Program, ProgramHeader, ShaderKind, StageProperties,
    read_declared,
};
use dxilc_ops::OpTable;
pub use rule::Rule;

use crate::shader::Shader;
use crate::text::escaped;

/// One fault is often repeated throughout a shader; this many of a kind are enough to mend it.
const MOST_OF_A_KIND: usize = 10;

#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct CheckOptions {
    /// Takes the preview digest in place of the real one.
    pub accept_preview_digest: bool,
}

impl CheckOptions {
    pub fn accept_preview_digest(mut self, accept: bool) -> Self {
        self.accept_preview_digest = accept;
        self
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    pub rule: Rule,
    /// One line, without control characters.
    pub message: String,
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}: {}", self.rule.name(), self.message)
    }
}

/// Checks any bytes as a container of a shader, a library or a root signature. `ops` may be an
/// extended table. No faults means that it passed; at most ten of each kind are listed.
pub fn check(bytes: &[u8], ops: &OpTable, options: CheckOptions) -> Vec<Fault> {
    let mut faults = Faults::default();
    if let Some(shader) = open(bytes, options, &mut faults) {
        envelope::check_parts(&shader, ops, &mut faults);
        declarations::check(&shader, ops, &mut faults);
        resources::check(&shader.declared.program, &mut faults);
        stages::check(&shader, &mut faults);
        for entry in &shader.declared.program.entry_points {
            signatures::check(&shader.declared.program, entry, &mut faults);
        }
        check_code(&shader, ops, &mut faults);
    }
    faults.found
}

/// What keeps the root signature in one container from serving a shader in another.
pub(crate) fn root_signature_faults(container: &Container, shader: &Declared) -> Vec<Fault> {
    let mut faults = Faults::default();
    root_signature::check(container, Some(shader), &mut faults);
    faults.found
}

/// Opens one layer after the other, with the checks that need no more than that layer.
fn open<'a>(bytes: &'a [u8], options: CheckOptions, faults: &mut Faults) -> Option<Shader<'a>> {
    let container = faults.take(Rule::Container, Container::read(bytes))?;
    envelope::check(bytes, &container, options, faults);
    if matches!(container.parts[..], [only] if only.name == PartName::ROOT_SIGNATURE) {
        root_signature::check(&container, None, faults);
        return None;
    }
    let part = faults.take(Rule::PartMissing, container.required_part(PartName::PROGRAM))?;
    let (header, bitcode) = faults.take(Rule::ProgramHeader, ProgramHeader::read(part.data))?;
    envelope::check_hash(&container, bitcode, faults);
    let module = faults.take(Rule::Bitcode, dxilc_bitcode::read(bitcode))?;
    let declared = faults.take(Rule::Metadata, read_declared(&container, &module))?;
    root_signature::check(&container, Some(&declared), faults);
    Some(Shader { container, header, module, declared })
}

fn check_code(shader: &Shader, ops: &OpTable, faults: &mut Faults) {
    let (module, program) = (&shader.module, &shader.declared.program);
    let mut entries = BTreeMap::new();
    for entry in &program.entry_points {
        entries.insert(&*entry.function, entry);
        if let StageProperties::Hull { patch_function, .. } = &entry.stage {
            entries.insert(patch_function, entry);
        }
    }
    let mut calls = calls::CallChecker::new(program, ops);
    for function in &module.functions {
        let Some(body) = &function.body else { continue };
        let entry = entries.get(&*function.name).copied();
        let stage = entry.map_or(program.kind, |entry| entry.stage.kind());
        let code = Code { module, program, function, body, entry, stage };
        instructions::check(code, faults);
        control_flow::check(code, faults);
        calls.check(code, faults);
    }
}

/// One function with a body, and what surrounds it.
#[derive(Clone, Copy)]
struct Code<'a> {
    module: &'a Module,
    program: &'a Program,
    function: &'a Function,
    body: &'a Body,
    /// The entry point whose signatures the function may use.
    entry: Option<&'a EntryPoint>,
    /// `Library` for a function that any stage might call.
    stage: ShaderKind,
}

#[derive(Default)]
struct Faults {
    found: Vec<Fault>,
    counts: BTreeMap<Rule, usize>,
}

impl Faults {
    fn add(&mut self, rule: Rule, message: impl fmt::Display) {
        let count = self.counts.entry(rule).or_default();
        *count += 1;
        if *count <= MOST_OF_A_KIND {
            self.found.push(Fault { rule, message: escaped(&message.to_string()) });
        }
    }

    /// Adds a fault at an instruction, counted from 0 within its function.
    fn add_at(&mut self, rule: Rule, code: Code, instruction: usize, message: impl fmt::Display) {
        self.add(
            rule,
            format_args!("{message} (instruction {instruction} of {})", code.function.name),
        );
    }

    fn take<T>(&mut self, rule: Rule, result: Result<T, impl fmt::Display>) -> Option<T> {
        result.map_err(|error| self.add(rule, error)).ok()
    }
}
