//! Finds what dxilc cannot take in a module that LLVM's own verifier accepts, and says why.
//!
//! [`verify`] judges a module as a front end wrote it: its types, instructions, globals and calls.
//! [`verify_scalar_form`] judges what is left once helpers are inlined and variables are in registers.

mod calls;
mod interface;
mod operands;
mod types;
mod varyings;

pub use operands::verify_operands;

use crate::natural::is_bound_pointer;
use crate::{Error, GROUP_SHARED, Interface, Location, Result};
use dxilc_llvm_glue::{
    BlockExt, FunctionExt, FunctionValue, Module, Opcode, TypeKind, Value, ValueKind,
};
use rustc_hash::{FxHashMap, FxHashSet};
use types::Types;

pub use interface::entry_functions;

/// How many instructions a shader may have once its helpers are inlined.
const MAX_INSTRUCTIONS: u64 = 1 << 21;
/// How deep calls, types and constant expressions may nest.
const MAX_DEPTH: u32 = 128;

#[rustfmt::skip]
const FOREIGN_OPCODES: &[Opcode] = {
    use Opcode::*;
    &[Invoke, Resume, LandingPad, CatchPad, CatchRet, CatchSwitch, CleanupPad, CleanupRet,
      CallBr, IndirectBr, VAArg, PtrToAddr]
};

/// An instruction, with its source line if the module has debug information.
pub fn place_of(instruction: Value<'_>) -> Location {
    let (file, line, column) = instruction.source_location().unwrap_or_default();
    let text = format!("{instruction:?}");
    let text: String = text.split(", !").next().unwrap_or("").chars().take(200).collect();
    let function = instruction.block().function();
    Location::in_file(&file, line, column)
        .of_instruction(format!("`{text}` in @{}", function.name()))
}

/// Checks all that the entry points reach. `has_rule` tells the intrinsics of the op table by name.
pub fn verify<'c>(
    module: &Module<'c>,
    interface: &Interface,
    has_rule: &dyn Fn(&str) -> bool,
) -> Result<()> {
    if module.data_layout().split('-').any(|part| part == "E") {
        return Err(Error::unsupported("the module is big-endian, and shaders are little-endian"));
    }
    interface::check(interface)?;
    let mut verifier = Verifier::new(module, interface, Some(has_rule));
    let entries = entry_functions(module, interface)?;
    entries.into_iter().try_for_each(|function| verifier.function(function, 0).map(drop))
}

/// Checks only that the calls in a function can be inlined, and that the result is within the limit.
pub fn verify_call_graph<'c>(
    module: &Module<'c>,
    interface: &Interface,
    function: FunctionValue<'c>,
) -> Result<()> {
    Verifier::new(module, interface, None).function(function, 0).map(drop)
}

/// Checks the operands of intrinsics against the interface, and that no pointer is left in memory.
pub fn verify_scalar_form(module: &Module<'_>, interface: &Interface) -> Result<()> {
    interface::check(interface)?;
    let of_entries = interface
        .entries
        .iter()
        .flat_map(|it| it.function_names().map(move |name| (name, Some(it))));
    for (name, entry) in of_entries.chain(interface.exports().iter().map(|it| (&*it.name, None))) {
        let is_patch_function = entry.is_some_and(|entry| entry.name != name);
        let site = calls::Site { interface, entry, is_patch_function };
        for instruction in module.function(name).into_iter().flat_map(FunctionValue::instructions) {
            verify_pointers(instruction)?;
            site.check(instruction).map_err(|error| error.at(|| place_of(instruction)))?;
        }
    }
    Ok(())
}

/// Refuses an instruction that keeps a pointer in memory, or in a vector or struct.
pub fn verify_pointers(instruction: Value<'_>) -> Result<()> {
    let moved = match instruction.opcode() {
        Some(Opcode::Load | Opcode::ExtractValue) => instruction,
        Some(Opcode::Store) => instruction.operand(0),
        Some(Opcode::AtomicRMW | Opcode::AtomicCmpXchg | Opcode::InsertValue) => {
            instruction.operand(1)
        }
        _ => return Ok(()),
    };
    if types::holds_pointer(moved.ty()) {
        let message =
            "DXIL cannot keep a pointer in memory or in an aggregate: keep an index there";
        return Err(Error::unsupported(message).at(|| place_of(instruction)));
    }
    Ok(())
}

struct Verifier<'a, 'c> {
    module: &'a Module<'c>,
    interface: &'a Interface,
    /// `None` where only the calls are looked at.
    has_rule: Option<&'a dyn Fn(&str) -> bool>,
    types: Types<'c>,
    constants: FxHashSet<Value<'c>>,
    /// Each function's size with its callees inlined; `None` while it is being checked.
    sizes: FxHashMap<FunctionValue<'c>, Option<u64>>,
}

impl<'a, 'c> Verifier<'a, 'c> {
    fn new(
        module: &'a Module<'c>,
        interface: &'a Interface,
        has_rule: Option<&'a dyn Fn(&str) -> bool>,
    ) -> Self {
        let (types, constants, sizes) = Default::default();
        Self { module, interface, has_rule, types, constants, sizes }
    }

