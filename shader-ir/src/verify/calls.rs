//! Calls: what may be called, and with which operands.

use super::{operands, varyings};
use crate::natural::is_bound_pointer;
use crate::*;
use dxilc_llvm_glue::{
    FunctionExt, FunctionValue, Module, Opcode, Type, TypeKind, Value, ValueKind,
};

/// Whether `Module::drop_host_details` removes the calls of this function.
pub(super) fn is_dropped_hint(function: FunctionValue<'_>) -> bool {
    let hints = ["llvm.lifetime.", "llvm.assume", "llvm.experimental.noalias.scope.decl"];
    hints.iter().any(|hint| function.name().starts_with(hint))
}

pub(super) fn callee(call: Value<'_>) -> Result<FunctionValue<'_>> {
    let function = call.callee().ok_or_else(|| {
        Error::unsupported(
            "a shader calls functions by name: it has no pointers to them, and no assembly",
        )
    })?;
    if function.signature().is_variadic() {
        return Err(Error::unsupported(format!("`@{}` takes variable arguments", function.name())));
    } else if function.signature() != call.called_signature() {
        let ty = function.signature();
        return Err(Error::invalid(format!(
            "`@{}` is a `{ty:?}`, and not called as one",
            function.name()
        )));
    } else if function.name().starts_with("llvm.memmove.")
        && call.operand(0).ty() != call.operand(1).ty()
    {
        return Err(Error::unsupported("address spaces never overlap: call `llvm.memcpy`"));
    }
    Ok(function)
}

pub(super) fn check_declaration<'c>(
    module: &Module<'c>,
    interface: &Interface,
    function: FunctionValue<'c>,
    has_rule: &dyn Fn(&str) -> bool,
) -> Result<()> {
    let (name, signature) = (function.name(), function.signature());
    let types = || signature.parameters().iter().copied().chain([signature.result()]);
    if types().any(is_bound_pointer) && !name.starts_with("llvm.mem") {
        return Err(Error::unsupported(format!(
            "`@{}` has no body, so it cannot take or give a pointer to a buffer, input or output",
            function.name()
        )));
    } else if name.starts_with("llvm.") {
        return Ok(());
    } else if !name.starts_with("shader.")
        && !name.contains(".struct.")
        && has_rule(added_stem(name))
    {
        // Its rule judges its types.
        return Ok(());
    } else if types().any(|ty| matches!(ty.kind(), TypeKind::Vector(_) | TypeKind::Array(_))) {
        return Err(Error::unsupported(format!(
            "`@{}` has no body, so it must be an intrinsic, and those take scalars",
            function.name()
        )));
    }
    if let Some(at) = name.find(".struct.").filter(|_| interface.original.is_none()) {
        super::types::check_payload(module.context().named_structure(&name[at + 1..], &[]))?;
    }
    let stem = Intrinsic::strip_overload(name);
    let Some(intrinsic) = Intrinsic::named(stem) else {
        // Passes take some `shader.*` calls out before the op table is asked.
        if name.starts_with("shader.")
            || has_rule(name.split(".struct.").next().unwrap_or(stem))
            || has_rule(stem)
        {
            return Ok(());
        }
        return Err(Error::unsupported(format!(
            "`@{}` has no body and is no intrinsic: a shader links with no library",
            function.name()
        )));
    };
    let overload = match (intrinsic.is_overloaded(), &name[stem.len()..]) {
        (false, "") => module.context().int(32),
        (true, suffix) if let Some(ty) = overload_named(module, suffix) => ty,
        (false, _) => {
            return Err(Error::invalid(format!("`{stem}` takes no overload in its name")));
        }
        (true, _) => {
            return Err(Error::invalid(format!("`{name}` needs one overload, as in `{stem}.f32`")));
        }
    };
    let wanted = Emitter::new(module).signature(intrinsic, overload);
    if wanted != signature {
        return Err(Error::invalid(format!(
            "`@{}` is declared as `{signature:?}`, and must be `{wanted:?}`",
            function.name()
        )));
    }
    Ok(())
}

