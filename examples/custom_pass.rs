//! A pass of your own: every float that a fragment shader writes is clamped to [0, 1], so that a
//! NaN or an infinity cannot reach a float target.
//!
//! `cargo run --features extension --example custom_pass -- shader.frag.spv`

use std::error::Error;

use dxilc::inkwell::module::Module;
use dxilc::inkwell::values::{BasicValue, InstructionValue};
use dxilc::{Compiler, Hook, Options};

/// The place of `value` in `shader.output(varying, component, value, element)`.
const VALUE: u32 = 2;

fn saturate_outputs(module: &Module<'_>) -> Result<(), Box<dyn Error>> {
    let Some(output) = module.get_function("shader.output.f32") else { return Ok(()) };
    let context = module.get_context();
    let (builder, float) = (context.create_builder(), context.f32_type());
    let saturate = module.get_function("shader.saturate.f32").unwrap_or_else(|| {
        module.add_function("shader.saturate.f32", float.fn_type(&[float.into()], false), None)
    });

    let callee = output.as_global_value().as_pointer_value().as_basic_value_enum();
    let is_output = |instruction: &InstructionValue<'_>| {
        instruction.get_operands().last().flatten().and_then(|last| last.value()) == Some(callee)
    };
    let blocks = module.get_functions().flat_map(|function| function.get_basic_blocks());
    let calls: Vec<_> =
        blocks.flat_map(|block| block.get_instructions()).filter(is_output).collect();
    for call in calls {
        let value = call.get_operand(VALUE).and_then(|it| it.value()).ok_or("no value")?;
        builder.position_before(&call);
        let clamped = builder.build_call(saturate, &[value.into()], "")?;
        call.set_operand(VALUE, clamped.try_as_basic_value().unwrap_basic());
    }
    Ok(())
}

pub fn hook() -> Hook {
    Hook::before_optimizing(|module| saturate_outputs(module).map_err(|error| error.to_string()))
}

pub fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os().nth(1).ok_or("name a fragment shader's SPIR-V file")?;
    let spirv = dxilc::spirv_words(&std::fs::read(path)?)?;
    let mut options = Options::default();
    options.hooks.push(hook());
    print!("{}", Compiler::new().compile(&spirv, &options)?.listing()?);
    Ok(())
}
