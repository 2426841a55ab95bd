//! The root signature of some shaders: its bytes, and what the host must set for it.

use std::mem::MaybeUninit;
use std::ptr::{self, NonNull};

use dxilc::{Output, RegisterClass, RootParameter, RootSignature};

use crate::boundary::{Blob, Out, Result, Status, array, failure, guard, required};
use crate::options::{CLASSES, Register, number_of};
use crate::shader::ShaderHandle;

type Shader = NonNull<ShaderHandle>;

/// # Safety
/// `start` is null, or points at `count` live shaders, which nothing changes during `'a`.
unsafe fn read<'a>(
    start: *const Option<Shader>,
    count: usize,
) -> Result<(Vec<Shader>, Vec<&'a Output>)> {
    // SAFETY: the caller vouches for the array.
    let shaders = unsafe { array(start, count, "the array of shaders") }?;
    let shaders = required(shaders.iter().copied().collect::<Option<Vec<_>>>(), "a shader")?;
    // SAFETY: the caller vouches for each.
    let outputs = shaders.iter().map(|shader| unsafe { shader.as_ref() }.output()).collect();
    Ok((shaders, outputs))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn dxilc_root_signature(
    shaders: *const Option<Shader>,
    count: usize,
    embed: u32,
    out: Out<'_, Blob>,
    error: Out<'_, Blob>,
) -> Status {
    guard(error, || {
        let slot = out.map(|out| out.write(None));
        // SAFETY: the header asks for `count` shaders, and they change only once these are copied.
        let (shaders, outputs) = unsafe { read(shaders, count) }?;
        let signature = RootSignature::new(outputs.iter().copied())?;
        if embed != 0 {
            // On copies first, so that a failure changes none.
            let mut changed: Vec<_> = outputs.into_iter().cloned().collect();
            changed.iter_mut().try_for_each(|output| output.embed_root_signature(&signature))?;
            for (mut shader, output) in shaders.into_iter().zip(changed) {
                // SAFETY: the borrows above have ended, and the header leaves a shader that is
                // being changed to one thread.
                unsafe { shader.as_mut() }.replace_container(output);
            }
        }
        if let Some(slot) = slot {
            *slot = Some(Box::new(Blob::new(signature.to_bytes())));
        }
        Ok(())
    })
}

#[repr(C)]
struct Binding {
    parameter: u32,
    kind: Kind,
    class: u32,
    first: Register,
    count: u32,
    offset: u32,
}

#[repr(u32)]
enum Kind {
    Constants = 1,
    Descriptor,
    Table,
}

fn bindings_of(signature: &RootSignature) -> Result<Vec<Binding>> {
    let mut bindings = Vec::new();
    for (parameter, content) in (0..).zip(signature.parameters()) {
        let mut add = |kind, class, first: dxilc::Register, count, offset| {
            let (class, first) = (number_of(&CLASSES, class), first.into());
            bindings.push(Binding { parameter, kind, class, first, count, offset });
        };
        match content {
            RootParameter::Constants { at, words } => {
                add(Kind::Constants, RegisterClass::Cbv, at, words, 0)
            }
            RootParameter::Descriptor { class, at } => add(Kind::Descriptor, class, at, 1, 0),
            RootParameter::Table(ranges) => {
                for range in ranges {
                    add(
                        Kind::Table,
                        range.class,
                        range.first,
                        range.count.unwrap_or(0),
                        range.offset,
                    );
                }
            }
            other => {
                return Err(failure(Status::InternalError, format_args!("C has no {other:?}")));
            }
        }
    }
    Ok(bindings)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn dxilc_root_bindings(
    shaders: *const Option<Shader>,
    shader_count: usize,
    out: *mut MaybeUninit<Binding>,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
    error: Out<'_, Blob>,
) -> Status {
    guard(error, || {
        // SAFETY: the header asks for that many shaders, and for room for `capacity` bindings.
        let ((_, outputs), slots) = unsafe {
            (read(shaders, shader_count)?, ptr::slice_from_raw_parts_mut(out, capacity).as_mut())
        };
        let slots = if capacity == 0 { &mut [] } else { required(slots, "the array of bindings")? };
        let bindings = bindings_of(&RootSignature::new(outputs)?)?;
        required(count, "the place for the count")?.write(bindings.len());
        for (slot, binding) in slots.iter_mut().zip(bindings) {
            slot.write(binding);
        }
        Ok(())
    })
}