fn overload_named<'c>(module: &Module<'c>, suffix: &str) -> Option<Type<'c>> {
    match (suffix.get(..2)?, suffix[2..].parse().ok()?) {
        (".i", bits @ (1 | 8 | 16 | 32 | 64)) => Some(module.context().int(bits)),
        (".f", bits @ (16 | 32 | 64)) => Some(module.context().float(bits)),
        _ => None,
    }
}

/// The function in which an instruction stands.
#[derive(Clone, Copy)]
pub(super) struct Site<'a> {
    pub interface: &'a Interface,
    /// `None` in a library's function, which any stage may call.
    pub entry: Option<&'a Entry>,
    pub is_patch_function: bool,
}

impl Site<'_> {
    pub fn check(self, instruction: Value<'_>) -> Result<()> {
        let stage = self.entry.map_or(Stage::Compute, |entry| entry.stage);
        let is_shared = |operand: Value<'_>| operand.ty().kind() == TypeKind::Pointer(GROUP_SHARED);
        if !stage.has_workgroups() && instruction.operands().any(is_shared) {
            return Err(Error::invalid(format!("{} has no workgroup memory", stage.a_shader())));
        }
        let callee = instruction
            .callee()
            .filter(|it| it.is_declaration() && !it.name().starts_with("llvm."));
        let Some(callee) = callee.filter(|it| !self.interface.is_import(it.name())) else {
            return Ok(());
        };
        let is_no_object = |argument: Value<'_>| {
            matches!(argument.ty().kind(), TypeKind::Pointer(_))
                && !matches!(
                    argument.kind(),
                    ValueKind::Global | ValueKind::Argument | ValueKind::Instruction
                )
        };
        if instruction.arguments().any(is_no_object) {
            return Err(Error::invalid(format!(
                "a pointer for `@{}` must be a whole variable",
                callee.name()
            )));
        }
        let Some(intrinsic) = Intrinsic::of(callee) else { return Ok(()) };
        operands::verify_operands(instruction, intrinsic.info(), self.interface, stage)?;
        let problem = match intrinsic {
            Intrinsic::IsResident if !is_status(instruction.operand(0)) => {
                Some("takes the last field of a texel")
            }
            Intrinsic::EmitVertex | Intrinsic::EndPrimitive
                if self.interface.original.is_none()
                    && !self.entry.is_some_and(|it| has_stream(it, instruction.operand(0))) =>
            {
                Some("names a stream that has no output")
            }
            Intrinsic::DomainLocation
                if instruction.operand(0).as_int() == Some(2)
                    && self
                        .entry
                        .and_then(|entry| entry.modes.tessellation.as_ref())
                        .is_some_and(|it| it.domain != Domain::Triangles) =>
            {
                Some("has a third axis only in a triangle")
            }
            Intrinsic::ControlPoint if self.is_patch_function => {
                Some("has no meaning in a patch function")
            }
            _ if intrinsic.operands().first().is_some_and(|it| it.name == "varying") => {
                varyings::problem(instruction, intrinsic, self)
            }
            _ => None,
        };
        problem.map_or(Ok(()), |problem| {
            Err(Error::invalid(format!("`{}` {problem}", intrinsic.name())))
        })
    }
}

fn is_status(value: Value<'_>) -> bool {
    value.opcode() == Some(Opcode::ExtractValue)
        && value.aggregate_indices() == [4]
        && value.operand(0).callee().is_some()
}

/// A shader with no outputs has stream 0.
fn has_stream(entry: &Entry, stream: Value<'_>) -> bool {
    let outputs = entry.varyings.iter().filter(|it| it.direction == Direction::Output);
    let streams = outputs.fold(0, |streams, it| streams | 1 << it.stream).max(1);
    stream.as_int().is_some_and(|stream| streams >> stream & 1 != 0)
}
