//! The natural form's declarations: an address space says what a global is, and its section string
//! where it is bound. A section is the one annotation that C, Zig, Rust and LLVM's C API can all write.
//!
//! ```text
//! @data = external addrspace(1) global [0 x float], section "set=0 binding=1"
//! define void @main() section "shader.1 compute threads=64" { ... }
//! ```

use crate::*;
use dxilc_llvm_glue::{FunctionExt, FunctionValue, Module, Type, TypeKind, Value};
use serde::de::{DeserializeOwned, IntoDeserializer};

pub const STORAGE_BUFFER: u32 = 1;
pub const UNIFORM_BUFFER: u32 = 2;
pub const INPUT: u32 = 4;
pub const OUTPUT: u32 = 5;

/// Whether this is a pointer that only the natural form has.
pub fn is_bound_pointer(ty: Type<'_>) -> bool {
    matches!(ty.kind(), TypeKind::Pointer(STORAGE_BUFFER | UNIFORM_BUFFER | INPUT | OUTPUT))
}

/// What a global of the natural form stands for.
pub enum Declaration {
    Resource(Resource),
    /// One for each location, with the byte offset at which it starts in the global.
    Varyings(Vec<(u32, Varying)>),
    /// An intrinsic that gives a word, or one for each of this many axes.
    BuiltIn(Intrinsic, u32),
}

/// The words of a section that nothing has asked for yet.
struct Words {
    owner: String,
    rest: Vec<String>,
}

impl Words {
    fn of(value: Value<'_>) -> Self {
        let rest = value.section().split_whitespace().map(String::from).collect();
        Self { owner: value.name().to_owned(), rest }
    }

    fn error(&self, problem: impl std::fmt::Display) -> Error {
        Error::invalid(format!("the section of `@{}` {problem}", self.owner))
    }

    fn take<T>(&mut self, read: impl Fn(&str) -> Option<T>) -> Option<T> {
        let (at, value) =
            self.rest.iter().enumerate().find_map(|(at, word)| Some((at, read(word)?)))?;
        self.rest.remove(at);
        Some(value)
    }

    fn flag(&mut self, name: &str) -> bool {
        self.take(|word| (word == name).then_some(())).is_some()
    }

    fn number(&mut self, key: &str) -> Option<u32> {
        self.take(|word| word.strip_prefix(key)?.parse().ok())
    }

    /// A variant without fields, by its name in the interface's JSON.
    fn variant<T: DeserializeOwned>(&mut self) -> Option<T> {
        self.take(|word| {
            T::deserialize(word.into_deserializer()).map_err(|_: serde::de::value::Error| ()).ok()
        })
    }

    fn finish(&self) -> Result<()> {
        self.rest.first().map_or(Ok(()), |word| {
            Err(self.error(format_args!("has `{word}`, which means nothing there")))
        })
    }
}

/// The interface that a module states in its metadata, with the entry points that its sections add.
pub fn stated_interface(module: &Module<'_>) -> Result<Interface> {
    let has_metadata = module.inkwell().get_global_metadata_size(crate::text::METADATA_NAME) > 0;
    let mut interface = if has_metadata { read_interface(module)? } else { Interface::default() };
    for function in module.definitions() {
        if function.as_value().section().starts_with("shader.") {
            interface.entries.push(entry(function)?);
        }
    }
    if interface.entries.is_empty() && interface.original.is_none() {
        return Err(Error::invalid(
            "the module has no entry point: give a function a section such as \
             \"shader.1 compute threads=64\", or name it in `!shader.interface`",
        ));
    }
    Ok(interface)
}

fn entry(function: FunctionValue<'_>) -> Result<Entry> {
    let mut words = Words::of(function.as_value());
    let version = words.number("shader.").ok_or_else(|| words.error("must start `shader.1`"))?;
    crate::text::check_version(version.into())?;
    let stage = words
        .variant()
        .filter(|stage| matches!(stage, Stage::Vertex | Stage::Fragment | Stage::Compute));
    let stage = stage.ok_or_else(|| {
        words
            .error("needs `vertex`, `fragment` or `compute`; other stages need `!shader.interface`")
    })?;
    let mut modes = Modes::default();
    if stage == Stage::Compute {
        let size = words.take(|word| {
            let mut size = [1; 3];
            for (axis, number) in word.strip_prefix("threads=")?.split(',').enumerate() {
                *size.get_mut(axis)? = number.parse().ok()?;
            }
            Some(size)
        });
        modes.workgroup_size = Some(size.ok_or_else(|| words.error("needs `threads=X,Y,Z`"))?);
        modes.wave_size = words.number("wave_size=");
    }
    modes.early_depth_stencil = stage == Stage::Fragment && words.flag("early_depth_stencil");
    words.finish()?;
    Ok(Entry { name: function.name().to_owned(), stage, varyings: Vec::new(), modes })
}

