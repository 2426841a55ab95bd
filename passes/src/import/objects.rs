//! What the natural form's globals become: entries of the interface, and variables.
//!
//! An input is copied to a variable at the start, and an output from one at each return, so that both
//! can be indexed, read back and copied like any memory. `sroa` then removes the variable.

use crate::editor::Editor;
use dxilc_llvm_glue::{FunctionExt, Opcode, Value};
use dxilc_shader_ir::natural::{self, Declaration};
use dxilc_shader_ir::{Component, Direction, Error, Interface, Intrinsic, Result, Stage};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy)]
pub(super) enum Home<'c> {
    /// By its number in the interface.
    Resource(usize),
    /// An element of a typed or structured buffer, in an array of those.
    /// With `has_halves`, the shader sees a typed buffer's channels in 16 bits, and reaches a structured one in halves.
    Element {
        resource: usize,
        non_uniform: bool,
        has_halves: bool,
    },
    Input(Value<'c>),
    Output(Value<'c>),
}

/// Where a pointer starts: at a global, or at a call that gives an element's address.
#[derive(Clone, Copy)]
pub(super) struct Object<'c> {
    /// Not 0. It tells the home from the rest.
    pub number: u32,
    pub home: Home<'c>,
    /// That number, a byte offset, and for an element the resource's index and its own.
    pub words: [Value<'c>; 4],
}

pub(super) type Objects<'c> = FxHashMap<Value<'c>, Object<'c>>;

pub(super) fn declare<'c>(
    editor: &Editor<'_, 'c>,
    globals: &[Value<'c>],
    interface: &mut Interface,
) -> Result<Objects<'c>> {
    let mut objects = Objects::default();
    for (&global, number) in globals.iter().zip(1..) {
        let object =
            |home| Object { number, home, words: [number, 0, 0, 0].map(|it| editor.word(it)) };
        let stage = interface.entries.first().map_or(Stage::Compute, |entry| entry.stage);
        let declaration = natural::declaration(editor.module, global, stage)?;
        if let Declaration::Resource(resource) = declaration {
            objects.insert(global, object(Home::Resource(interface.resources.len())));
            interface.resources.push(resource);
            continue;
        }
        if stage.is_ray_tracing() {
            return Err(Error::unsupported("a ray-tracing shader has no threads in groups"));
        } else if interface.original.is_some() {
            return Err(Error::unsupported("a shader that was DXIL keeps its inputs and outputs"));
        }
        let entry = &mut interface.entries[0];
        let function = editor.module.function(&entry.name).expect("the verifier has found it");
        let start = function.instructions().next().expect("a block has a terminator");
        editor.position_before(start);
        let variable = editor.alloca(global.global_type());
        let address = |start: u32, component: u32| {
            editor.gep(editor.i8, variable, &[editor.word(start + 4 * component)])
        };
        let mut home = Home::Input(variable);
        match declaration {
            Declaration::BuiltIn(intrinsic, axes) => {
                for axis in 0..axes {
                    let arguments = &[editor.word(axis)][..intrinsic.operands().len()];
                    editor.store(editor.intrinsic(intrinsic, arguments), address(0, axis));
                }
            }
            Declaration::Varyings(varyings) => {
                let returns: Vec<_> = function
                    .instructions()
                    .filter(|it| it.opcode() == Some(Opcode::Return))
                    .collect();
                for (offset, varying) in varyings {
                    let ty = if varying.scalar == Component::F32 { editor.f32 } else { editor.i32 };
                    let (index, unused) =
                        (editor.word(entry.varyings.len() as u32), editor.i32.undef());
                    for component in 0..varying.components.into() {
                        editor.position_before(start);
                        let (address, component) =
                            (address(offset, component), editor.word(component));
                        if varying.direction == Direction::Input {
                            let arguments = [index, component, unused];
                            editor.store(
                                editor.overloaded(Intrinsic::Input, ty, &arguments),
                                address,
                            );
                            continue;
                        }
                        home = Home::Output(variable);
                        editor.store(ty.zero(), address);
                        for &end in &returns {
                            editor.position_before(end);
                            let value = editor.load(ty, address);
                            editor.intrinsic(Intrinsic::Output, &[index, component, value, unused]);
                        }
                    }
                    entry.varyings.push(varying);
                }
            }
            Declaration::Resource(_) => unreachable!("a resource has no variable"),
        }
        objects.insert(global, object(home));
    }
    Ok(objects)
}
