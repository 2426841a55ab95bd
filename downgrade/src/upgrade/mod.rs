//! The other way: an LLVM 3.7 module of DXIL becomes an LLVM 22 module that still calls `dx.op` functions.
//!
//! What Direct3D defines, or tolerates, must not become LLVM's undefined behaviour. So on the way:
//!
//! - Divisions and conversions to integers become shader IR's intrinsics.
//! - `nsw`, `nuw`, `exact` and `inbounds` go. `fast`, and a call without `dx.precise`, become `contract`.
//! - `undef` becomes zero except as an argument, and storing it does nothing.
//! - Pointers lose their types, but for the `byref` of parameters.
//! - Debug information, lifetime markers and unreachable blocks go.

mod body;
mod constants;
mod types;

use crate::attachments::{KEPT_METADATA, MOST_KEPT_DEPTH};
use crate::functions::{CONSTRUCTORS, STRING_ATTRIBUTES};
use dxilc_bitcode::{self as old, Attribute, AttributeGroup, ConstantKind, Metadata};
use dxilc_container::debug::Trace;
use dxilc_llvm_glue::inkwell::values::BasicMetadataValueEnum;
use dxilc_llvm_glue::{self as llvm, FunctionExt, Linkage};
use dxilc_shader_ir::{self as ir, Emitter, Error, Result};
use rustc_hash::FxHashMap;

/// Builds the LLVM 22 form of `source`, which must have passed `dxilc check`: LLVM's builder checks no types.
///
/// # Errors
/// For the first construct that has no such form.
pub fn upgrade<'c>(context: &'c llvm::Context, source: &old::Module) -> Result<llvm::Module<'c>> {
    upgrade_traced(context, source, &[])
}

/// As [`upgrade`], with the places and assignments of `traces`: one for each function with a body.
///
/// # Errors
/// As that.
pub fn upgrade_traced<'c>(
    context: &'c llvm::Context,
    source: &old::Module,
    traces: &[Trace],
) -> Result<llvm::Module<'c>> {
    let (module, mut traces) = (llvm::Module::new(context), traces.iter());
    ir::set_target(&module, ir::PACKED_DATA_LAYOUT);
    let mut upgrade = Upgrade {
        source,
        emitter: Emitter::new(&module),
        types: types::translate(context, source),
        constants: vec![None; source.constants().len()],
        globals: vec![None; source.globals.len()],
        functions: Vec::new(),
        nodes: FxHashMap::default(),
    };
    for function in &source.functions {
        let declared = upgrade.declare(function)?;
        upgrade.functions.push(declared);
    }
    for (function, made) in source.functions.iter().zip(upgrade.functions.clone()) {
        if let (Some((body, trace)), Some(made)) =
            (function.body.as_ref().map(|body| (body, traces.next())), made)
        {
            body::translate(&mut upgrade, function, body, trace, made)?;
        }
    }
    upgrade.mark_constructors()?;
    for (name, kept_as) in KEPT_METADATA {
        if let Some(&[node]) = source.named(name) {
            let items = upgrade.items(node, MOST_KEPT_DEPTH)?;
            module.set_named_metadata(kept_as, &items);
        }
    }
    drop(upgrade);
    module.verify().map_err(|problem| {
        Error::invalid(format_args!("the bitcode is malformed: {}", problem.trim_end()))
    })?;
    Ok(module)
}

/// The source, and what each thing of it has become.
struct Upgrade<'a, 'c> {
    source: &'a old::Module,
    emitter: Emitter<'a, 'c>,
    types: Vec<Option<llvm::Type<'c>>>,
    constants: Vec<Option<llvm::Value<'c>>>,
    globals: Vec<Option<llvm::Value<'c>>>,
    /// `None` for the hints whose calls are dropped.
    functions: Vec<Option<llvm::FunctionValue<'c>>>,
    nodes: FxHashMap<old::MetadataId, BasicMetadataValueEnum<'c>>,
}

