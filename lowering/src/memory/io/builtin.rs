//! Built-in variables: which travel in a signature, and how the value of an input is had.

use super::layout::Qualifiers;
use crate::DrawBase;
use crate::state::{Ballot, Lowerer, Result, Stop, Wire};
use dxilc_llvm_glue::{Opcode, Value};
use dxilc_ops::SpirvBinding;
use dxilc_shader_ir::{
    Component, Direction, Domain, Interpolation, Intrinsic, Meaning, Rate, Sampling, Stage,
    Varying, runtime_data,
};
use rspirv::spirv::BuiltIn;

impl<'c> Lowerer<'_, 'c> {
    /// Declares the varying that carries a built-in of `count` scalars, if one does.
    pub(super) fn builtin_varying(
        &mut self,
        builtin: BuiltIn,
        qualifiers: &Qualifiers,
        count: u32,
    ) -> Result<Option<u32>> {
        use {BuiltIn::*, Component::*, Direction::*};
        let mut varying = qualifiers.varying.clone();
        let is_fragment = self.stage() == Stage::Fragment;
        let (outer_factors, inner_factors) =
            match self.io.modes.tessellation.as_ref().map(|state| state.domain) {
                Some(Domain::Quads) => (4, 2),
                Some(Domain::Triangles) => (3, 1),
                _ => (2, 0),
            };
        (varying.meaning, varying.scalar, varying.components) = match (builtin, varying.direction) {
            (Position, _) if !is_fragment => (Meaning::Position, F32, 4),
            (FragCoord, Input) if is_fragment => {
                let position = self.fragment_position()?;
                // HLSL says where the position is taken, whatever it says of other inputs.
                if self.options.hlsl
                    && self.io.depth_bound.is_none()
                    && !self.options.force_sample_rate
                {
                    self.io.varyings[position as usize].sampling = varying.sampling;
                }
                return Ok(Some(position));
            }
            (ClipDistance | CullDistance, _) if count > 8 => {
                return Err(Stop::unsupported("Direct3D has eight clip and cull distances in all"));
            }
            (ClipDistance, _) => (Meaning::ClipDistance, F32, count as u8),
            (CullDistance, _) => (Meaning::CullDistance, F32, count as u8),
            (VertexIndex | VertexId, Input) if self.stage() == Stage::Vertex => {
                (Meaning::VertexId, U32, 1)
            }
            (InstanceIndex | InstanceId, Input) if self.stage() == Stage::Vertex => {
                (Meaning::InstanceId, U32, 1)
            }
            (PrimitiveId, direction) if is_fragment || direction == Output => {
                (Meaning::PrimitiveId, U32, 1)
            }
            (Layer, _) => (Meaning::Layer, U32, 1),
            (ViewportIndex, _) => (Meaning::Viewport, U32, 1),
            (PrimitiveShadingRateKHR, Output) | (ShadingRateKHR | FragSizeEXT, Input) => {
                (Meaning::ShadingRate, U32, 1)
            }
            (CullPrimitiveEXT, Output) => (Meaning::CullPrimitive, Bool, 1),
            (TessLevelOuter, _) => (Meaning::OuterTessellation, F32, outer_factors),
            (TessLevelInner, _) if inner_factors > 0 => {
                (Meaning::InnerTessellation, F32, inner_factors)
            }
            (FrontFacing, Input) if is_fragment => (Meaning::FrontFacing, U32, 1),
            (SampleMask, Output) if is_fragment => (Meaning::SampleMask, U32, 1),
            (FragDepth, Output) if is_fragment => {
                (self.io.depth_bound.unwrap_or(Meaning::Depth), F32, 1)
            }
            (FragStencilRefEXT, Output) if is_fragment => (Meaning::StencilReference, U32, 1),
            (_, Input)
                if let Some((interpolation, sampling)) =
                    barycentrics(builtin).filter(|_| is_fragment) =>
            {
                (varying.interpolation, varying.sampling) =
                    (interpolation, sampling.unwrap_or(varying.sampling));
                (Meaning::Barycentrics, F32, 3)
            }
            (PointSize, direction) if self.point_size_travels(direction) => {
                return self.point_size(varying).map(Some);
            }
            (PointSize, Output) => {
                self.warn("PointSize is dropped: points in Direct3D 12 are one pixel wide");
                return Ok(None);
            }
            (
                PrimitivePointIndicesEXT | PrimitiveLineIndicesEXT | PrimitiveTriangleIndicesEXT,
                Output,
            ) if self.stage() == Stage::Mesh => return Ok(None),
            (TessLevelInner, _) | (_, Input) => return Ok(None),
            (_, Output) => return Err(self.no_such_builtin(builtin)),
        };
        if matches!(builtin, TessLevelOuter | TessLevelInner) {
            varying.rate = Rate::Patch;
        } else if self.stage() == Stage::Mesh && varying.scalar != F32 {
            varying.rate = Rate::Primitive;
        }
        self.add_varying(varying).map(Some)
    }

    fn no_such_builtin(&self, builtin: BuiltIn) -> Stop {
        if matches!(builtin, BuiltIn::HitTriangleVertexPositionsKHR | BuiltIn::ClusterIDNV) {
            return Stop::needs_preview(format_args!("the built-in {builtin:?}"));
        }
        Stop::unsupported(format!(
            "{} in DXIL has nothing like the built-in {builtin:?}",
            self.stage().a_shader()
        ))
    }

    pub(super) fn fragment_position(&mut self) -> Result<u32> {
        let sampling = match self.io.depth_bound {
            _ if self.io.per_sample => Sampling::Sample,
            // The validator wants this of a shader that promises which way it moves its depth.
            Some(_) => Sampling::Centroid,
            None => Sampling::Center,
        };
        let position =
            Varying::new("FragCoord", Direction::Input, Meaning::Position, Component::F32, 4);
        self.add_varying(Varying {
            interpolation: Interpolation::NoPerspective,
            sampling,
            ..position
        })
    }

    /// The fragment's pixel.
    pub(crate) fn pixel(&mut self) -> Result<[Value<'c>; 2]> {
        if self.stage() != Stage::Fragment {
            return Err(Stop::invalid("only fragment shaders have input attachments"));
        }
        let (code, position) = (self.code, self.fragment_position()?);
        Ok([0, 1].map(|axis| {
            code.float_to_int(
                self.load_varying(position, axis, code.raw.i32.undef()),
                code.raw.i32,
                true,
            )
        }))
    }

    pub(crate) fn view_index(&mut self) -> Value<'c> {
        match self.options.view_index_from_runtime_data {
            true => self.runtime_word(runtime_data::VIEW_INDEX, self.code.raw.i32),
            false => self.code.call(Intrinsic::ViewId, &[]),
        }
    }

    /// Makes the shader run for each sample.
    pub(super) fn declare_sample_index(&mut self) -> Result<u32> {
        self.add_varying(Varying::new(
            "SampleId",
            Direction::Input,
            Meaning::SampleIndex,
            Component::U32,
            1,
        ))
    }

    pub(crate) fn sample_index(&mut self) -> Result<Value<'c>> {
        self.declare_sample_index().map(|_| self.code.call(Intrinsic::SampleIndex, &[]))
    }

    /// Direct3D counts vertices and instances from 0 in every draw.
    fn draw_base(&mut self, native: Intrinsic, offset: u32) -> Value<'c> {
        match self.options.draw_base {
            DrawBase::Zero => self.code.word(0),
            DrawBase::Automatic if self.options.hlsl => self.code.word(0),
            DrawBase::Native => self.code.call(native, &[]),
            DrawBase::Automatic if self.has_model(8) => self.code.call(native, &[]),
            _ => self.runtime_word(offset, self.code.raw.i32),
        }
    }

    /// A `float`, an `i32` or an `i1`.
    pub(super) fn builtin_input(
        &mut self,
        builtin: BuiltIn,
        wire: Wire,
        vertex: Value<'c>,
    ) -> Result<Value<'c>> {
        use BuiltIn::*;
        let (code, axis, stage) = (self.code, wire.component, self.stage());
        if let Some(varying) = wire.varying {
            // AMD's built-ins leave out the first weight.
            let skipped =
                u32::from(barycentrics(builtin).is_some_and(|(_, sampling)| sampling.is_some()));
            let value = self.load_varying(varying, (axis + skipped).min(7), vertex);
            return Ok(match builtin {
                FragCoord if axis == 3 && !self.options.hlsl => code.reciprocal(value),
                VertexIndex | VertexId => code
                    .add(value, self.draw_base(Intrinsic::StartVertex, runtime_data::FIRST_VERTEX)),
                InstanceIndex => code.add(
                    value,
                    self.draw_base(Intrinsic::StartInstance, runtime_data::BASE_INSTANCE),
                ),
                FragSizeEXT => code.shift(Opcode::Shl, code.word(1), code.shr_by(value, 2)),
                _ => value,
            });
        }
        let ask = |intrinsic| code.call(intrinsic, &[]);
        let tessellation =
            self.io.modes.tessellation.as_ref().map(|state| (state.domain, state.input_points));
        Ok(match (builtin, stage) {
            (PointSize, _) => {
                self.warn(
                    "the input PointSize is taken as 1: link the stages to have it passed on",
                );
                code.raw.f32.float(1.0)
            }
            (PointCoord, Stage::Fragment) => self.point_coord(axis)?,
            (TessLevelOuter | TessLevelInner, _) => code.raw.f32.zero(),
            (DeviceIndex, _) => code.word(0),
            (ViewIndex, _) => self.view_index(),
            (BaseVertex, Stage::Vertex) => {
                self.draw_base(Intrinsic::StartVertex, runtime_data::FIRST_VERTEX)
            }
            (BaseInstance, Stage::Vertex) => {
                self.draw_base(Intrinsic::StartInstance, runtime_data::BASE_INSTANCE)
            }
            (DrawIndex, _) if self.options.zero_draw_index => code.word(0),
            (DrawIndex, _) => self.runtime_word(runtime_data::DRAW_INDEX, code.raw.i32),
            (
                PrimitiveId,
                Stage::Geometry | Stage::TessellationControl | Stage::TessellationEvaluation,
            ) => ask(Intrinsic::PrimitiveId),
            (InvocationId, Stage::Geometry) => ask(Intrinsic::GeometryInstance),
            (InvocationId, _) if let Some(id) = self.io.invocation => id,
            (PatchVertices, _) if let Some((_, points)) = tessellation => code.word(points),
            (TessCoord, Stage::TessellationEvaluation) => match tessellation {
                Some((domain, _)) if axis < 2 || axis == 2 && domain == Domain::Triangles => {
                    code.call(Intrinsic::DomainLocation, &[code.raw.i8.int(axis.into())])
                }
                _ => code.raw.f32.zero(),
            },
            (SampleId, Stage::Fragment) => self.sample_index()?,
            (SamplePosition, Stage::Fragment) => code.offset(
                code.extract(
                    code.call(Intrinsic::SamplePosition, &[self.sample_index()?]),
                    axis % 2,
                ),
                0.5,
            ),
            (SampleMask, Stage::Fragment) if axis > 0 => code.word(0),
            // A shader that runs for each sample sees that sample alone in Vulkan, and all in Direct3D.
            (SampleMask, Stage::Fragment) if self.io.per_sample && !self.options.hlsl => code.and(
                ask(Intrinsic::Coverage),
                code.shift(Opcode::Shl, code.word(1), self.sample_index()?),
            ),
            (SampleMask, Stage::Fragment) => ask(Intrinsic::Coverage),
            (FullyCoveredEXT, Stage::Fragment) => code.mask(ask(Intrinsic::InnerCoverage), 1),
            (HelperInvocation, Stage::Fragment) => ask(Intrinsic::IsHelperLane),
            (FragSizeEXT, Stage::Fragment) => {
                let rate = self.add_varying(Varying::new(
                    "",
                    Direction::Input,
                    Meaning::ShadingRate,
                    Component::U32,
                    1,
                ))?;
                code.shift(
                    Opcode::Shl,
                    code.word(1),
                    code.mask(self.load_varying(rate, 0, vertex), 3),
                )
            }
            (SubgroupSize, _) => ask(Intrinsic::LaneCount),
            (SubgroupLocalInvocationId, _) => ask(Intrinsic::LaneIndex),
            (
                SubgroupEqMask | SubgroupGeMask | SubgroupGtMask | SubgroupLeMask | SubgroupLtMask,
                _,
            ) => {
                let (lane, count) = (ask(Intrinsic::LaneIndex), ask(Intrinsic::LaneCount));
                let (from, up_to) = match builtin {
                    SubgroupEqMask => (lane, code.plus(lane, 1)),
                    SubgroupGeMask => (lane, count),
                    SubgroupGtMask => (code.plus(lane, 1), count),
                    SubgroupLeMask => (code.word(0), code.plus(lane, 1)),
                    _ => (code.word(0), lane),
                };
                Ballot::below(code, up_to).without(code, Ballot::below(code, from)).0
                    [axis as usize % 4]
            }
            _ if stage.is_ray_tracing() => match super::ray::ray_input(code, builtin, axis) {
                Some(value) => value,
                None => {
                    let bound = self.bound_question(SpirvBinding::BUILT_IN, builtin as u32, 0)?;
                    let (function, effects) = bound.ok_or_else(|| self.no_such_builtin(builtin))?;
                    let lanes = code.lanes_of(code.call_added(function, effects, &[]));
                    lanes.get(axis as usize).copied().ok_or_else(crate::state::wrong_types)?
                }
            },
            _ if stage.has_workgroups() && axis < 3 => self.workgroup_input(builtin, axis)?,
            _ => return Err(self.no_such_builtin(builtin)),
        })
    }

    fn workgroup_input(&mut self, builtin: BuiltIn, axis: u32) -> Result<Value<'c>> {
        use BuiltIn::*;
        let (code, sizes) = (self.code, self.io.workgroup_size);
        let (size, threads) = (sizes[axis as usize], sizes.iter().product::<u32>());
        let along_axis = |intrinsic| code.call(intrinsic, &[code.word(axis)]);
        let flat_index = || code.call(Intrinsic::ThreadIndexInGroup, &[]);
        let per_wave =
            |count| code.divide(Opcode::UDiv, count, code.call(Intrinsic::LaneCount, &[]));
        Ok(match builtin {
            WorkgroupSize => code.word(size),
            NumWorkgroups => self.runtime_word(runtime_data::GROUP_COUNT + 4 * axis, code.raw.i32),
            WorkgroupId if self.options.base_group && self.stage() == Stage::Compute => code.add(
                along_axis(Intrinsic::GroupId),
                self.runtime_word(runtime_data::BASE_GROUP + 4 * axis, code.raw.i32),
            ),
            WorkgroupId => along_axis(Intrinsic::GroupId),
            LocalInvocationId if size == 1 => code.word(0),
            LocalInvocationId if self.io.flat_workgroup => {
                let below = code.word(sizes[..axis as usize].iter().product());
                code.divide(
                    Opcode::URem,
                    code.divide(Opcode::UDiv, flat_index(), below),
                    code.word(size),
                )
            }
            LocalInvocationId => along_axis(Intrinsic::ThreadIdInGroup),
            GlobalInvocationId if self.io.flat_workgroup || self.options.base_group => code.add(
                code.times(self.workgroup_input(WorkgroupId, axis)?, size),
                self.workgroup_input(LocalInvocationId, axis)?,
            ),
            GlobalInvocationId => along_axis(Intrinsic::ThreadId),
            LocalInvocationIndex => flat_index(),
            SubgroupId => per_wave(flat_index()),
            NumSubgroups => per_wave(code.plus(code.call(Intrinsic::LaneCount, &[]), threads - 1)),
            _ => return Err(self.no_such_builtin(builtin)),
        })
    }
}

/// How a built-in's weights are interpolated. AMD's names also say where.
fn barycentrics(builtin: BuiltIn) -> Option<(Interpolation, Option<Sampling>)> {
    use {BuiltIn::*, Interpolation::*, Sampling::*};
    Some(match builtin {
        BaryCoordKHR => (Perspective, None),
        BaryCoordNoPerspKHR => (NoPerspective, None),
        BaryCoordSmoothAMD => (Perspective, Some(Center)),
        BaryCoordSmoothCentroidAMD => (Perspective, Some(Centroid)),
        BaryCoordSmoothSampleAMD => (Perspective, Some(Sample)),
        BaryCoordNoPerspAMD => (NoPerspective, Some(Center)),
        BaryCoordNoPerspCentroidAMD => (NoPerspective, Some(Centroid)),
        BaryCoordNoPerspSampleAMD => (NoPerspective, Some(Sample)),
        _ => return None,
    })
}
