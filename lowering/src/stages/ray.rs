//! The shaders of a ray-tracing pipeline: their parameters, their exits, and their calls to each other.

use super::payload::{CALL, Layout, TRACE};
use crate::instructions::is_hit_object;
use crate::read::{self, Instruction, TypeId, Usage, Writes};
use crate::state::{Lanes, Lowerer, Result, Stop, Val, Variable, wrong_types};
use dxilc_llvm_glue::{Attributes, FunctionExt, FunctionValue, Type, Value};
use dxilc_shader_ir::{Effects, Intrinsic, Stage};
use rspirv::spirv::{Op, StorageClass};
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
pub fn parameters(stage: Stage) -> &'static [StorageClass] {
    use StorageClass::*;
    match stage {
        Stage::AnyHit | Stage::ClosestHit => &[IncomingRayPayloadKHR, HitAttributeKHR],
        Stage::Miss => &[IncomingRayPayloadKHR],
        Stage::Callable => &[IncomingCallableDataKHR],
        _ => &[],
    }
}

impl<'c> Lowerer<'_, 'c> {
    /// Returns the name that the shader got.
    pub(super) fn ray_shader(&mut self, body: &read::Function) -> Result<String> {
        use StorageClass::*;
        let function = self.current_function();
        self.find_writable_bindings();
        self.settle_globals()?;
        for number in 0..self.memory.variable_count() {
            let Variable { id, class, .. } = self.memory.variables[number as usize];
            let usage = self.analysis.usage(id);
            if usage.reached
                && matches!(
                    class,
                    RayPayloadKHR | CallableDataKHR | HitObjectAttributeNV | HitObjectAttributeEXT
                )
            {
                self.give_private_home(number, usage)?;
            }
        }
        if self.stage() == Stage::Intersection {
            self.staged.ray.attributes = self.shared_variable(HitAttributeKHR)?;
        }
        for (index, &class) in parameters(self.stage()).iter().enumerate() {
            self.receive(function, index, class)?;
        }
        if self.inline(body)?.is_some() {
            self.return_payload()?;
            self.code.raw.ret(None);
        }
        if !self.io.varyings.is_empty() {
            return Err(Stop::invalid("a ray-tracing shader has no varyings"));
        }
        Ok(function.name().to_owned())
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
            return Err(Stop::invalid(format!(
                "the entry point uses more than one variable of the class {class:?}"
            )));
        }
        let Some(number) = number else { return Ok(None) };
        let usage = self.analysis.usage(variables[number as usize].id);
        self.give_private_home(number, Usage { writes: Writes::Any, ..usage })?;
        Ok(Some(number))
    }

    /// Copies what a parameter points to into its variable.
    fn receive(
        &mut self,
        function: FunctionValue<'c>,
        index: usize,
        class: StorageClass,
    ) -> Result<()> {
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
            self.staged.ray.incoming = Some(Incoming { variable, layout, parameter, words });
        }
        Ok(())
    }

    /// Comes before every exit, also those that ignore a hit or end the search.
    fn return_payload(&mut self) -> Result<()> {
        let Some(variable) = self.staged.ray.incoming.as_ref().map(|it| it.variable) else {
            return Ok(());
        };
        let lanes = self.variable_pointer(variable).and_then(|pointer| self.load(&pointer))?;
        if let Some(Incoming { layout, parameter, words, .. }) = &self.staged.ray.incoming {
            layout.write(self.code, *parameter, &lanes, words);
        }
        Ok(())
    }

    pub(super) fn pipeline_instruction(&mut self, inst: Instruction<'_>) -> Result<()> {
        use {Op::*, Stage::*};
        match (inst.op, self.stage()) {
            (TraceRayKHR | TraceNV, RayGeneration | ClosestHit | Miss) => {
                let arguments = self.trace_operands(inst, 1)?;
                self.call_shader(TRACE, inst, arguments)
            }
            (
                ExecuteCallableKHR | ExecuteCallableNV,
                RayGeneration | ClosestHit | Miss | Callable,
            ) => {
                let record = self.index(inst.word(1)?)?;
                self.call_shader(CALL, inst, smallvec::smallvec![record])
            }
            (op, RayGeneration | ClosestHit | Miss) if is_hit_object(op) => {
                self.change_hit_object(inst)
            }
            (ReportIntersectionKHR, Intersection) => self.report_hit(inst),
            (IgnoreIntersectionKHR | IgnoreIntersectionNV, AnyHit) => {
                self.end_shader(Intrinsic::IgnoreHit)
            }
            (TerminateRayKHR | TerminateRayNV, AnyHit) => self.end_shader(Intrinsic::EndSearch),
            (op, stage) => Err(Stop::invalid(format!("{} cannot use Op{op:?}", stage.a_shader()))),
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
        self.exchange(name, self.code.raw.context.void(), before, payload).map(drop)
    }

    /// The scene, the five numbers and the ray of a trace, from word `first` on.
    pub(super) fn trace_operands(
        &mut self,
        inst: Instruction<'_>,
        first: usize,
    ) -> Result<Lanes<'c>> {
        let mut arguments = Lanes::from_slice(&self.scene(inst.word(first)?)?);
        for word in first + 1..first + 6 {
            arguments.push(self.index(inst.word(word)?)?);
        }
        let ray = self.ray(inst, first + 6)?;
        self.code.require(ray.iter().all(|it| it.ty() == self.code.raw.f32));
        arguments.extend(ray);
        Ok(arguments)
    }

    /// Calls an intrinsic that reads and may change what the pointer `id` leads to. Gives the call.
    pub(super) fn exchange(
        &mut self,
        name: &str,
        result: Type<'c>,
        before: Lanes<'c>,
        id: u32,
    ) -> Result<Value<'c>> {
        let (code, pointer) = (self.code, self.pointer(id)?);
        let (layout, lanes) = (self.payload_layout(pointer.ty)?, self.load(&pointer)?);
        let (object, call) = self.send(name, result, before, &layout, &lanes)?;
        self.store(&pointer, &layout.decode(code, &layout.read_words(code, object)))?;
        Ok(call)
    }

    fn report_hit(&mut self, inst: Instruction<'_>) -> Result<()> {
        let (code, distance, kind) = (self.code, self.scalar(inst, 3)?, self.index(inst.word(4)?)?);
        code.require(distance.ty() == code.raw.f32);
        let (ty, lanes) = match self.staged.ray.attributes {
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
            return Err(Stop::limit(format!(
                "the shader has {bytes} bytes of hit attributes, and Direct3D allows 32"
            )));
        }
        let before = smallvec::smallvec![distance, kind];
        let (_, accepted) = self.send("shader.ray.report", code.raw.i1, before, &layout, &lanes)?;
        self.define(inst, &[accepted])
    }

    /// Calls an intrinsic whose last operand is a struct with `lanes`. Returns the struct, and the call.
    pub(super) fn send(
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
        let known = self.staged.ray.structs.get(&structure).copied();
        let object = known.unwrap_or_else(|| self.alloca(structure));
        self.staged.ray.structs.insert(structure, object);
        layout.write(code, object, lanes, &[]);
        arguments.push(object);

        let (module, name) =
            (code.raw.module, [name, ".", &structure.name().unwrap_or_default()].concat());
        let function = module.function(&name).unwrap_or_else(|| {
            let parameters: Vec<_> = arguments.iter().map(|it| it.ty()).collect();
            let function = module.add_function(&name, result.function(&parameters));
            function.set_attributes(
                dxilc_shader_ir::attributes_of(Effects::Barrier) - Attributes::WILL_RETURN,
            );
            function
        });
        Ok((object, code.count(code.raw.call(function, &arguments))))
    }
}
