//! Instruments a shader that DXC built: each NaN that reaches an output is reported through debug printf.
//!
//! `cargo run --features extension --example report_nans -- shader.dxil checked.dxil table.json`
//!
//! Draw with `checked.dxil` and a raw UAV at u0, space 28. Then `dxilc printf buffer.bin --table table.json`
//! prints lines such as `NaN in SV_Target0.y`.

use std::error::Error;
use std::fs;

use dxilc::inkwell::module::Module;
use dxilc::inkwell::values::{CallSiteValue, FunctionValue};
use dxilc::inkwell::{AddressSpace, FloatPredicate};
use dxilc::{Compiler, Hook, Options, Output, Printf};

/// `void NAME(float value)`, which prints its name if the value is NaN. dxilc inlines it.
fn reporter<'c>(module: &Module<'c>, name: &str) -> Result<FunctionValue<'c>, Box<dyn Error>> {
    if let Some(known) = module.get_function(name) {
        return Ok(known);
    }
    let context = module.get_context();
    let (builder, void) = (context.create_builder(), context.void_type());
    let printf = module.get_function("shader.printf").unwrap_or_else(|| {
        let format = context.ptr_type(AddressSpace::default());
        module.add_function("shader.printf", void.fn_type(&[format.into()], true), None)
    });
    let function =
        module.add_function(name, void.fn_type(&[context.f32_type().into()], false), None);
    let [test, report, end] = [""; 3].map(|name| context.append_basic_block(function, name));
    let value = function.get_params()[0].into_float_value();

    // Without a fast-math flag the comparison is precise, so no driver may assume that it fails.
    builder.position_at_end(test);
    let is_nan = builder.build_float_compare(FloatPredicate::UNO, value, value, "")?;
    builder.build_conditional_branch(is_nan, report, end)?;
    builder.position_at_end(report);
    let format = builder.build_global_string_ptr(name, "format")?;
    builder.build_call(printf, &[format.as_pointer_value().into()], "")?;
    builder.build_unconditional_branch(end)?;
    builder.position_at_end(end);
    builder.build_return(None)?;
    Ok(function)
}

/// Puts a test before each `shader.output(varying, component, value, ...)` of a float.
fn test_outputs(module: &Module<'_>, semantics: &[String]) -> Result<(), Box<dyn Error>> {
    let context = module.get_context();
    let builder = context.create_builder();
    let is_output = |call: CallSiteValue<'_>| {
        let name =
            call.get_called_fn_value().map(|it| it.get_name().to_string_lossy().into_owned());
        name.is_some_and(|it| {
            it.starts_with("shader.output.f") || it.starts_with("shader.output.indexed.f")
        })
    };
    let blocks = module.get_functions().flat_map(|function| function.get_basic_blocks());
    let code = blocks.flat_map(|block| block.get_instructions());
    for call in code.filter(|&it| it.try_into().is_ok_and(is_output)).collect::<Vec<_>>() {
        let operand = |at| call.get_operand(at).and_then(|it| it.value()).ok_or("no operand");
        let number =
            |at| operand(at)?.into_int_value().get_zero_extended_constant().ok_or("no number");
        let (semantic, lane) = (&semantics[number(0)? as usize], b"xyzw"[number(1)? as usize]);
        let reporter = reporter(module, &format!("NaN in {semantic}.{}", char::from(lane)))?;
        builder.position_before(&call);
        let value =
            builder.build_float_cast(operand(2)?.into_float_value(), context.f32_type(), "")?;
        builder.build_call(reporter, &[value.into()], "")?;
    }
    Ok(())
}

pub fn instrument(container: &[u8], mut options: Options) -> Result<Output, Box<dyn Error>> {
    let mut compiler = Compiler::new();
    // A shader that was DXIL has a varying for each row of its signatures, in this order.
    let entries = compiler.compile_dxil(container, &options)?.reflection().entry_points;
    let [entry] = &entries[..] else { return Err("this is a library".into()) };
    let rows = entry.inputs.iter().chain(&entry.outputs).chain(&entry.patch_or_primitive);
    let semantics: Vec<_> =
        rows.map(|it| format!("{}{}", it.semantic, it.semantic_index)).collect();

    // The shader's own root signature would lack the buffer.
    (options.printf, options.strip_root_signature) = (Printf::Buffer, true);
    options.hooks.push(Hook::after_optimizing(move |module| {
        test_outputs(module, &semantics).map_err(|error| error.to_string())
    }));
    Ok(compiler.compile_dxil(container, &options)?)
}

pub fn main() -> Result<(), Box<dyn Error>> {
    let [input, container, table] = &std::env::args_os().skip(1).collect::<Vec<_>>()[..] else {
        return Err("name a container, the new container, and the table of formats".into());
    };
    let output = instrument(&fs::read(input)?, Options::default())?;
    fs::write(container, output.bytes())?;
    Ok(fs::write(table, output.printf_table().to_json())?)
}
