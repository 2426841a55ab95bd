//! The shaders of a ray-tracing pipeline: their parameters, their exits, and their calls to each other.

use super::payload::{CALL, Layout, TRACE};
use crate::Options;
use crate::analysis::{Usage, Writes};
use crate::binary::{Binary, Instruction};
use crate::code::{Code, Lanes};
use crate::entry::EntryPoint;
use crate::lowerer::{Lowerer, Shared, Val, wrong_types};
use crate::memory::Variable;
use crate::types::TypeId;
use dxilc_llvm_glue::{Attributes, Function, Module, Type, Value};
use dxilc_shader_ir::{Effects, Entry, Error, Intrinsic, Result, Stage};
use rspirv::spirv::{Decoration, Op, StorageClass};
use rustc_hash::FxHashMap;

/// What these stages add to the state of a [`Lowerer`].
#[derive(Default)]
pub struct State<'c> {
    /// The caller's data, if the shader may change it.
    incoming: Option<Incoming<'c>>,
    /// The number of the variable that an intersection shader reports.
    attributes: Option<u32>,
    /// The structs that calls are given, by their types.
    structs: FxHashMap<Type<'c>, Value<'c>>,
}

struct Incoming<'c> {
    variable: u32,
    layout: Layout<'c>,
    parameter: Value<'c>,
    /// What the parameter held at the start, and holds until the shader ends.
    words: Lanes<'c>,
}

/// The class of the variable that each parameter of a stage stands for.
fn parameters(stage: Stage) -> &'static [StorageClass] {
    use StorageClass::*;
    match stage {
        Stage::AnyHit | Stage::ClosestHit => &[IncomingRayPayloadKHR, HitAttributeKHR],
        Stage::Miss => &[IncomingRayPayloadKHR],
        Stage::Callable => &[IncomingCallableDataKHR],
        _ => &[],
    }
}

/// Adds the entry point's function to `module`, and its description to `shared`.
pub fn lower<'c>(
    binary: &Binary<'_>,
    options: &Options<'_>,
    module: &Module<'c>,
    entry: &EntryPoint<'_>,
    name: &str,
    shared: &mut Shared,
) -> Result<()> {
    let code = Code::new(module, (binary.words.len() / 8).min(1 << 12));
    let mut lowerer = Lowerer::new(binary, options, entry, &code, shared);
    let function = lowerer.export(name)?;
    lowerer.ray_shader(function).map_err(|error| lowerer.locate(error, entry.at))?;
    let (name, modes) = (function.name().to_owned(), lowerer.io.modes);
    shared.interface.entries.push(Entry { name, stage: entry.stage, varyings: Vec::new(), modes });
    shared.origins.0.append(&mut code.first_calls.borrow_mut());
    Ok(())
}

