//! Task shaders, and the payload that they send to mesh shaders.
//!
//! The payload is a struct around an array of words, with a word for each scalar and two for one of 64 bits.
//! That follows from the SPIR-V type alone, so stages compiled apart agree.

use crate::memory::read_only;
use crate::read::{Function, Instruction, Writes};
use crate::state::{Array, Home, Lowerer, Result, Stop, Unit};
use dxilc_llvm_glue::{self as llvm, BasicBlock, BlockExt, FunctionExt, Opcode, Type, Value};
use dxilc_shader_ir::{Effects, GROUP_SHARED, Stage};
use rspirv::spirv::StorageClass;
use rustc_hash::FxHashMap;

#[derive(Default)]
pub struct State<'c> {
    /// The group counts of each block that ends in a dispatch.
    dispatches: FxHashMap<BasicBlock<'c>, [Value<'c>; 3]>,
}

impl<'c> Lowerer<'_, 'c> {
    /// The payload variable's number, and its size in words.
    fn payload_variable(&mut self) -> Result<Option<(u32, u32)>> {
        match self.interface_variables(StorageClass::TaskPayloadWorkgroupEXT)?[..] {
            [] => Ok(None),
            [number] => {
                let ty = self.memory.variables[number as usize].ty;
                self.scalars_in(ty).map(|_| Some((number, self.types[ty].words.max(1))))
            }
            _ => Err(Stop::invalid("the entry point has more than one task payload")),
        }
    }

    fn payload_type(&self, words: u32) -> Type<'c> {
        let raw = &self.code.raw;
        raw.context.named_structure(&format!("struct.TaskPayload{words}"), &[raw.i32.array(words)])
    }

    /// An intrinsic whose overload is the payload's struct.
    fn payload_intrinsic(
        &self,
        name: &str,
        payload: Type<'c>,
        signature: Type<'c>,
        effects: Effects,
    ) -> llvm::FunctionValue<'c> {
        let (module, name) =
            (self.code.raw.module, format!("{name}.{}", payload.name().unwrap_or_default()));
        module.function(&name).unwrap_or_else(|| {
            let function = module.add_function(&name, signature);
            function.set_attributes(dxilc_shader_ir::attributes_of(effects));
            function
        })
    }

    fn house_payload(&mut self, number: u32, object: Value<'c>, words: u32) {
        let variable = &mut self.memory.variables[number as usize];
        (variable.home, variable.unit) =
            (Home::Array(Array::of_words(self.code, object, words)), Unit::Words);
    }

    pub(super) fn receive_payload(&mut self) -> Result<()> {
        let Some((number, words)) = self.payload_variable()? else { return Ok(()) };
        let usage = self.analysis.usage(self.memory.variables[number as usize].id);
        if usage.writes != Writes::None && !usage.escapes {
            return Err(read_only());
        }
        if let Some(mesh) = &mut self.io.modes.mesh {
            mesh.payload_bytes = 4 * words;
        }
        let raw = &self.code.raw;
        let signature = raw.context.pointer(0).function(&[]);
        let get = self.payload_intrinsic(
            "shader.mesh.payload",
            self.payload_type(words),
            signature,
            Effects::Once,
        );
        self.house_payload(number, raw.call(get, &[]), words);
        Ok(())
    }

    /// Lowers the terminator `OpEmitMeshTasksEXT`.
    pub(super) fn emit_mesh_tasks(&mut self, inst: Instruction<'_>) -> Result<()> {
        if self.stage() != Stage::Task {
            return Err(Stop::invalid("only a task shader starts mesh shaders"));
        }
        let count = |word| self.index(inst.word(word)?);
        let counts = [count(1)?, count(2)?, count(3)?];
        self.staged.task.dispatches.insert(self.code.raw.block(), counts);
        self.code.raw.ret(None);
        Ok(())
    }

    /// DXIL wants one dispatch that every path reaches, with a payload even if the shader has none.
    pub(super) fn task_shader(&mut self, body: &Function) -> Result<()> {
        let (code, variable) = (self.code, self.payload_variable()?);
        let (raw, ty) = (&code.raw, self.payload_type(variable.map_or(1, |it| it.1)));
        let payload = raw.module.add_global("payload", ty, GROUP_SHARED);
        if let Some((number, words)) = variable {
            self.house_payload(number, payload, words);
        }
        self.settle_globals()?;
        if self.inline(body)?.is_some() {
            raw.ret(None);
        }

        // Its mesh shader then has no reason to declare a payload.
        if self.options.neighbours.after.is_none() && !self.options.hlsl && !is_filled(payload) {
            self.warn(&format!(
                "the task shader sends nothing, and in Direct3D still has a payload of {} bytes: declare one of that size in the mesh shader, or link the stages",
                4 * variable.map_or(1, |it| it.1)
            ));
        }

        let terminators = self.current_function().blocks().filter_map(BasicBlock::terminator);
        let returns: Vec<_> =
            terminators.filter(|it| it.opcode() == Some(Opcode::Return)).collect();
        let (end, nothing, mut edges) = (code.new_block(), [code.word(0); 3], Vec::new());
        for last in returns {
            let block = last.block();
            last.erase();
            raw.position_at_end(block);
            raw.jump(end);
            edges.push((&self.staged.task.dispatches.get(&block).unwrap_or(&nothing)[..], block));
        }
        if edges.is_empty() {
            return Err(Stop::unsupported("the task shader never ends, and DXIL's must"));
        }
        code.start_block(end);
        let mut arguments = code.merge_values(end, &edges);
        arguments.push(payload);
        let signature = raw.context.void().function(&[raw.i32, raw.i32, raw.i32, payload.ty()]);
        raw.call(
            self.payload_intrinsic("shader.mesh.dispatch", ty, signature, Effects::Once),
            &arguments,
        );
        raw.ret(None);
        Ok(())
    }
}

/// Whether anything is written to a variable but what it holds already, which DXC stores before a dispatch.
fn is_filled<'c>(variable: Value<'c>) -> bool {
    let mut pointers = vec![variable];
    while let Some(pointer) = pointers.pop() {
        let is_own =
            |value: Value<'c>| value.opcode() == Some(Opcode::Load) && value.operand(0) == pointer;
        for user in pointer.users() {
            match user.opcode() {
                Some(Opcode::Load) => {}
                Some(Opcode::Store) if is_own(user.operand(0)) => {}
                Some(Opcode::GetElementPtr) => pointers.push(user),
                _ if user.is_constant() => pointers.push(user),
                _ => return true,
            }
        }
    }
    false
}
