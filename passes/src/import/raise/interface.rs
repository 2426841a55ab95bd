//! A program, in the words of shader IR.

use dxilc_container::{
    self as dxil, ComponentType, Element, EntryPoint, Program, ResourceClass, ShaderKind,
    StageProperties, SystemValue, TessellatorDomain, TessellatorOutput, TessellatorPartitioning,
};
use dxilc_llvm_glue::{Attributes, FunctionExt, FunctionValue, Module};
use dxilc_shader_ir::*;
use rustc_hash::FxHashSet;

pub(super) fn describe(module: &Module<'_>, program: Program) -> Result<Interface> {
    let entries = program.entry_points.iter().map(|it| entry(module, it));
    let entries = entries.collect::<Result<Vec<_>>>()?;
    let declared =
        (0..).zip(&program.resources).map(|(index, it)| resource(it, Binding::Declared(index)));
    let resources = declared.collect::<Result<_>>()?;

    let of_entries: FxHashSet<_> = entries.iter().flat_map(Entry::function_names).collect();
    let (mut exports, mut imports) = (Vec::new(), Vec::new());
    for function in module.functions().filter(|_| program.is_library()) {
        let name = function.name();
        let is_constructor = function.string_attribute(CONSTRUCTOR_ATTRIBUTE).is_some();
        if of_entries.contains(name) || name.starts_with("dx.op.") {
        } else if !function.is_declaration() {
            let export =
                Export { name: name.into(), denormals: denormals(function), is_constructor };
            exports
                .extend((is_constructor || !function.as_value().is_internal()).then_some(export));
        } else if !name.starts_with("llvm.") && Intrinsic::of(function).is_none() {
            // It may do anything, a wave operation included.
            function.set_own_attributes(Attributes::NO_UNWIND | Attributes::CONVERGENT);
            imports.push(name.to_owned());
        }
    }
    imports.sort_unstable();
    let original = Original {
        program,
        is_from_source: false,
        has_16_bits: has_16_bits(module),
        root_signature: Vec::new(),
        exports,
        imports,
    };
    Ok(Interface { entries, resources, original: Some(Box::new(original)), ..Interface::default() })
}

/// The census does not look into vectors.
fn has_16_bits(module: &Module<'_>) -> bool {
    fn holds(ty: dxilc_llvm_glue::Type<'_>) -> bool {
        ty.bits() == 16 || ty.element().into_iter().chain(ty.fields()).any(holds)
    }
    let mut code = module.definitions().flat_map(FunctionValue::instructions);
    code.any(|it| it.operands().chain([it]).any(|value| holds(value.ty())))
}

fn denormals(function: FunctionValue<'_>) -> Option<Denormals> {
    match &*function.string_attribute(DENORMALS_ATTRIBUTE)? {
        "preserve" => Some(Denormals::Preserve),
        "ftz" => Some(Denormals::Flush),
        _ => None,
    }
}

fn entry(module: &Module<'_>, entry: &EntryPoint) -> Result<Entry> {
    let stage = Stage::of_kind(entry.stage.kind()).expect("an entry point has a stage");
    let function = module.function(&entry.function);
    let function = function.ok_or_else(|| Error::invalid("an entry point has no function"))?;
    let mut modes = Modes {
        workgroup_size: entry.stage.threads(),
        denormals: denormals(function),
        helpers_join_waves: function.string_attribute(HELPER_LANES_ATTRIBUTE).is_some(),
        tessellation: tessellation(&entry.stage),
        ..Modes::default()
    };
    match entry.stage {
        StageProperties::Compute { wave_size, .. } => modes.wave_size = wave_size.map(|it| it.min),
        StageProperties::Pixel { early_depth_stencil } => {
            modes.early_depth_stencil = early_depth_stencil
        }
        _ => {}
    }

    let third = match entry.stage.kind() {
        ShaderKind::Domain => (Direction::Input, Rate::Patch),
        ShaderKind::Mesh => (Direction::Output, Rate::Primitive),
        _ => (Direction::Output, Rate::Patch),
    };
    let sides = [(Direction::Input, Rate::Vertex), (Direction::Output, Rate::Vertex), third];
    let mut varyings = Vec::new();
    for (elements, (direction, rate)) in entry.signatures().into_iter().zip(sides) {
        let mut locations = 0..;
        for element in elements {
            for &index in &element.indices {
                let meaning = meaning(element.system_value, index);
                let meaning =
                    meaning.unwrap_or_else(|| Meaning::Location(locations.next().unwrap_or(0)));
                varyings.push(Varying { rate, ..varying(element, index, direction, meaning) });
            }
        }
    }
    Ok(Entry { name: entry.function.clone(), stage, varyings, modes })
}