impl<'c> Lowerer<'_, 'c> {
    /// Starts the function. Direct3D tells shaders apart by name alone, and SPIR-V by stage too.
    fn export(&mut self, wanted: &str) -> Result<Function<'c>> {
        let (raw, mut name) = (&self.code.raw, wanted.to_owned());
        let mut suffix = 1;
        while raw.module.function(&name).is_some() {
            self.spend(16)?;
            suffix += 1;
            name = format!("{wanted}_{suffix}");
        }
        if name != wanted {
            let stage = self.stage().name();
            self.warn(&format!("the name `{wanted}` is taken, so the {stage} shader is `{name}`"));
        }
        // An earlier shader's table must not make LLVM choose another name.
        if let Some(global) = raw.module.globals().find(|global| global.name() == name) {
            global.set_name(&format!("{name}.data"));
        }
        let pointers = vec![raw.context.pointer(0); parameters(self.stage()).len()];
        let function = raw.module.add_function(&name, raw.context.void().function(&pointers));
        function.set_attributes(Attributes::NO_UNWIND | Attributes::CONVERGENT);
        raw.position_at_end(function.append_block());
        Ok(function)
    }

    fn ray_shader(&mut self, function: Function<'c>) -> Result<()> {
        let body = self.begin_entry()?;
        self.settle_globals()?;
        for number in 0..self.memory.variable_count() {
            let Variable { id, class, .. } = self.memory.variables[number as usize];
            let usage = self.analysis.usage(id);
            if usage.reached
                && matches!(class, StorageClass::RayPayloadKHR | StorageClass::CallableDataKHR)
            {
                self.give_private_home(number, usage)?;
            }
        }
        if self.stage() == Stage::Intersection {
            self.ray.attributes = self.shared_variable(StorageClass::HitAttributeKHR)?;
        }
        for (index, &class) in parameters(self.stage()).iter().enumerate() {
            self.receive(function, index, class)?;
        }
        if self.inline(&body)?.is_some() {
            self.return_payload()?;
            self.code.raw.ret(None);
        }
        if !self.io.varyings.is_empty() {
            return Err(Error::invalid("a ray-tracing shader has no varyings"));
        }
        if self.code.is_ill_typed() { Err(wrong_types()) } else { Ok(()) }
    }

    /// Finds the entry point's one variable of a class, and gives it a home. One that is only declared
    /// counts too, since it tells the size.
    fn shared_variable(&mut self, class: StorageClass) -> Result<Option<u32>> {
        self.spend(self.memory.variables.len() + self.entry.interface.len())?;
        let variables = &self.memory.variables;
        let of_class = |number: &u32| variables[*number as usize].class == class;
        let declared = || (0..self.memory.variable_count()).filter(of_class);
        let mut used =
            declared().filter(|&it| self.analysis.usage(variables[it as usize].id).reached);
        let listed = self.entry.interface.iter().filter_map(|&id| match self.def(id).val {
            Val::Global(number) => Some(number).filter(of_class),
            _ => None,
        });
        // Before SPIR-V 1.4 an entry point does not list these.
        let implied = declared().filter(|_| self.binary.entry_points.len() == 1);
        let number = used.next().or_else(|| listed.chain(implied).next());
        if used.next().is_some() {
            return Err(Error::invalid(format!(
                "the entry point uses more than one variable of the class {class:?}"
            )));
        }
        let Some(number) = number else { return Ok(None) };
        let usage = self.analysis.usage(variables[number as usize].id);
        self.give_private_home(number, Usage { writes: Writes::Any, ..usage })?;
        Ok(Some(number))
    }

    /// Copies what a parameter points to into its variable.
    fn receive(&mut self, function: Function<'c>, index: usize, class: StorageClass) -> Result<()> {
        let Some(variable) = self.shared_variable(class)? else {
            let nothing = self.payload_layout(TypeId::default())?;
            function.set_pointee_of_parameter(index, nothing.structure);
            if class != StorageClass::HitAttributeKHR {
                self.shared.without_payload.push(self.shared.interface.entries.len());
            }
            return Ok(());
        };
        let pointer = self.variable_pointer(variable)?;
        let layout = self.payload_layout(pointer.ty)?;
        function.set_pointee_of_parameter(index, layout.structure);
        let parameter = function.parameters().nth(index).expect("the stage gave it this one");
        let words = layout.read_words(self.code, parameter);
        self.store(&pointer, &layout.decode(self.code, &words))?;
        let writes = self.analysis.usage(self.memory.variables[variable as usize].id).writes;
        if class != StorageClass::HitAttributeKHR && writes != Writes::None {
            self.ray.incoming = Some(Incoming { variable, layout, parameter, words });
        }
        Ok(())
    }

    /// Comes before every exit, also those that ignore a hit or end the search.
    fn return_payload(&mut self) -> Result<()> {
        let Some(variable) = self.ray.incoming.as_ref().map(|it| it.variable) else {
            return Ok(());
        };
        let lanes = self.variable_pointer(variable).and_then(|pointer| self.load(&pointer))?;
        if let Some(Incoming { layout, parameter, words, .. }) = &self.ray.incoming {
            layout.write(self.code, *parameter, &lanes, words);
        }
        Ok(())
    }

    /// The pointer that a trace or a call hands over. NVIDIA's forms name its variable by `Location`.
    pub(super) fn payload_operand(&mut self, inst: Instruction<'_>) -> Result<Option<u32>> {
        use StorageClass::*;
        let (location, classes) = match inst.op {
            Op::TraceRayKHR => return inst.word(11).map(Some),
            Op::ExecuteCallableKHR => return inst.word(2).map(Some),
            Op::TraceNV => (inst.word(11)?, [RayPayloadKHR, IncomingRayPayloadKHR]),
            Op::ExecuteCallableNV => (inst.word(2)?, [CallableDataKHR, IncomingCallableDataKHR]),
            _ => return Ok(None),
        };
        let location = self.constant_word(location)?;
        self.spend(self.memory.variables.len())?;
        let find = |class| {
            self.memory.variables.iter().find(|variable| {
                variable.class == class
                    && self.binary.decorations.value(variable.id, Decoration::Location)
                        == Some(location)
            })
        };
        match classes.into_iter().find_map(find) {
            Some(variable) => Ok(Some(variable.id)),
            None => Err(Error::invalid(format!("no payload has the location {location}"))),
        }
    }

    pub(super) fn pipeline_instruction(&mut self, inst: Instruction<'_>) -> Result<()> {
        use {Op::*, Stage::*};
        match (inst.op, self.stage()) {
            (TraceRayKHR | TraceNV, RayGeneration | ClosestHit | Miss) => {
                let mut arguments = Lanes::from_slice(&self.scene(inst.word(1)?)?);
                for word in 2..7 {
                    arguments.push(self.index(inst.word(word)?)?);
                }
                let ray = self.ray(inst, 7)?;
                self.code.require(ray.iter().all(|it| it.ty() == self.code.raw.f32));
                arguments.extend(ray);
                self.call_shader(TRACE, inst, arguments)
            }
            (
                ExecuteCallableKHR | ExecuteCallableNV,
                RayGeneration | ClosestHit | Miss | Callable,
            ) => {
                let record = self.index(inst.word(1)?)?;
                self.call_shader(CALL, inst, smallvec::smallvec![record])
            }
            (ReportIntersectionKHR, Intersection) => self.report_hit(inst),
            (IgnoreIntersectionKHR | IgnoreIntersectionNV, AnyHit) => {
                self.end_shader(Intrinsic::IgnoreHit)
            }
            (TerminateRayKHR | TerminateRayNV, AnyHit) => self.end_shader(Intrinsic::EndSearch),
            (op, stage) => Err(Error::invalid(format!("{} cannot use Op{op:?}", stage.a_shader()))),
        }
    }

    fn end_shader(&mut self, how: Intrinsic) -> Result<()> {
        self.return_payload()?;
        self.code.call(how, &[]);
        self.code.raw.unreachable();
        self.reachable = false;
        Ok(())
    }

    fn call_shader(&mut self, name: &str, inst: Instruction<'_>, before: Lanes<'c>) -> Result<()> {
        let payload = self.payload_operand(inst)?.ok_or_else(wrong_types)?;
        let (code, pointer) = (self.code, self.pointer(payload)?);
        let (layout, lanes) = (self.payload_layout(pointer.ty)?, self.load(&pointer)?);
        let (object, _) = self.send(name, code.raw.context.void(), before, &layout, &lanes)?;
        self.store(&pointer, &layout.decode(code, &layout.read_words(code, object)))
    }

    fn report_hit(&mut self, inst: Instruction<'_>) -> Result<()> {
        let (code, distance, kind) = (self.code, self.scalar(inst, 3)?, self.index(inst.word(4)?)?);
        code.require(distance.ty() == code.raw.f32);
        let (ty, lanes) = match self.ray.attributes {
            Some(variable) => {
                let pointer = self.variable_pointer(variable)?;
                (pointer.ty, self.load(&pointer)?)
            }
            None => (TypeId::default(), Lanes::new()),
        };
        let layout = self.payload_layout(ty)?;
        // The container states the size for hit shaders only, so the passes check only theirs.
        let bytes = 4 * layout.structure.fields().len();
        if bytes > 32 {
            return Err(Error::limit(format!(
                "the shader has {bytes} bytes of hit attributes, and Direct3D allows 32"
            )));
        }
        let before = smallvec::smallvec![distance, kind];
        let (_, accepted) = self.send("shader.ray.report", code.raw.i1, before, &layout, &lanes)?;
        self.define(inst, &[accepted])
    }

    /// Calls an intrinsic whose last operand is a struct with `lanes`. Returns the struct, and the call.
    fn send(
        &mut self,
        name: &str,
        result: Type<'c>,
        mut arguments: Lanes<'c>,
        layout: &Layout<'c>,
        lanes: &[Value<'c>],
    ) -> Result<(Value<'c>, Value<'c>)> {
        let (code, structure) = (self.code, layout.structure);
        if code.is_ill_typed() {
            return Err(wrong_types());
        }
        // What goes through a struct is copied out at once, so one of each type serves all calls.
        let known = self.ray.structs.get(&structure).copied();
        let object = known.unwrap_or_else(|| self.alloca(structure));
        self.ray.structs.insert(structure, object);
        layout.write(code, object, lanes, &[]);
        arguments.push(object);

        let (module, name) =
            (code.raw.module, [name, ".", structure.name().unwrap_or_default()].concat());
        let function = module.function(&name).unwrap_or_else(|| {
            let parameters: Vec<_> = arguments.iter().map(|it| it.ty()).collect();
            let function = module.add_function(&name, result.function(&parameters));
            function.set_attributes(Effects::Barrier.attributes() - Attributes::WILL_RETURN);
            function
        });
        Ok((object, code.count(code.raw.call(function, &arguments))))
    }
}