/// Reads a global for which [`is_bound_pointer`] holds.
pub fn declaration<'c>(
    module: &Module<'c>,
    global: Value<'c>,
    stage: Stage,
) -> Result<Declaration> {
    let mut words = Words::of(global);
    let declaration = match global.ty().kind() {
        TypeKind::Pointer(INPUT) => match built_in(&mut words, global.global_type())? {
            Some(built_in) => built_in,
            None => varyings(module, global, &mut words, stage, Direction::Input)?,
        },
        TypeKind::Pointer(OUTPUT) => {
            varyings(module, global, &mut words, stage, Direction::Output)?
        }
        _ => Declaration::Resource(resource(module, global, &mut words)?),
    };
    words.finish().map(|()| declaration)
}

fn resource<'c>(module: &Module<'c>, global: Value<'c>, words: &mut Words) -> Result<Resource> {
    let is_uniform = global.ty().kind() == TypeKind::Pointer(UNIFORM_BUFFER);
    let binding = match words.number("binding=") {
        Some(binding) => Binding::Descriptor { set: words.number("set=").unwrap_or(0), binding },
        None if is_uniform && words.flag("push_constants") => Binding::PushConstants,
        None => return Err(words.error("needs `binding=N`, as in \"set=0 binding=1\"")),
    };
    let mut resource = Resource::new(global.name(), binding, ResourceKind::Buffer);
    if is_uniform {
        let size = module.size_of(global.global_type()).next_multiple_of(16) as u32;
        if size == 0 {
            let name = global.name();
            return Err(Error::invalid(format!("the uniform buffer `@{name}` needs a size")));
        }
        resource.kind = ResourceKind::Uniforms { size };
    } else if !global.as_global().is_constant() {
        resource.access = Access::ReadWrite;
        resource.coherent = words.flag("coherent");
    }
    Ok(resource)
}

/// The scalar and the length of a scalar, or of a vector or array of them.
fn lanes(ty: Type<'_>) -> (Type<'_>, u64) {
    match (ty.kind(), ty.element()) {
        (TypeKind::Vector(length), Some(element)) => (element, length.into()),
        (TypeKind::Array(length), Some(element)) => (element, length),
        _ => (ty, 1),
    }
}

fn built_in(words: &mut Words, ty: Type<'_>) -> Result<Option<Declaration>> {
    use Intrinsic::*;
    let found = words.take(|word| {
        let intrinsic = Intrinsic::named(&format!("shader.{}", word.replace('_', ".")));
        intrinsic
            .filter(|it| matches!(it, ThreadId | GroupId | ThreadIdInGroup | ThreadIndexInGroup))
    });
    let Some(intrinsic) = found else { return Ok(None) };
    let most = if intrinsic == ThreadIndexInGroup { 1 } else { 3 };
    match lanes(ty) {
        (scalar, count) if scalar.kind() == TypeKind::Int(32) && (1..=most).contains(&count) => {
            Ok(Some(Declaration::BuiltIn(intrinsic, count as u32)))
        }
        _ => {
            Err(words.error(format_args!("names up to {most} of `i32`, and its type is `{ty:?}`")))
        }
    }
}

/// Cuts a type into the scalars, vectors and short arrays that fill one location each.
fn rows<'c>(module: &Module<'c>, ty: Type<'c>, start: u64, found: &mut Vec<(u64, Type<'c>)>) {
    match (ty.kind(), lanes(ty)) {
        (TypeKind::Struct, _) => {
            for (index, field) in ty.fields().enumerate() {
                rows(module, field, start + module.offset_of(ty, index), found);
            }
        }
        (TypeKind::Array(_), (element, length)) if element.bits() == 0 => {
            for index in 0..length.min(MAX_LOCATIONS + 1) {
                if found.len() as u64 <= MAX_LOCATIONS {
                    rows(module, element, start + index * module.size_of(element), found);
                }
            }
        }
        _ => found.push((start, ty)),
    }
}

