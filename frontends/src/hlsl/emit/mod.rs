//! Writes the functions that an entry point reaches as SPIR-V.
//!
//! A value is a list of scalars, as it is in the lowering. Composites exist only where an instruction needs one.

mod builder;
mod control;
mod places;
mod precise;
mod types;
mod values;

use super::tokens::Tokens;
use super::tree::{
    Decorations, Entry, Modifiers, Packing, Program, Statement, Storage, Type, Variable,
};
use crate::Stage;
use crate::module::{Instruction, Module, string_words};
use builder::{Builder, Id};
use places::{Place, Pointer};
use spirv::{
    AddressingModel, Capability, Decoration, ExecutionMode, ExecutionModel, MemoryModel, Op,
    SourceLanguage, StorageClass,
};
use std::collections::HashMap;
use std::rc::Rc;

/// Of instructions and lanes. The lowering would refuse a module long before it has so many.
const MAX_WORK: u64 = 1 << 22;

type Lanes = Vec<Id>;

/// A function, with the class and the pointee of each pointer that it is given.
type Variant = (usize, Vec<(StorageClass, Id)>);

pub(super) struct Emitter<'p> {
    program: &'p Program,
    tokens: &'p Tokens<'p>,
    out: Builder,
    structs: HashMap<(Type, Option<Packing>), Id>,
    blocks: HashMap<(Type, Packing), Id>,
    globals: HashMap<*const Variable, Place>,
    varyings: HashMap<(StorageClass, Decorations, Id), Id>,
    /// The entry points, and their modes.
    heads: [Vec<Instruction>; 2],
    /// The global variables of the entry point at hand. Entry points share only the resources.
    interface: Vec<Id>,
    functions: HashMap<Variant, Id>,
    /// Those of them that are still to be written.
    wanted: Vec<Variant>,
    precise: Vec<Id>,
    /// Of the function at hand.
    locals: HashMap<*const Variable, Place>,
    declarations: Vec<Instruction>,
    label: Id,
    line: Option<(Id, u32)>,
    /// Local variables get their names, and functions the lines of their heads.
    is_for_debugger: bool,
    work: u64,
    is_too_large: bool,
}

/// A parameter, with the class and the type of what it points to if it is passed by reference.
type Passed<'v> = (&'v Rc<Variable>, Option<(StorageClass, Id)>);

impl<'p> Emitter<'p> {
    pub fn new(program: &'p Program, tokens: &'p Tokens<'p>, is_for_debugger: bool) -> Self {
        let mut emitter = Self {
            program,
            tokens,
            out: Builder::new(),
            structs: HashMap::new(),
            blocks: HashMap::new(),
            globals: HashMap::new(),
            varyings: HashMap::new(),
            heads: Default::default(),
            interface: vec![],
            functions: HashMap::new(),
            wanted: vec![],
            precise: vec![],
            locals: HashMap::new(),
            declarations: vec![],
            label: 0,
            line: None,
            is_for_debugger,
            work: 0,
            is_too_large: false,
        };
        program.resources.iter().for_each(|resource| _ = emitter.variable(resource));
        emitter
    }

    /// An error comes with the token that it is about.
    pub fn entry(&mut self, entry: &Entry, stage: Stage) -> Result<(), (usize, String)> {
        let (resources, start) = (self.interface.len(), self.out.module.code.len());
        entry.interface.iter().for_each(|variable| _ = self.variable(variable));
        let main = self.out.module.new_id();
        self.line = None;
        self.function(main, &Type::Void, &[], &entry.body);
        while let Some(variant) = self.wanted.pop() {
            self.called_function(&variant, entry)?;
        }
        self.declare_entry(main, entry, stage, start);
        self.interface.truncate(resources);
        self.globals.retain(|_, place| matches!(place, Place::Descriptors(_)));
        (self.varyings, self.functions) = Default::default();

        let Module { globals, code, .. } = &self.out.module;
        let is_too_long = |instruction: &Instruction| instruction.operands.len() >= u16::MAX.into();
        if self.is_spent()
            || [&self.heads[0], globals, &code[start..]].into_iter().flatten().any(is_too_long)
        {
            return Err((
                usize::MAX,
                "the shader has too much code, or a value that is too large".into(),
            ));
        }
        Ok(())
    }

