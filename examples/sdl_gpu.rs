//! SDL_GPU's conventions: spaces equal to sets, everything that is only read as an SRV, and counts
//! of resources for `SDL_CreateGPUShader` and `SDL_CreateGPUComputePipeline`.
//!
//!     cargo run --example sdl_gpu -- IN.spv OUT.dxil

use std::error::Error;
use std::{env, fs};

use dxilc::{Compiler, DrawBase, Options, Origin, RegisterClass, ResourceKind, ShaderModel};

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Counts {
    pub samplers: u32,
    pub read_only_storage_textures: u32,
    pub read_only_storage_buffers: u32,
    pub read_write_storage_textures: u32,
    pub read_write_storage_buffers: u32,
    pub uniform_buffers: u32,
}

/// Storage buffers are always raw, as SDL's views are. Stages that are compiled apart link.
pub fn compile(
    compiler: &mut Compiler,
    spirv: &[u32],
) -> Result<(Vec<u8>, Counts), Box<dyn Error>> {
    let mut options = Options::default();
    options.shader_model = Some(ShaderModel::V6_0);
    options.bindings.declared_read_only_as_srv = true;
    options.draw_base = DrawBase::Zero;
    let output = compiler.compile(spirv, &options)?;

    // SDL numbers a set's descriptors in order: sampled textures, storage textures, storage
    // buffers. Unused ones are not reported, so each group ends after its last register in use.
    let (mut samplers, mut uniform_buffers) = (0, 0);
    let [mut srv_textures, mut srv_buffers, mut uav_textures, mut uav_buffers] = [0; 4];
    for resource in output.reflection().resources {
        let (Origin::Descriptor { .. }, Some(count)) = (resource.origin, resource.count) else {
            return Err(format!("SDL_GPU cannot bind {:?}", resource.name).into());
        };
        let end = match (resource.class, resource.kind == ResourceKind::RawBuffer) {
            (RegisterClass::Sampler, _) => &mut samplers,
            (RegisterClass::Cbv, _) => &mut uniform_buffers,
            (RegisterClass::Srv, false) => &mut srv_textures,
            (RegisterClass::Srv, true) => &mut srv_buffers,
            (RegisterClass::Uav, false) => &mut uav_textures,
            (RegisterClass::Uav, true) => &mut uav_buffers,
        };
        *end = resource.register.saturating_add(count).max(*end);
    }
    let counts = Counts {
        samplers,
        read_only_storage_textures: srv_textures.saturating_sub(samplers),
        read_only_storage_buffers: srv_buffers.saturating_sub(srv_textures.max(samplers)),
        read_write_storage_textures: uav_textures,
        read_write_storage_buffers: uav_buffers.saturating_sub(uav_textures),
        uniform_buffers,
    };
    Ok((output.into_bytes(), counts))
}

pub fn main() -> Result<(), Box<dyn Error>> {
    let [input, output] = &env::args().skip(1).collect::<Vec<_>>()[..] else {
        return Err("usage: sdl_gpu IN.spv OUT.dxil".into());
    };
    let (container, counts) =
        compile(&mut Compiler::new(), &dxilc::spirv_words(&fs::read(input)?)?)?;
    println!("{counts:#?}");
    Ok(fs::write(output, container)?)
}
