//! Calls: what may be called, and with which operands.

use crate::natural::is_bound_pointer;
use crate::*;
use dxilc_llvm_glue::{Function, Module, Type, TypeKind, Value};

/// Whether `Module::drop_host_details` removes the calls of this function.
pub(super) fn is_dropped_hint(function: Function<'_>) -> bool {
    let hints = ["llvm.lifetime.", "llvm.assume", "llvm.experimental.noalias.scope.decl"];
    hints.iter().any(|hint| function.name().starts_with(hint))
}

pub(super) fn callee(call: Value<'_>) -> Result<Function<'_>> {
    let function = call.callee().ok_or_else(|| {
        Error::unsupported(
            "a shader calls functions by name: it has no pointers to them, and no assembly",
        )
    })?;
    if function.signature().is_variadic() {
        return Err(Error::unsupported(format!("`{function:?}` takes variable arguments")));
    } else if function.signature() != call.called_signature() {
        let ty = function.signature();
        return Err(Error::invalid(format!("`{function:?}` is a `{ty:?}`, and not called as one")));
    } else if function.name().starts_with("llvm.memmove.")
        && call.operand(0).ty() != call.operand(1).ty()
    {
        return Err(Error::unsupported("address spaces never overlap: call `llvm.memcpy`"));
    }
    Ok(function)
}

pub(super) fn check_declaration<'c>(
    module: &Module<'c>,
    function: Function<'c>,
    has_rule: &dyn Fn(&str) -> bool,
) -> Result<()> {
    let (name, signature) = (function.name(), function.signature());
    let types = || signature.parameters().into_iter().chain([signature.result()]);
    if types().any(is_bound_pointer) && !name.starts_with("llvm.mem") {
        return Err(Error::unsupported(format!(
            "`{function:?}` has no body, so it cannot take or give a pointer to a buffer, input or output"
        )));
    } else if name.starts_with("llvm.") {
        return Ok(());
    } else if types().any(|ty| matches!(ty.kind(), TypeKind::Vector(_) | TypeKind::Array(_))) {
        return Err(Error::unsupported(format!(
            "`{function:?}` has no body, so it must be an intrinsic, and those take scalars"
        )));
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
            "`{function:?}` has no body and is no intrinsic: a shader links with no library"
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
            "`{function:?}` is declared as `{signature:?}`, and must be `{wanted:?}`"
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

/// Does nothing for an instruction that calls no intrinsic.
pub(super) fn check_operands(call: Value<'_>, interface: &Interface) -> Result<()> {
    let intrinsic = call.callee().filter(|it| it.is_declaration()).and_then(Intrinsic::of);
    let Some(intrinsic) = intrinsic.filter(|it| it.effects() != Effects::Llvm) else {
        return Ok(());
    };
    let mut position = 0;
    for &(name, operand) in intrinsic.operands() {
        let wrong = |problem: &str| {
            Error::invalid(format!("the operand `{name}` of `{}` {problem}", intrinsic.name()))
        };
        let constant = |at| call.operand(at).as_int().ok_or_else(|| wrong("must be a constant"));
        match operand {
            Operand::Resource => {
                constant(position + 2)?;
                let resource = interface.resources.get(constant(position)? as usize);
                let resource =
                    resource.ok_or_else(|| wrong("names no resource of the interface"))?;
                if !suits(intrinsic, name, resource.kind) {
                    return Err(wrong(&format!(
                        "cannot be a resource of the kind {:?}",
                        resource.kind
                    )));
                }
                position += 2;
            }
            Operand::Imm1 | Operand::Imm8 | Operand::Imm32 => {
                let range = match name {
                    "axis" => 0..=2,
                    "count" => 1..=4,
                    "channel" | "stream" | "lane" => 0..=3,
                    "mode" => 2..=15,
                    _ => 0..=u64::MAX,
                };
                if !range.contains(&constant(position)?) {
                    return Err(wrong(&format!(
                        "must be from {} to {}",
                        range.start(),
                        range.end()
                    )));
                }
            }
            _ => {}
        }
        position += 1;
    }
    Ok(())
}

fn suits(intrinsic: Intrinsic, operand: &str, kind: ResourceKind) -> bool {
    match (operand, kind) {
        ("image", ResourceKind::Image { shape, .. }) => {
            (shape == ImageShape::Buffer) == intrinsic.name().starts_with("shader.texel.")
        }
        ("uniforms", ResourceKind::Uniforms { .. })
        | ("sampler", ResourceKind::Sampler { .. })
        | ("buffer" | "resource", ResourceKind::Buffer | ResourceKind::StructuredBuffer { .. })
        | ("resource", ResourceKind::Image { .. }) => true,
        ("uniforms" | "sampler" | "buffer" | "resource" | "image", _) => false,
        _ => true,
    }
}