    /// From then on nothing more is written, and what has been is thrown away.
    fn is_spent(&self) -> bool {
        self.is_too_large || self.work + self.out.module.code.len() as u64 > MAX_WORK
    }

    fn global(
        &mut self,
        name: &str,
        class: StorageClass,
        pointee: Id,
        initializer: Option<Id>,
    ) -> Pointer {
        let (ty, id) = (self.pointer_type(class, pointee), self.out.module.new_id());
        let operands = [&[ty, id, class as u32], initializer.as_slice()].concat();
        self.out.module.globals.push(Instruction::new(Op::Variable, operands));
        self.out.name(&[id], name);
        self.interface.push(id);
        Pointer { id, class, pointee }
    }

    fn local(&mut self, ty: &Type) -> Pointer {
        let (class, pointee) = (StorageClass::Function, self.value_type(ty));
        let (ty, id) = (self.pointer_type(class, pointee), self.out.module.new_id());
        self.declarations.push(Instruction::new(Op::Variable, [ty, id, class as u32]));
        Pointer { id, class, pointee }
    }

    /// Declares it on its first use.
    fn variable(&mut self, variable: &Rc<Variable>) -> Place {
        let (key, Variable { name, ty, storage, .. }) = (Rc::as_ptr(variable), &**variable);
        if let Some(known) = self.locals.get(&key).or(self.globals.get(&key)) {
            return known.clone();
        }
        let pointer = match storage {
            Storage::Resource(decorations) => {
                let place = Place::Descriptors(self.resource(variable, decorations));
                return self.globals.entry(key).or_insert(place).clone();
            }
            Storage::Static(first) => {
                let pointee = self.value_type(ty);
                let first = first.as_ref().map(|first| self.whole_value(first));
                let zeros = || {
                    (!ty.holds_objects())
                        .then(|| self.out.constant_of(Op::ConstantNull, pointee, &[]))
                };
                let first = first.or_else(zeros);
                self.global(name, StorageClass::Private, pointee, first)
            }
            Storage::Shared => {
                let pointee = self.value_type(ty);
                self.global(name, StorageClass::Workgroup, pointee, None)
            }
            Storage::Interface(class, decorations) => self.varying(variable, *class, decorations),
            _ => self.local(ty),
        };
        self.bind(variable, pointer)
    }

    fn bind(&mut self, variable: &Rc<Variable>, pointer: Pointer) -> Place {
        if (variable.modifiers | variable.ty.inner_modifiers()).contains(Modifiers::PRECISE) {
            self.precise.push(pointer.id);
        }
        let is_global = matches!(
            variable.storage,
            Storage::Static(_) | Storage::Shared | Storage::Interface(..)
        );
        if self.is_for_debugger && !is_global && !variable.name.is_empty() {
            self.out.name(&[pointer.id], &variable.name);
        }
        let places = if is_global { &mut self.globals } else { &mut self.locals };
        places.insert(Rc::as_ptr(variable), Place::Pointer(pointer));
        Place::Pointer(pointer)
    }

    fn varying(
        &mut self,
        variable: &Variable,
        class: StorageClass,
        decorations: &Decorations,
    ) -> Pointer {
        let pointee = self.value_type(&variable.ty);
        let key = (class, decorations.clone(), pointee);
        if let Some(&id) = self.varyings.get(&key) {
            return Pointer { id, class, pointee };
        }
        let pointer = self.global(&variable.name, class, pointee, None);
        decorations.iter().for_each(|(it, operands)| self.out.decorate(pointer.id, *it, operands));
        self.varyings.insert(key, pointer.id);
        pointer
    }