impl<'c> Upgrade<'_, 'c> {
    fn ty(&self, id: old::TypeId) -> Result<llvm::Type<'c>> {
        self.types[id.index()].ok_or_else(|| {
            Error::unsupported(format_args!("dxilc cannot take the type {:?}", self.source[id]))
        })
    }

    fn declare(&mut self, function: &old::Function) -> Result<Option<llvm::FunctionValue<'c>>> {
        let (source, name) = (self.source, &function.name);
        if name.starts_with("llvm.lifetime.") || name.starts_with("llvm.dbg.") {
            return Ok(None);
        }
        let made = self.emitter.module.add_function(checked_name(name)?, self.ty(function.ty)?);
        if made.name() != name {
            return Err(Error::invalid(format_args!("two functions are named {name:?}")));
        }
        let parameters = source.signature(function.ty).map_or(&[][..], |it| it.1);
        for (index, &parameter) in parameters.iter().enumerate() {
            if let Some((pointee, _)) = source.pointee(parameter) {
                made.set_pointee_of_parameter(index, self.ty(pointee)?);
            }
        }
        if function.body.is_some() && is_internal(function.linkage) {
            made.set_linkage(Linkage::Internal);
        }
        for attribute in source.slot_attributes(function.attributes, AttributeGroup::FUNCTION) {
            if let Attribute::String(key, value) = attribute
                && STRING_ATTRIBUTES.contains(&&**key)
            {
                made.add_string_attribute(key, value);
            }
        }
        Ok(Some(made))
    }

    fn mark_constructors(&self) -> Result<()> {
        let source = self.source;
        let list = source.globals.iter().find(|global| global.name == CONSTRUCTORS);
        for &record in
            list.and_then(|it| it.initializer).map_or(&[][..], |it| source[it].kind.operands())
        {
            let named = source[record].kind.operands().get(1).map(|&it| &source[it].kind);
            match named {
                Some(&ConstantKind::Function(id))
                    if let Some(made) = self.functions[id.index()] =>
                {
                    made.add_string_attribute(ir::CONSTRUCTOR_ATTRIBUTE, "");
                }
                _ => return Err(Error::invalid(format_args!("`{CONSTRUCTORS}` is malformed"))),
            }
        }
        Ok(())
    }

    /// The operands of a tuple of strings, constants and further such tuples.
    fn items(
        &mut self,
        tuple: old::MetadataId,
        depth: u32,
    ) -> Result<Vec<BasicMetadataValueEnum<'c>>> {
        let (source, context) = (self.source, self.emitter.context);
        let malformed = || Error::invalid("a hint or an annotation is malformed");
        let operands = source.as_tuple(tuple).filter(|_| depth > 0).ok_or_else(malformed)?;
        let item = |&id: &old::MetadataId| {
            if let Some(&known) = self.nodes.get(&id) {
                return Ok(known);
            }
            let made = match source[id] {
                Metadata::Constant(constant) if source.pointee(source[constant].ty).is_none() => {
                    self.constant(constant)?.into()
                }
                Metadata::String(_) => {
                    context.metadata_string(source.as_str(id).ok_or_else(malformed)?).into()
                }
                _ => context.metadata_node(&self.items(id, depth - 1)?).into(),
            };
            self.nodes.insert(id, made);
            Ok(made)
        };
        operands.iter().flatten().filter(|&&id| id != tuple).map(item).collect()
    }

    /// The hints of a branch or a loop: a tuple that starts with itself, which its latches share.
    fn hints(&mut self, tuple: old::MetadataId) -> Result<llvm::MetadataValue<'c>> {
        if let Some(&BasicMetadataValueEnum::MetadataValue(known)) = self.nodes.get(&tuple)
            && known.is_node()
        {
            return Ok(known);
        }
        let mut items = self.items(tuple, 2)?;
        // LLVM takes a tuple of one constant for the constant itself.
        if items.first().is_none_or(|first| !first.is_metadata_value()) {
            items.insert(0, self.emitter.context.metadata_string("").into());
        }
        let made = self.emitter.context.metadata_self_tuple(&items);
        self.nodes.insert(tuple, made.into());
        Ok(made)
    }
}

fn is_internal(linkage: old::Linkage) -> bool {
    matches!(linkage, old::Linkage::Internal | old::Linkage::Private)
}

/// LLVM and dxilc give a meaning to some names, which a shader's own must not have.
fn checked_name(name: &str) -> Result<&str> {
    let is_reserved = ["llvm.", "shader.", "dxil.", "dxilc."].iter().any(|it| name.starts_with(it));
    if is_reserved || name.contains('\0') {
        return Err(Error::unsupported(format_args!("dxilc cannot take {name:?} in DXIL")));
    }
    Ok(name)
}
