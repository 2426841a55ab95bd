//! Turns an LLVM 22 module that is legal DXIL into the LLVM 3.7 module that can be written, and
//! with [`upgrade`] goes the other way.
//!
//! What changes on the way:
//!
//! - Pointers get their types back (see `pointers.rs`).
//! - Attributes, flags and attachments pass through allow-lists; `contract` becomes `fast`.
//! - Atomics become `seq_cst`, the only order that DXC writes.
//! - `call i32 @dxilc.patchable(i32 id, i32 default)` becomes a patchable constant with that id.
//! - Unused declarations, unused internal or groupshared globals and unreachable blocks go, as do
//!   most named metadata and the names of local values.
//!
//! Anything else that LLVM 3.7 cannot say is an [`Error`].

mod address_map;
mod attachments;
mod body;
mod constants;
mod functions;
mod opcodes;
mod pointers;
mod types;
mod upgrade;

use dxilc_bitcode as old;
pub use dxilc_bitcode::DataLayout;
use dxilc_container::debug::Trace;
use dxilc_llvm_glue as llvm;
use rustc_hash::{FxBuildHasher, FxHashMap};
pub use upgrade::{upgrade, upgrade_traced};

/// The function whose calls stand for constants that can be overwritten in the bitcode.
pub const PATCHABLE: &str = "dxilc.patchable";

const GROUPSHARED: u32 = 3;

/// Something in the module has no form in DXIL.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("DXIL cannot express {what}, in `{place}`")]
pub struct Error {
    /// The construct.
    pub what: String,
    /// The instruction, function or global that has it, as LLVM prints it.
    pub place: String,
}

impl Error {
    /// Whether the place is the call of an op that is overloaded on a struct.
    pub fn is_about_payload(&self) -> bool {
        self.place.split_once("@dx.op.").is_some_and(|(_, call)| call.contains(".struct."))
    }
}

/// An [`Error`] that does not know its place yet.
struct Refusal(String);

impl Refusal {
    fn at(self, place: impl std::fmt::Debug) -> Error {
        Error { what: self.0, place: format!("{place:?}") }
    }
}

fn refuse<T>(what: impl Into<String>) -> Result<T, Refusal> {
    Err(Refusal(what.into()))
}

/// Builds the 3.7 form of `module`, which must pass LLVM's verifier.
///
/// # Errors
/// For the first construct that has no such form.
pub fn downgrade(module: &llvm::Module<'_>, layout: DataLayout) -> Result<old::Module, Error> {
    downgrade_traced(module, layout, None)
}

/// As [`downgrade`]. `traces` gets the places and assignments of each function with a body.
///
/// # Errors
/// As that.
pub fn downgrade_traced(
    module: &llvm::Module<'_>,
    layout: DataLayout,
    mut traces: Option<&mut Vec<Trace>>,
) -> Result<old::Module, Error> {
    let mut downgrade = Downgrade {
        context: module.context(),
        out: old::Module::new(layout),
        types: FxHashMap::default(),
        values: Default::default(),
        has_pointer_parameters: false,
        functions: FxHashMap::with_capacity_and_hasher(28, FxBuildHasher),
        nodes: FxHashMap::default(),
        kinds: None,
        patchable: module.function(PATCHABLE),
    };

    // Metadata that is added later may name a resource's global although no code does.
    for global in module.globals() {
        if !global.is_internal() && global.ty().kind() != llvm::TypeKind::Pointer(GROUPSHARED) {
            downgrade.constant(global).map_err(|refusal| refusal.at(global))?;
        }
    }
    let declare = |function| match downgrade.declare(function, &[]) {
        Ok(id) => Ok((function, id)),
        Err(refusal) => Err(refusal.at(function)),
    };
    let definitions = module.definitions().map(declare).collect::<Result<Vec<_>, _>>()?;
    for (function, id) in definitions {
        let trace = traces.as_mut().map(|traces| traces.push_mut(Trace::default()));
        downgrade.out[id].body = Some(body::translate(&mut downgrade, function, id, trace)?);
    }
    downgrade.list_constructors(module);
    downgrade.keep_metadata(module).map_err(|refusal| refusal.at("named metadata"))?;
    Ok(downgrade.out)
}

/// The new module, and what each thing of the source has become in it.
struct Downgrade<'c> {
    context: &'c llvm::Context,
    out: old::Module,
    types: FxHashMap<llvm::Type<'c>, old::TypeId>,
    values: address_map::AddressMap<llvm::Value<'c>, old::Value>,
    functions: FxHashMap<llvm::FunctionValue<'c>, old::FunctionId>,
    has_pointer_parameters: bool,
    nodes: FxHashMap<llvm::Value<'c>, Option<old::MetadataId>>,
    /// Looked up when the first attachment is met.
    kinds: Option<attachments::Kinds>,
    patchable: Option<llvm::FunctionValue<'c>>,
}
