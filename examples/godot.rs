//! Godot's conventions: one register space, a flipped Y, and specialization constants that are
//! patched for each pipeline, so that a shader is compiled only once.
//!
//!     cargo run --example godot -- IN.spv OUT.dxil [ID=BITS]...

use std::error::Error;
use std::{env, fs};

use dxilc::{Compiler, FlatLayout, Flip, Options, PatchTable, Register, Resource};
use dxilc::{ShaderModel, SpecValue};

const REGISTERS_PER_SET: u32 = 100_000_000;
const REGISTERS_PER_BINDING: u32 = 100_000;
const MOST_SETS: u32 = 16;

/// What the engine keeps of one stage.
pub struct Stage {
    container: Vec<u8>,
    patches: PatchTable,
    /// The engine builds its own root signature from these.
    pub resources: Vec<Resource>,
}

pub fn options() -> Options {
    let mut options = Options::default();
    options.shader_model = Some(ShaderModel::V6_2);
    options.flip_y = Flip::Always;
    options.patchable = true;

    // The default classes are already Godot's: storage images stay UAVs, and a storage buffer is
    // an SRV unless it is writable.
    let bindings = &mut options.bindings;
    bindings.flat = Some(FlatLayout {
        space: 0,
        per_set: REGISTERS_PER_SET,
        per_binding: REGISTERS_PER_BINDING,
    });
    bindings.push_constants = Register { space: 0, register: (MOST_SETS + 1) * REGISTERS_PER_SET };
    bindings.runtime_data = Register { space: 0, register: (MOST_SETS + 2) * REGISTERS_PER_SET };
    options
}

impl Stage {
    pub fn compile(compiler: &mut Compiler, spirv: &[u32]) -> dxilc::Result<Self> {
        let output = compiler.compile(spirv, &options())?;
        let (patches, resources) = (output.patch_table(), output.reflection().resources);
        Ok(Self { container: output.into_bytes(), patches, resources })
    }

    /// The signed container for one pipeline.
    pub fn specialize(&self, values: &[(u32, SpecValue)]) -> dxilc::Result<Vec<u8>> {
        let mut container = self.container.clone();
        self.patches.apply(&mut container, values)?;
        Ok(container)
    }
}

pub fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let [input, output, settings @ ..] = &arguments[..] else {
        return Err("usage: godot IN.spv OUT.dxil [ID=BITS]...".into());
    };
    let stage = Stage::compile(&mut Compiler::new(), &dxilc::spirv_words(&fs::read(input)?)?)?;
    for Resource { name, class, register, .. } in &stage.resources {
        println!("{name:?}: {class:?} {register}");
    }
    let mut values = Vec::new();
    for setting in settings {
        let (id, bits) = setting.split_once('=').ok_or("expected ID=BITS")?;
        values.push((id.parse()?, SpecValue::Bits(bits.parse()?)));
    }
    Ok(fs::write(output, stage.specialize(&values)?)?)
}