const MAX_LOCATIONS: u64 = 32;

fn varyings<'c>(
    module: &Module<'c>,
    global: Value<'c>,
    words: &mut Words,
    stage: Stage,
    direction: Direction,
) -> Result<Declaration> {
    let name = global.name();
    if !matches!(stage, Stage::Vertex | Stage::Fragment) {
        return Err(Error::unsupported(format!(
            "`@{name}` is no built-in of a {} shader, and only vertex and fragment shaders have \
             other inputs and outputs as globals",
            stage.name()
        )));
    }
    let is_fragment = stage == Stage::Fragment;
    let first = match words.number("location=") {
        Some(location) if is_fragment && direction == Direction::Output => {
            Meaning::Target(location)
        }
        Some(location) => Meaning::Location(location),
        None => words.variant().ok_or_else(|| words.error("needs `location=N` or a built-in"))?,
    };
    let is_interpolated = is_fragment && direction == Direction::Input;
    let interpolation = is_interpolated.then(|| words.variant()).flatten();
    let sampling = is_interpolated.then(|| words.variant()).flatten();
    let is_signed = words.flag("signed");

    let mut found = Vec::new();
    rows(module, global.global_type(), 0, &mut found);
    let wrong_type = |wanted: &str| {
        Error::invalid(format!("`@{name}` is a `{:?}`, and must be {wanted}", global.global_type()))
    };
    let mut varyings = Vec::new();
    for (&(start, ty), row) in found.iter().zip(0u32..) {
        let (element, count) = lanes(ty);
        let scalar = match element.kind() {
            TypeKind::Float(32) if (1..=8).contains(&count) => Component::F32,
            TypeKind::Int(32) if count <= 4 && is_signed => Component::I32,
            TypeKind::Int(32) if count <= 4 => Component::U32,
            _ => return Err(wrong_type("made of up to four of `float` or `i32` at a time")),
        };
        let meaning = match first {
            Meaning::Location(first) => Meaning::Location(first.saturating_add(row)),
            Meaning::Target(first) => Meaning::Target(first.saturating_add(row)),
            _ if row == 0 => first,
            _ => return Err(wrong_type("one scalar or vector")),
        };
        let mut varying = Varying::new(name, direction, meaning, scalar, count as u8);
        varying.sampling = sampling.unwrap_or_default();
        varying.interpolation = match meaning {
            _ if !is_interpolated => Interpolation::default(),
            _ if scalar != Component::F32 => Interpolation::Flat,
            Meaning::Position => Interpolation::NoPerspective,
            _ => interpolation.unwrap_or_default(),
        };
        if !suits(&varying, is_fragment) {
            return Err(words.error(format_args!(
                "asks for what a {} shader does not have in that address space, or not as `{ty:?}`",
                stage.name()
            )));
        }
        varyings.push((start as u32, varying));
    }
    Ok(Declaration::Varyings(varyings))
}

/// Whether a vertex or fragment shader has this varying, with this type.
fn suits(varying: &Varying, is_fragment: bool) -> bool {
    use Meaning::*;
    let (is_input, count) = (varying.direction == Direction::Input, varying.components);
    let is_rasterized = is_input == is_fragment;
    let is_word = varying.scalar == Component::U32 && count == 1;
    let is_float = varying.scalar == Component::F32;
    match varying.meaning {
        Location(_) | Target(_) => (1..=4).contains(&count),
        Position => is_rasterized && is_float && count == 4,
        ClipDistance | CullDistance => is_rasterized && is_float,
        Layer | Viewport => is_rasterized && is_word,
        VertexId | InstanceId => is_input && !is_fragment && is_word,
        PrimitiveId | FrontFacing => is_input && is_fragment && is_word,
        SampleMask | StencilReference => !is_input && is_fragment && is_word,
        Depth | DepthGreaterEqual | DepthLessEqual => {
            !is_input && is_fragment && is_float && count == 1
        }
        _ => false,
    }
}