fn tessellation(stage: &StageProperties) -> Option<Tessellation> {
    let (StageProperties::Hull { domain, input_control_points, .. }
    | StageProperties::Domain { domain, input_control_points }) = *stage
    else {
        return None;
    };
    let mut modes = Tessellation {
        domain: match domain {
            TessellatorDomain::IsoLine => Domain::Isolines,
            TessellatorDomain::Quad => Domain::Quads,
            _ => Domain::Triangles,
        },
        spacing: Spacing::Equal,
        clockwise: false,
        point_mode: false,
        input_points: input_control_points,
        output_points: 0,
        patch_function: None,
    };
    if let StageProperties::Hull {
        patch_function,
        output_control_points,
        partitioning,
        output,
        ..
    } = stage
    {
        modes.patch_function = Some(patch_function.clone());
        modes.output_points = *output_control_points;
        modes.clockwise = *output == TessellatorOutput::TriangleCw;
        modes.point_mode = *output == TessellatorOutput::Point;
        modes.spacing = match partitioning {
            TessellatorPartitioning::FractionalEven => Spacing::FractionalEven,
            TessellatorPartitioning::FractionalOdd => Spacing::FractionalOdd,
            _ => Spacing::Equal,
        };
    }
    Some(modes)
}

fn meaning(value: SystemValue, index: u32) -> Option<Meaning> {
    use SystemValue as S;
    Some(match value {
        S::Target => Meaning::Target(index),
        S::Position => Meaning::Position,
        S::ClipDistance => Meaning::ClipDistance,
        S::CullDistance => Meaning::CullDistance,
        S::VertexId => Meaning::VertexId,
        S::InstanceId => Meaning::InstanceId,
        S::PrimitiveId => Meaning::PrimitiveId,
        S::RenderTargetArrayIndex => Meaning::Layer,
        S::ViewportArrayIndex => Meaning::Viewport,
        S::IsFrontFace => Meaning::FrontFacing,
        S::SampleIndex => Meaning::SampleIndex,
        S::Coverage => Meaning::SampleMask,
        S::Depth => Meaning::Depth,
        S::DepthGreaterEqual => Meaning::DepthGreaterEqual,
        S::DepthLessEqual => Meaning::DepthLessEqual,
        S::StencilRef => Meaning::StencilReference,
        S::TessFactor => Meaning::OuterTessellation,
        S::InsideTessFactor => Meaning::InnerTessellation,
        S::ShadingRate => Meaning::ShadingRate,
        S::Barycentrics => Meaning::Barycentrics,
        S::CullPrimitive => Meaning::CullPrimitive,
        _ => return None,
    })
}

fn varying(element: &Element, index: u32, direction: Direction, meaning: Meaning) -> Varying {
    use dxil::Interpolation::*;
    let name = format!("{}{index}", element.name());
    Varying {
        semantic: Some((element.name().to_owned(), index)),
        interpolation: match element.interpolation {
            Constant => Interpolation::Flat,
            LinearNoPerspective | LinearNoPerspectiveCentroid | LinearNoPerspectiveSample => {
                Interpolation::NoPerspective
            }
            _ => Interpolation::Perspective,
        },
        sampling: match element.interpolation {
            LinearCentroid | LinearNoPerspectiveCentroid => Sampling::Centroid,
            LinearSample | LinearNoPerspectiveSample => Sampling::Sample,
            _ => Sampling::Center,
        },
        stream: element.stream,
        ..Varying::new(name, direction, meaning, component(element.component_type), element.columns)
    }
}

/// The nearest that shader IR has.
fn component(ty: ComponentType) -> Component {
    match ty {
        _ if ty.is_float() => Component::F32,
        ComponentType::I16 | ComponentType::I32 => Component::I32,
        ComponentType::I64 => Component::I64,
        ComponentType::U64 => Component::U64,
        _ => Component::U32,
    }
}

pub(super) fn resource(declared: &dxil::Resource, binding: Binding) -> Result<Resource> {
    use dxil::ResourceKind as Kind;
    let image = |shape| ResourceKind::Image {
        shape,
        texel: component(declared.element_type),
        channels: declared.components.clamp(1, 4),
        range: TexelRange::Any,
    };
    let kind = match declared.kind {
        Kind::Texture1D => image(ImageShape::D1),
        Kind::Texture1DArray => image(ImageShape::D1Array),
        Kind::Texture2D | Kind::FeedbackTexture2D => image(ImageShape::D2),
        Kind::Texture2DArray | Kind::FeedbackTexture2DArray => image(ImageShape::D2Array),
        Kind::Texture2DMS => image(ImageShape::D2Multisampled),
        Kind::Texture2DMSArray => image(ImageShape::D2MultisampledArray),
        Kind::Texture3D => image(ImageShape::D3),
        Kind::TextureCube => image(ImageShape::Cube),
        Kind::TextureCubeArray => image(ImageShape::CubeArray),
        Kind::TypedBuffer | Kind::TBuffer => image(ImageShape::Buffer),
        Kind::RawBuffer => ResourceKind::Buffer,
        Kind::StructuredBuffer => ResourceKind::StructuredBuffer { stride: declared.stride },
        Kind::CBuffer => ResourceKind::Uniforms { size: declared.cbuffer_size },
        Kind::Sampler => ResourceKind::Sampler { compare: declared.comparison_sampler },
        Kind::AccelerationStructure => ResourceKind::AccelerationStructure,
        Kind::Invalid => return Err(Error::invalid("a resource has no kind")),
    };
    Ok(Resource {
        count: if binding == Binding::Heap { None } else { declared.count },
        access: if declared.class == ResourceClass::Uav {
            Access::ReadWrite
        } else {
            Access::ReadOnly
        },
        coherent: declared.globally_coherent,
        rasterizer_ordered: declared.rasterizer_ordered,
        ..Resource::new(&declared.name, binding, kind)
    })
}
