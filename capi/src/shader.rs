//! `dxilc_shader`: a compiled shader, and what can be asked about it.

use std::ffi::c_char;
use std::ptr::NonNull;
use std::sync::OnceLock;

use dxilc::{Origin, Output, Reflection, RootSignature};

use crate::boundary::{Blob, Out, Status, array, create, guard, invalid, required, write_sized};
use crate::options::{CLASSES, Register, STAGES, number_of};

pub struct ShaderHandle {
    output: Output,
    details: OnceLock<Details>,
}

/// What the structs that C reads point at.
struct Details {
    reflection: Reflection,
    resource_names: Vec<Blob>,
    warnings: Blob,
}

impl ShaderHandle {
    pub fn new(output: Output) -> Self {
        Self { output, details: OnceLock::new() }
    }

    fn details(&self) -> &Details {
        self.details.get_or_init(|| {
            let reflection = self.output.reflection();
            let names = reflection.resources.iter().map(|resource| Blob::new(&*resource.name));
            let warnings = self.output.warnings().iter().map(|warning| format!("{warning}\n"));
            Details {
                resource_names: names.collect(),
                warnings: Blob::new(warnings.collect::<String>()),
                reflection,
            }
        })
    }
}

#[repr(C)]
struct Info {
    size: usize,
    container: *const u8,
    container_size: usize,
    warnings: *const c_char,
    resource_count: usize,
    stage: u32,
    workgroup_size: [u32; 3],
    shader_model: u32,
    requires_runtime_data: u32,
}

#[repr(C)]
struct Resource {
    size: usize,
    name: *const c_char,
    origin: u32,
    set: u32,
    binding: u32,
    class: u32,
    first: Register,
    count: u32,
    bytes: u32,
}

#[cfg(target_pointer_width = "64")]
const _: () =
    assert!(size_of::<Info>() == 64 && size_of::<Resource>() == 48, "see `boundary::extra_bytes`");

#[unsafe(no_mangle)]
extern "C" fn dxilc_shader_destroy(_shader: Option<Box<ShaderHandle>>) {}

#[unsafe(no_mangle)]
unsafe extern "C" fn dxilc_shader_get_info(
    shader: Option<&ShaderHandle>,
    out: *mut Info,
    error: Out<'_, Blob>,
) -> Status {
    guard(error, || {
        let shader = required(shader, "the shader")?;
        let Details { reflection, warnings, .. } = shader.details();
        let (entry, model) = (reflection.entry_points.first(), reflection.shader_model);
        let info = Info {
            size: 0,
            container: shader.output.bytes().as_ptr(),
            container_size: shader.output.bytes().len(),
            warnings: warnings.as_ptr(),
            resource_count: reflection.resources.len(),
            stage: entry.map_or(0, |entry| number_of(&STAGES, entry.stage)),
            workgroup_size: entry.and_then(|entry| entry.workgroup_size).unwrap_or_default(),
            shader_model: model.major() << 16 | model.minor(),
            requires_runtime_data: reflection.requires_runtime_data.into(),
        };
        // SAFETY: the header asks for a struct whose size is set.
        unsafe { write_sized(out, info) }
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn dxilc_shader_get_resource(
    shader: Option<&ShaderHandle>,
    index: usize,
    out: *mut Resource,
    error: Out<'_, Blob>,
) -> Status {
    guard(error, || {
        let Details { reflection, resource_names, .. } = required(shader, "the shader")?.details();
        let missing = || invalid(format_args!("the shader has no resource {index}"));
        let found = reflection.resources.get(index).ok_or_else(missing)?;
        let (origin, set, binding) = match found.origin {
            Origin::Descriptor { set, binding } => (1, set, binding),
            Origin::PushConstants => (2, 0, 0),
            Origin::RuntimeData => (3, 0, 0),
            Origin::ShaderRecord => (4, 0, 0),
            Origin::PrintfBuffer => (5, 0, 0),
            _ => (0, 0, 0),
        };
        let resource = Resource {
            size: 0,
            name: resource_names[index].as_ptr(),
            origin,
            set,
            binding,
            class: number_of(&CLASSES, found.class),
            first: Register { space: found.space, index: found.register },
            count: found.count.unwrap_or(0),
            bytes: found.size.unwrap_or(0),
        };
        // SAFETY: the header asks for a struct whose size is set.
        unsafe { write_sized(out, resource) }
    })
}

#[unsafe(no_mangle)]
extern "C" fn dxilc_shader_reflect(
    shader: Option<&ShaderHandle>,
    json: Out<'_, Blob>,
    error: Out<'_, Blob>,
) -> Status {
    create(json, error, || {
        Ok(Blob::new(required(shader, "the shader")?.details().reflection.to_json()))
    })
}

#[unsafe(no_mangle)]
extern "C" fn dxilc_shader_patch_table(
    shader: Option<&ShaderHandle>,
    json: Out<'_, Blob>,
    error: Out<'_, Blob>,
) -> Status {
    create(json, error, || {
        Ok(Blob::new(required(shader, "the shader")?.output.patch_table().to_json()))
    })
}

#[unsafe(no_mangle)]
extern "C" fn dxilc_shader_printf_table(
    shader: Option<&ShaderHandle>,
    json: Out<'_, Blob>,
    error: Out<'_, Blob>,
) -> Status {
    create(json, error, || {
        Ok(Blob::new(required(shader, "the shader")?.output.printf_table().to_json()))
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn dxilc_root_signature(
    shaders: *const Option<NonNull<ShaderHandle>>,
    count: usize,
    embed: u32,
    out: Out<'_, Blob>,
    error: Out<'_, Blob>,
) -> Status {
    guard(error, || {
        let slot = out.map(|out| out.write(None));
        // SAFETY: the header asks for `count` pointers.
        let shaders = unsafe { array(shaders, count, "the array of shaders") }?;
        let shaders = required(shaders.iter().copied().collect::<Option<Vec<_>>>(), "a shader")?;
        // SAFETY: each is a live shader, and nothing changes it during these borrows.
        let outputs = shaders.iter().map(|shader| unsafe { &shader.as_ref().output });
        let signature = RootSignature::new(outputs.clone())?;
        if embed != 0 {
            // On copies first, so that a failure changes none.
            let mut changed: Vec<_> = outputs.cloned().collect();
            changed.iter_mut().try_for_each(|output| output.embed_root_signature(&signature))?;
            for (mut shader, output) in shaders.into_iter().zip(changed) {
                // SAFETY: the borrows above have ended, and the header leaves a shader that is
                // being changed to one thread.
                unsafe { shader.as_mut() }.output = output;
            }
        }
        if let Some(slot) = slot {
            *slot = Some(Box::new(Blob::new(signature.to_bytes())));
        }
        Ok(())
    })
}
