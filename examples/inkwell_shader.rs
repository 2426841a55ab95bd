//! Builds a compute shader with inkwell, as a language's own front end would, and compiles it.
//!
//! `cargo run --features extension --example inkwell_shader`

use std::error::Error;

use dxilc::inkwell::{AddressSpace, context::Context};
use dxilc::{Compiler, Options, Output};

/// `numbers[thread] = numbers[thread] * numbers[thread] + 1`, for vectors of four floats.
pub fn compile(options: &Options) -> Result<Output, Box<dyn Error>> {
    let context = Context::create();
    let (module, builder) = (context.create_module("square"), context.create_builder());
    let (word, vector) = (context.i32_type(), context.f32_type().vec_type(4));

    let numbers = module.add_global(vector.array_type(0), Some(AddressSpace::from(1)), "numbers");
    numbers.set_section(Some("set=0 binding=0"));
    let thread = module.add_global(word, Some(AddressSpace::from(4)), "thread");
    thread.set_section(Some("thread_id"));
    let main = module.add_function("main", context.void_type().fn_type(&[], false), None);
    main.set_section(Some("shader.1 compute threads=2"));

    builder.position_at_end(context.append_basic_block(main, "start"));
    let index = builder.build_load(word, thread.as_pointer_value(), "index")?.into_int_value();
    // SAFETY: one index of an integer type suits a pointer to any sized type.
    let element = unsafe { builder.build_gep(vector, numbers.as_pointer_value(), &[index], "at") }?;
    let value = builder.build_load(vector, element, "value")?.into_vector_value();
    let square = builder.build_float_mul(value, value, "square")?;
    let ones = [context.f32_type().const_float(1.0); 4];
    let ones = dxilc::inkwell::types::VectorType::const_vector(&ones);
    builder.build_store(element, builder.build_float_add(square, ones, "sum")?)?;
    builder.build_return(None)?;

    Ok(Compiler::new().compile_module(&module, options)?)
}

pub fn main() -> Result<(), Box<dyn Error>> {
    print!("{}", compile(&Options::default())?.listing()?);
    Ok(())
}