    fn in_arrays(&mut self, element: Id, like: &Type) -> Id {
        let Type::Array(inner, length) = like else { return element };
        if length.is_none() {
            self.out.require(Capability::RuntimeDescriptorArray);
        }
        let element = self.in_arrays(element, inner);
        self.out.array_type(element, *length, 0)
    }

    fn resource(&mut self, variable: &Variable, decorations: &Decorations) -> Vec<Pointer> {
        let object = variable.ty.without_arrays().object().expect("a resource is an object");
        let mut types = self.descriptor_types(object);
        // The lowering would take a counter for one of the buffers that a variable may hold.
        types.truncate(1 + usize::from(self.program.uses_counters));
        // A counter is declared before its buffer.
        let mut pointers: Vec<Pointer> = vec![];
        for (ty, suffix) in types.into_iter().zip(["", "@count"]).rev() {
            let (ty, name) = (self.in_arrays(ty, &variable.ty), variable.name.clone() + suffix);
            let pointer = self.global(&name, types::class_of(object), ty, None);
            for (decoration, operands) in decorations {
                if suffix.is_empty() || *decoration != Decoration::UserTypeGOOGLE {
                    self.out.decorate(pointer.id, *decoration, operands);
                }
            }
            pointers.insert(0, pointer);
        }
        if let [buffer, counter] = pointers[..] {
            self.out.decorate(buffer.id, Decoration::CounterBuffer, &[counter.id]);
        }
        if variable.modifiers.contains(Modifiers::COHERENT) {
            self.out.decorate(pointers[0].id, Decoration::Coherent, &[]);
        }
        pointers
    }

    fn function_id(&mut self, function: usize, pointers: Vec<(StorageClass, Id)>) -> Id {
        *self.functions.entry((function, pointers)).or_insert_with_key(|variant| {
            self.wanted.push(variant.clone());
            self.out.module.new_id()
        })
    }

    fn called_function(&mut self, variant: &Variant, entry: &Entry) -> Result<(), (usize, String)> {
        let function = &self.program.functions[variant.0];
        let (result, id) = (&function.signature.result, self.functions[variant]);
        let of_stream = self
            .program
            .stream_functions
            .iter()
            .zip(&entry.stream_bodies)
            .find(|it| *it.0 == variant.0);
        let body = function.body.as_ref().or(of_stream.map(|it| it.1)).ok_or_else(|| {
            (result.at, format!("`{}` is called, and never defined", result.name))
        })?;
        let parameters = function.signature.parameters.iter().map(|parameter| &parameter.variable);
        let mut pointers = variant.1.iter().copied();
        let parameters: Vec<_> = (function.signature.this.iter().chain(parameters))
            .map(|it| {
                (it, if matches!(it.storage, Storage::Local) { None } else { pointers.next() })
            })
            .collect();
        self.out.name(&[id], &result.name);
        self.precise.extend(result.has(Modifiers::PRECISE).then_some(id));
        self.line = self.is_for_debugger.then(|| self.line_of(result.at)).flatten();
        self.function(id, &result.ty, &parameters, body);
        Ok(())
    }

