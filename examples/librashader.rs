//! librashader's conventions: shader model 6.0, a call for each stage, and a fixed root signature
//! in space 0 that has no room for runtime data.
//!
//!     cargo run --example librashader -- IN.spv OUT.dxil

use std::error::Error;
use std::{env, fs};

use dxilc::{Compiler, DrawBase, Options, Register, ShaderModel};

/// The uniforms are at binding 0 and the textures at their own bindings, so b0, tN and sN follow
/// from the default rules. The bytes depend on nothing but the SPIR-V, and can key a cache.
pub fn compile(compiler: &mut Compiler, spirv: &[u32]) -> Result<Vec<u8>, Box<dyn Error>> {
    let mut options = Options::default();
    options.shader_model = Some(ShaderModel::V6_0);
    options.bindings.push_constants = Register { space: 0, register: 1 };
    options.draw_base = DrawBase::Zero;
    options.zero_draw_index = true;

    let output = compiler.compile(spirv, &options)?;
    if output.requires_runtime_data() {
        return Err("the shader needs runtime data, which the root signature lacks".into());
    }
    Ok(output.into_bytes())
}

pub fn main() -> Result<(), Box<dyn Error>> {
    let [input, output] = &env::args().skip(1).collect::<Vec<_>>()[..] else {
        return Err("usage: librashader IN.spv OUT.dxil".into());
    };
    let spirv = dxilc::spirv_words(&fs::read(input)?)?;
    Ok(fs::write(output, compile(&mut Compiler::new(), &spirv)?)?)
}