    fn function(&mut self, function: FunctionValue<'c>, depth: u32) -> Result<u64> {
        if let Some(&size) = self.sizes.get(&function) {
            return size.ok_or_else(|| {
                Error::unsupported(format!(
                    "`@{}` is recursive, and a shader has no stack",
                    function.name()
                ))
            });
        }
        if depth > MAX_DEPTH {
            return Err(Error::limit(format!("calls nest more than {MAX_DEPTH} deep")));
        }
        self.sizes.insert(function, None);
        if let Some(has_rule) = self.has_rule
            && function.is_declaration()
            && !self.interface.is_import(function.name())
        {
            calls::check_declaration(self.module, self.interface, function, has_rule)?;
        }
        let mut size = 0;
        for instruction in function.instructions() {
            let checked = self.instruction(instruction, depth);
            size += 1 + checked.map_err(|error| error.at(|| place_of(instruction)))?;
            if size > MAX_INSTRUCTIONS {
                return Err(Error::limit(format!(
                    "with its calls inlined, `@{}` has over {MAX_INSTRUCTIONS} instructions",
                    function.name()
                )));
            }
        }
        self.sizes.insert(function, Some(size));
        Ok(size)
    }

    /// Returns the size of what it calls.
    fn instruction(&mut self, instruction: Value<'c>, depth: u32) -> Result<u64> {
        let refuse = |why: &str| Err(Error::unsupported(why));
        let opcode = instruction.as_instruction().get_opcode();
        if FOREIGN_OPCODES.contains(&opcode) {
            return refuse("a shader has no exceptions, computed jumps or variable arguments");
        }
        if instruction.callee().is_some_and(calls::is_dropped_hint) {
            return Ok(0);
        }
        if self.has_rule.is_none() {
            let callee =
                (opcode == Opcode::Call).then(|| calls::callee(instruction)).transpose()?;
            return callee.map_or(Ok(0), |callee| self.function(callee, depth + 1));
        }
        self.operation(instruction, opcode)?;
        let operands = instruction.operand_count() - usize::from(opcode == Opcode::Call);
        for operand in instruction.operands().take(operands).chain([instruction]) {
            self.value(operand, 0)?;
        }
        match opcode {
            Opcode::Alloca if instruction.operand(0).as_int() != Some(1) => {
                return refuse("an `alloca` takes no count: allocate an array of fixed length");
            }
            Opcode::Alloca if instruction.ty().kind() != TypeKind::Pointer(0) => {
                return refuse("an `alloca` must be in address space 0");
            }
            Opcode::Alloca => self.types.check_stored(instruction.allocated_type())?,
            Opcode::Load => self.types.check_stored(instruction.ty())?,
            Opcode::Store => self.types.check_stored(instruction.operand(0).ty())?,
            Opcode::Fence => return refuse("call `shader.barrier` in place of a `fence`"),
            Opcode::AtomicRMW if instruction.atomic_op().is_none() => {
                return refuse("DXIL has no such atomic operation: write a loop over `cmpxchg`");
            }
            Opcode::Call => return self.function(calls::callee(instruction)?, depth + 1),
            _ => {}
        }
        Ok(0)
    }

    /// What holds for instructions and constant expressions alike.
    fn operation(&mut self, value: Value<'c>, opcode: Opcode) -> Result<()> {
        match opcode {
            Opcode::GetElementPtr => self.types.check_stored(value.gep_source_type()),
            Opcode::IntToPtr => Err(Error::unsupported(
                "a shader has no addresses, so an integer cannot become a pointer: index a global",
            )),
            Opcode::AddrSpaceCast => Err(Error::unsupported(
                "a pointer cannot change its address space: give the pointer's type that space too",
            )),
            _ => Ok(()),
        }
    }

    fn value(&mut self, value: Value<'c>, depth: u32) -> Result<()> {
        let kind = value.kind();
        if kind == ValueKind::Block || value.ty().kind() == TypeKind::Void {
            return Ok(());
        }
        self.types.check_value(value.ty())?;
        if matches!(kind, ValueKind::Instruction | ValueKind::Argument)
            || !self.constants.insert(value)
        {
            return Ok(());
        }
        if depth > MAX_DEPTH {
            return Err(Error::limit(format!("a constant nests more than {MAX_DEPTH} deep")));
        }
        match kind {
            ValueKind::Global => return self.global(value, depth),
            ValueKind::Function | ValueKind::Other => {
                return Err(Error::unsupported(
                    "a shader cannot take the address of a function, a block or an alias",
                ));
            }
            ValueKind::Expression => match value.expression_opcode() {
                Some(
                    opcode @ (Opcode::GetElementPtr | Opcode::IntToPtr | Opcode::AddrSpaceCast),
                ) => self.operation(value, opcode)?,
                _ => return Err(Error::unsupported("a global has no address to compute with")),
            },
            _ => {}
        }
        value.operands().try_for_each(|operand| self.value(operand, depth + 1))
    }

    fn global(&mut self, global: Value<'c>, depth: u32) -> Result<()> {
        let refuse = |why: &str| Err(Error::unsupported(format!("`@{}` {why}", global.name())));
        let ty = global.global_type();
        self.types.check_stored(ty)?;
        if types::holds_pointer(ty) {
            return refuse(
                "holds a pointer, which DXIL cannot keep in memory: keep an index there",
            );
        }
        let is_shared = global.ty().kind() == TypeKind::Pointer(GROUP_SHARED);
        match global.initializer() {
            Some(_) if is_bound_pointer(global.ty()) => {
                refuse("is bound from outside, so it must be `external`, with no initializer")
            }
            _ if is_shared && global.as_global().is_constant() => {
                refuse("is workgroup memory, so it cannot be `constant`")
            }
            Some(value) if is_shared && !value.is_undefined() => refuse(
                "is workgroup memory, which starts undefined: declare it `external` or `undef`",
            ),
            None if global.ty().kind() == TypeKind::Pointer(0) => refuse(
                "is defined nowhere: give it an initializer, or the address space of a buffer",
            ),
            Some(value) => {
                // An initializer may be larger than any value in a register.
                value.operands().try_for_each(|member| self.value(member, depth + 1))
            }
            None => Ok(()),
        }
    }
}