    fn function(&mut self, id: Id, result: &Type, parameters: &[Passed<'_>], body: &[Statement]) {
        let mut types = vec![self.value_type(result)];
        for (variable, pointer) in parameters {
            types.push(match *pointer {
                Some((class, pointee)) => self.pointer_type(class, pointee),
                None => self.value_type(&variable.ty),
            });
        }
        let ty = self.out.ty(Op::TypeFunction, &types);
        self.out.push(Op::Function, &[types[0], id, 0, ty]);
        let given: Vec<Id> =
            types[1..].iter().map(|&ty| self.out.emit(Op::FunctionParameter, ty, &[])).collect();
        self.locals = HashMap::new();
        let label = self.out.module.new_id();
        self.start_block(label);
        let start = self.out.module.code.len();
        for (&(variable, pointer), id) in parameters.iter().zip(given) {
            let copy = pointer.is_none().then(|| self.local(&variable.ty));
            copy.iter().for_each(|copy| self.out.push(Op::Store, &[copy.id, id]));
            let given = pointer.map(|(class, pointee)| Pointer { id, class, pointee });
            copy.or(given).into_iter().for_each(|pointer| _ = self.bind(variable, pointer));
        }
        if self.statements(body, control::Exits::default()) {
            match result {
                Type::Void => self.out.push(Op::Return, &[]),
                _ => {
                    let value = self.out.emit(Op::Undef, types[0], &[]);
                    self.out.push(Op::ReturnValue, &[value]);
                }
            }
        }
        self.out.push(Op::FunctionEnd, &[]);
        self.out.module.code.splice(start..start, self.declarations.drain(..));
    }

    /// As in DXC, a group of one row has its quads in a row too.
    fn derivative_mode(&mut self, entry: &Entry, start: usize) -> Option<ExecutionMode> {
        let size = &entry.modes.iter().find(|mode| mode.0 == ExecutionMode::LocalSize)?.1;
        let sampling = [
            Op::ImageSampleImplicitLod,
            Op::ImageSampleDrefImplicitLod,
            Op::ImageSparseSampleImplicitLod,
            Op::ImageSparseSampleDrefImplicitLod,
            Op::ImageQueryLod,
        ];
        let mut ops = self.out.module.code[start..].iter().map(Instruction::op);
        ops.find(|op| (Op::DPdx..=Op::FwidthCoarse).contains(op) || sampling.contains(op))?;
        let (capability, mode) = match size[1..] {
            [1, 1] => (
                Capability::ComputeDerivativeGroupLinearKHR,
                ExecutionMode::DerivativeGroupLinearKHR,
            ),
            _ => {
                (Capability::ComputeDerivativeGroupQuadsKHR, ExecutionMode::DerivativeGroupQuadsKHR)
            }
        };
        self.out.require(capability);
        Some(mode)
    }

    /// `start` is where its code begins.
    fn declare_entry(&mut self, main: Id, entry: &Entry, stage: Stage, start: usize) {
        let (model, capability) = match stage {
            Stage::Vertex => (ExecutionModel::Vertex, Capability::Shader),
            Stage::Hull => (ExecutionModel::TessellationControl, Capability::Tessellation),
            Stage::Domain => (ExecutionModel::TessellationEvaluation, Capability::Tessellation),
            Stage::Geometry => (ExecutionModel::Geometry, Capability::Geometry),
            Stage::Pixel => (ExecutionModel::Fragment, Capability::Shader),
            _ => (ExecutionModel::GLCompute, Capability::Shader),
        };
        self.out.require(capability);
        self.out.name(&[main], &entry.name);
        let head =
            [&[model as u32, main], &string_words(&entry.name)[..], &self.interface].concat();
        self.heads[0].push(Instruction::new(Op::EntryPoint, head));
        let derivatives = self.derivative_mode(entry, start).map(|mode| (mode, vec![]));
        for (mode, operands) in entry.modes.iter().chain(&derivatives) {
            self.heads[1].push(Instruction::new(
                Op::ExecutionMode,
                [&[main, *mode as u32], &operands[..]].concat(),
            ));
        }
    }

    pub fn finish(self) -> Module {
        let Builder { mut module, debug: [strings, names], .. } = self.out;
        let memory = [AddressingModel::Logical as u32, MemoryModel::GLSL450 as u32];
        let source = vec![Instruction::new(Op::Source, [SourceLanguage::HLSL as u32, 500])];
        module.preamble.push(Instruction::new(Op::MemoryModel, memory));
        module.preamble.extend(self.heads.into_iter().chain([strings, source, names]).flatten());
        precise::propagate(&mut module, self.precise);
        module
    }
}
