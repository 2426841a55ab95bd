//! dxilc's shader IR: an LLVM module of scalars that calls [`Intrinsic`]s, beside an [`Interface`] that
//! says what the numbers in those calls mean. Front ends make it, and the passes turn it into DXIL.
//!
//! - Values are `i1` to `i64`, `half`, `float` and `double`. An intrinsic with several results returns a
//!   literal struct, which only `extractvalue` reads.
//! - A float instruction with the `contract` flag may be rearranged; one without is precise.
//! - Memory is an `alloca`, a constant global, or a global in [`GROUP_SHARED`].
//! - `undef` stands only for an operand that an intrinsic does not use.

mod emitter;
mod interface;
mod intrinsic;
pub mod natural;
mod original;
pub mod printf;
mod resource;
mod text;
mod varying;
mod verify;

pub use dxilc_core::{
    Diagnostic, Error, ErrorKind, Location, Result, ScalarKind, ShaderModel, Stage,
};
pub use dxilc_ops::semantics::{Effects, IntrinsicInfo, Parameter, Role, Use};
pub use emitter::{Emitter, suffix};
pub use interface::*;
pub use intrinsic::{Barrier, Intrinsic, OP_TABLE, added_info, added_stem, attributes_of, info_of};
pub use original::{Export, Original};
pub use resource::*;
pub use text::{FORMAT_VERSION, read_interface, write_interface};
pub use varying::*;
pub use verify::{
    entry_functions, place_of, verify, verify_call_graph, verify_operands, verify_pointers,
    verify_scalar_form,
};

use dxilc_llvm_glue::{Context, FunctionExt, Module};

/// The address space of memory that a workgroup shares.
pub const GROUP_SHARED: u32 = 3;

pub const DATA_LAYOUT: &str = "e-m:e-p:32:32-i64:64-n32";
/// For a shader that was DXIL, where a vector has no padding and a library relies on that.
pub const PACKED_DATA_LAYOUT: &str =
    "e-m:e-p:32:32-i64:64-v48:16-v96:32-v144:16-v192:64-v288:32-v384:64-v576:64-v768:64-n32";

/// Attributes of a function with a body. The first two are DXIL's.
pub const DENORMALS_ATTRIBUTE: &str = "fp32-denorm-mode";
pub const HELPER_LANES_ATTRIBUTE: &str = "waveops-include-helper-lanes";
pub const CONSTRUCTOR_ATTRIBUTE: &str = "dxilc.constructor";

/// The named metadata that says which stages may touch each field of a ray's payload.
pub const PAYLOAD_ANNOTATIONS: &str = "shader.payloads";

/// Gives a module the target of shader IR. A `dxil` triple keeps LLVM from inventing library calls.
pub fn set_target(module: &Module<'_>, data_layout: &'static str) {
    module.set_target("dxil-pc-shadermodel6.0-compute", data_layout);
}

/// An empty module with the target of shader IR.
pub fn new_module(context: &Context) -> Module<'_> {
    let module = Module::new(context);
    set_target(&module, DATA_LAYOUT);
    module
}

/// Tells LLVM's constant folding which functions flush the denormals of 32-bit floats.
pub fn mark_flushing(module: &Module<'_>, interface: &Interface) {
    let flushes = |mode| mode == Some(Denormals::Flush);
    let entries = interface.entries.iter().filter(|it| flushes(it.modes.denormals));
    let exports = interface.exports().iter().filter(|it| flushes(it.denormals));
    let names = entries.flat_map(Entry::function_names).chain(exports.map(|it| &*it.name));
    for function in names.filter_map(|name| module.function(name)) {
        function.add_string_attribute("denormal-fp-math-f32", "preserve-sign,preserve-sign");
    }
}
