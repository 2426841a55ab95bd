//! Finds faults in a container: the rules of DXC's validator and of LLVM's verifier, and those that
//! they let through although drivers need them.

mod annotations;
mod attachments;
mod attributes;
mod call_graph;
mod calls;
mod control_flow;
mod declarations;
mod elements;
mod envelope;
mod facts;
mod handles;
mod instructions;
mod mesh;
mod metadata;
mod nodes;
mod operands;
mod pointers;
mod rays;
mod resource_ops;
mod resources;
mod root_signature;
mod rule;
mod shapes;
mod side_parts;
mod signatures;
mod stages;
mod symbols;
mod typing;

use std::collections::BTreeMap;
use std::fmt;

use dxilc_bitcode::{Body, Function, Module, TypeId, Value};
use dxilc_container::{
    Container, Declared, EntryPoint, PartName, Program, ProgramHeader, ShaderKind, StageProperties,
    read_declared,
};
use dxilc_ops::OpTable;
use facts::Facts;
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
    /// The function's name and the instruction's index in it, if the fault is at one.
    pub instruction: Option<(String, usize)>,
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
        let (module, program) = (&shader.module, &shader.declared.program);
        let facts = Facts::of(module, program);
        envelope::check_parts(&shader, ops, &mut faults);
        declarations::check(&shader, ops, &mut faults);
        metadata::check(&shader, &mut faults);
        typing::check_module(module, &mut faults);
        symbols::check(module, program, &facts, &mut faults);
        attributes::check(module, program.is_library(), &mut faults);
        resources::check(module, program, &facts, &mut faults);
        stages::check(&shader, &facts.sizes, &mut faults);
        for entry in &program.entry_points {
            signatures::check(&shader.declared, entry, &mut faults);
        }
        // Calls look attributes up, which is quick only in lists that suit their functions.
        if !faults.counts.contains_key(&Rule::Attributes) {
            check_code(&shader, ops, &facts, &mut faults);
        }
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
    let module = faults.take(Rule::Bitcode, dxilc_bitcode::read_strictly(bitcode))?;
    let declared = faults.take(Rule::Metadata, read_declared(&container, &module))?;
    root_signature::check(&container, Some(&declared), faults);
    Some(Shader { container, header, module, declared })
}

fn check_code(shader: &Shader, ops: &OpTable, facts: &Facts, faults: &mut Faults) {
    let (module, program) = (&shader.module, &shader.declared.program);
    let mut entries = BTreeMap::new();
    for entry in &program.entry_points {
        entries.insert(&*entry.function, entry);
        if let StageProperties::Hull { patch_function, .. } = &entry.stage {
            entries.entry(patch_function).or_insert(entry);
        }
    }
    let mut calls = calls::CallChecker::new(program);
    let mut needs = vec![Default::default(); module.functions.len()];
    for (function, needs) in module.functions.iter().zip(&mut needs) {
        let Some(body) = &function.body else { continue };
        let entry = entries.get(&*function.name).copied();
        let stage = entry.map_or(program.kind, |entry| entry.stage.kind());
        let code = Code { module, program, ops, facts, function, body, entry, stage };
        typing::check(code, faults);
        instructions::check(code, faults);
        attachments::check(code, faults);
        let group = pointers::check(code, faults);
        if let Some(graph) = control_flow::check(code, faults) {
            mesh::check(code, &graph, faults);
        }
        let of_memory = call_graph::Needs { group, ..Default::default() };
        *needs = (calls.check(code, faults) | of_memory, entry);
    }
    call_graph::check(module, program, &needs, faults);
}

/// One function with a body, and what surrounds it.
#[derive(Clone, Copy)]
struct Code<'a> {
    module: &'a Module,
    program: &'a Program,
    ops: &'a OpTable,
    facts: &'a Facts,
    function: &'a Function,
    body: &'a Body,
    /// The entry point whose signatures the function may use.
    entry: Option<&'a EntryPoint>,
    /// `Library` for a function that any stage might call.
    stage: ShaderKind,
}

impl Code<'_> {
    fn type_of(self, value: Value) -> TypeId {
        self.module.value_type(self.function, value)
    }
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
            self.found.push(Fault {
                rule,
                message: escaped(&message.to_string()),
                instruction: None,
            });
        }
    }

    /// Adds a fault at an instruction, counted from 0 within its function.
    fn add_at(&mut self, rule: Rule, code: Code, instruction: usize, message: impl fmt::Display) {
        let (function, count) = (&code.function.name, self.found.len());
        self.add(rule, format_args!("{message} (instruction {instruction} of {function})"));
        if let Some(added) = self.found.get_mut(count) {
            added.instruction = Some((function.clone(), instruction));
        }
    }

    fn take<T>(&mut self, rule: Rule, result: Result<T, impl fmt::Display>) -> Option<T> {
        result.map_err(|error| self.add(rule, error)).ok()
    }
}
