//! Execution modes.

use crate::TessellationState;
use crate::instructions::allows_relaxing;
use crate::read::{Instruction, Kind, Target};
use crate::state::{Lowerer, Result, Stop, Val, wrong_types};
use dxilc_shader_ir::{
    Denormals, Domain, Geometry, Meaning, Mesh, Primitive, Spacing, Stage, Tessellation,
};
use rspirv::spirv::{BuiltIn, Decoration, ExecutionMode, FPRoundingMode, Op, StorageClass};

/// Of `SPV_KHR_opacity_micromap`, which is newer than rspirv.
const OPACITY_MICROMAP_ID: u32 = 6031;

/// What several modes say together.
#[derive(Default)]
struct Declared {
    workgroup_size: Option<[u32; 3]>,
    linear_derivatives: bool,
    input: Option<Primitive>,
    output: Option<Primitive>,
    vertices: Option<u32>,
    primitives: Option<u32>,
    instances: Option<u32>,
    tessellation: TessellationState,
}

impl Lowerer<'_, '_> {
    pub(super) fn read_modes(&mut self) -> Result<()> {
        let mut declared = Declared::default();
        self.io.has_derivatives = self.stage() == Stage::Fragment;
        for &inst in
            self.binary.modes.iter().filter(|inst| inst.optional(1) == Some(self.entry.function))
        {
            self.read_mode(inst, &mut declared).map_err(|stop| self.locate(stop, inst.at))?;
        }
        let missing =
            |what: &str| Stop::invalid(format!("the entry point does not declare its {what}"));
        match self.stage() {
            Stage::Fragment => {
                self.io.per_sample =
                    self.options.force_sample_rate || self.has_input_for_each_sample()
            }
            Stage::Geometry => {
                self.io.modes.geometry = Some(Geometry {
                    input: declared.input.ok_or_else(|| missing("input primitive"))?,
                    output: declared.output.ok_or_else(|| missing("output primitive"))?,
                    max_vertices: declared.vertices.ok_or_else(|| missing("OutputVertices"))?,
                    instances: declared.instances.unwrap_or(1).max(1),
                });
            }
            Stage::TessellationControl | Stage::TessellationEvaluation => {
                self.io.modes.tessellation = Some(self.tessellation(&declared)?)
            }
            Stage::Mesh => {
                self.io.modes.mesh = Some(Mesh {
                    output: declared.output.ok_or_else(|| missing("output primitive"))?,
                    max_vertices: declared.vertices.ok_or_else(|| missing("OutputVertices"))?,
                    max_primitives: declared
                        .primitives
                        .ok_or_else(|| missing("OutputPrimitivesEXT"))?,
                    payload_bytes: 0,
                });
            }
            _ => {}
        }
        if self.stage().has_workgroups() {
            let size = self
                .builtin_workgroup_size()?
                .or(declared.workgroup_size)
                .ok_or_else(|| missing("workgroup size"))?;
            self.set_workgroup_size(size, declared.linear_derivatives)?;
        }
        Ok(())
    }

    fn read_mode(&mut self, inst: Instruction<'_>, declared: &mut Declared) -> Result<()> {
        use ExecutionMode::*;
        let number = inst.word(2)?;
        if number == OPACITY_MICROMAP_ID {
            let enabled = *self.lanes(inst.word(3)?)?.first().ok_or_else(wrong_types)?;
            self.io.meets_micromaps = Some(self.require_constant(enabled)? != 0);
            return Ok(());
        }
        let mode = ExecutionMode::from_u32(number)
            .ok_or_else(|| Stop::unsupported(format!("execution mode {number} is unknown")))?;
        let mut operand = |index: usize| {
            let word = inst.word(3 + index)?;
            if inst.op == Op::ExecutionModeId { self.constant_word(word) } else { Ok(word) }
        };
        match mode {
            LocalSize | LocalSizeId => declared.workgroup_size = Some([operand(0)?, operand(1)?, operand(2)?]),
            SubgroupSize => self.io.modes.wave_size = Some(operand(0)?),
            DerivativeGroupQuadsKHR | DerivativeGroupLinearKHR => (self.io.has_derivatives, declared.linear_derivatives) = (true, mode == DerivativeGroupLinearKHR),
            Invocations => declared.instances = Some(operand(0)?),
            OutputVertices => declared.vertices = Some(operand(0)?),
            OutputPrimitivesEXT => declared.primitives = Some(operand(0)?),
            InputPoints => declared.input = Some(Primitive::Points),
            InputLines => declared.input = Some(Primitive::Lines),
            InputLinesAdjacency => declared.input = Some(Primitive::LinesWithAdjacency),
            InputTrianglesAdjacency => declared.input = Some(Primitive::TrianglesWithAdjacency),
            Triangles => (declared.input, declared.tessellation.domain) = (Some(Primitive::Triangles), Some(Domain::Triangles)),
            OutputPoints => declared.output = Some(Primitive::Points),
            OutputLineStrip | OutputLinesEXT => declared.output = Some(Primitive::Lines),
            OutputTriangleStrip | OutputTrianglesEXT => declared.output = Some(Primitive::Triangles),
            _ if declared.tessellation.note(mode) => {}
            EarlyFragmentTests => self.io.modes.early_depth_stencil = true,
            DepthGreater => self.io.depth_bound = Some(Meaning::DepthGreaterEqual),
            DepthLess => self.io.depth_bound = Some(Meaning::DepthLessEqual),
            PixelInterlockOrderedEXT
            | PixelInterlockUnorderedEXT
            | SampleInterlockOrderedEXT
            | SampleInterlockUnorderedEXT
            | ShadingRateInterlockOrderedEXT
            | ShadingRateInterlockUnorderedEXT => self.io.has_interlock = true,
            ContractionOff | SignedZeroInfNanPreserve => self.all_precise = true,
            FPFastMathDefault => self.all_precise |= !allows_relaxing(operand(1)?),
            DenormPreserve | DenormFlushToZero if operand(0)? == 32 => {
                self.io.modes.denormals = Some(if mode == DenormPreserve { Denormals::Preserve } else { Denormals::Flush });
                self.code.flushes.set(mode == DenormFlushToZero);
            }
            DenormFlushToZero => self.warn("DenormFlushToZero is dropped for halves and doubles: Direct3D keeps their denormals"),
            RoundingModeRTE if operand(0)? == 16 => self.half_rounding = Some(FPRoundingMode::RTE),
            RoundingModeRTZ => {
                if operand(0)? == 16 {
                    self.half_rounding = Some(FPRoundingMode::RTZ);
                }
                self.warn("RoundingModeRTZ is dropped, but for narrowing to halves: Direct3D's arithmetic rounds to nearest");
            }
            MaximallyReconvergesKHR => self.io.modes.helpers_join_waves = self.stage() == Stage::Fragment,
            Xfb => {
                self.io.modes.transform_feedback = true;
                self.warn("transform feedback is dropped: in Direct3D the pipeline declares its stream output")
            }
            PostDepthCoverage => self.warn("PostDepthCoverage is dropped: Direct3D's input coverage is that before the depth test"),
            // Direct3D does these anyway, or they are only hints.
            OriginUpperLeft | DepthReplacing | DepthUnchanged | DenormPreserve | RoundingModeRTE | LocalSizeHint | LocalSizeHintId
            | StencilRefReplacingEXT | SubgroupUniformControlFlowKHR | QuadDerivativesKHR | RequireFullQuadsKHR
            | EarlyAndLateFragmentTestsAMD | StencilRefUnchangedFrontAMD | StencilRefGreaterFrontAMD | StencilRefLessFrontAMD
            | StencilRefUnchangedBackAMD | StencilRefGreaterBackAMD | StencilRefLessBackAMD => {}
            _ => return Err(Stop::unsupported(format!("DXIL has nothing like the execution mode {mode:?}"))),
        }
        Ok(())
    }

    fn tessellation(&mut self, declared: &Declared) -> Result<Tessellation> {
        let (own, given, is_control) = (
            declared.tessellation,
            self.options.tessellation,
            self.stage() == Stage::TessellationControl,
        );
        let unsaid = |what: &str| {
            Stop::unsupported(format!(
                "DXIL needs the {what} here, which this module leaves to others: link the stages, or pass --tessellation DOMAIN,SPACING,WINDING,POINTS"
            ))
        };
        let needed = |what| if is_control { Err(unsaid(what)) } else { Ok(()) };
        let state = own.or(given);
        // HLSL says how many points a patch has. Elsewhere the input arrays may be longer than it.
        let is_hlsl = self.options.hlsl || self.binary.is_from_hlsl_compiler();
        // GLSL declares its maximum, 32.
        let longest = self.input_array_length().filter(|&it| it < 32 || is_hlsl && it == 32);
        let points = longest.filter(|_| is_hlsl).or(given.input_points).or(longest);
        let points =
            if is_control { points } else { declared.vertices.or(given.output_points).or(points) };
        if is_control && points.is_none() && given.output_points.is_some() {
            self.warn("patches are taken to have as many points as the control shader writes: if not, pass --tessellation");
        }
        let points = points.or(given.output_points);
        let is_wound = state.domain != Some(Domain::Isolines) && !state.point_mode;
        let clockwise = match state.clockwise {
            None if is_wound => needed("winding").map(|()| false),
            known => Ok(known == Some(true)),
        };
        Ok(Tessellation {
            domain: state.domain.ok_or_else(|| unsaid("tessellation domain"))?,
            spacing: state
                .spacing
                .map_or_else(|| needed("spacing").map(|()| Spacing::Equal), Ok)?,
            clockwise: clockwise? != self.options.lower_left_domain,
            point_mode: state.point_mode,
            input_points: points.ok_or_else(|| unsaid("number of points in a patch"))?,
            output_points: declared.vertices.or(given.output_points).or(points).unwrap_or(1),
            patch_function: None,
        })
    }

    /// The length of the inputs that have an element for each point.
    fn input_array_length(&self) -> Option<u32> {
        let length = |&id: &u32| {
            let Val::Global(number) = self.def(id).val else { return None };
            let (variable, notes) =
                (&self.memory.variables[number as usize], &self.binary.decorations);
            let block = self.types[self.types.without_arrays(variable.ty)].id;
            let is_of_points = variable.class == StorageClass::Input
                && !notes.has(id, Decoration::Patch)
                && !notes.has(Target { id: block, member: Some(0) }, Decoration::Patch)
                && notes
                    .value(id, Decoration::BuiltIn)
                    .is_none_or(|it| it == BuiltIn::Position as u32);
            match self.types[variable.ty].kind {
                Kind::Array { length, .. } if is_of_points => length,
                _ => None,
            }
        };
        self.entry.interface.iter().filter_map(length).max()
    }

    fn has_input_for_each_sample(&self) -> bool {
        let has_sample_note = |id: u32| {
            self.binary.decorations.on(id).any(|note| note.decoration == Some(Decoration::Sample))
        };
        let block_of = |id: u32| {
            self.types
                [self.types.without_arrays(self.types.pointee(self.def(id).ty).unwrap_or_default())]
            .id
        };
        self.interface_builtins()
            .any(|builtin| matches!(builtin, BuiltIn::SampleId | BuiltIn::SamplePosition))
            || self
                .entry
                .interface
                .iter()
                .any(|&id| has_sample_note(id) || has_sample_note(block_of(id)))
    }

    /// A constant with the built-in `WorkgroupSize` overrides the execution mode.
    fn builtin_workgroup_size(&mut self) -> Result<Option<[u32; 3]>> {
        let is_size = |&id: &u32| {
            matches!(self.def(id).val, Val::Data(_))
                && self.binary.decorations.value(id, Decoration::BuiltIn)
                    == Some(BuiltIn::WorkgroupSize as u32)
        };
        let composites = self
            .declarations()
            .iter()
            .filter(|inst| matches!(inst.op, Op::ConstantComposite | Op::SpecConstantComposite));
        let Some(id) = composites.filter_map(|inst| inst.optional(2)).find(is_size) else {
            return Ok(None);
        };
        let sizes = self
            .lanes(id)?
            .into_iter()
            .map(|size| self.require_constant(size).map(|size| size as u32))
            .collect::<Result<Vec<_>>>()?;
        sizes.try_into().map(Some).map_err(|_| wrong_types())
    }

    fn set_workgroup_size(&mut self, size: [u32; 3], linear_derivatives: bool) -> Result<()> {
        let threads = size.into_iter().fold(1, u32::saturating_mul);
        if !(1..=1024).contains(&threads) {
            return Err(Stop::unsupported(format!(
                "the workgroup size is {size:?}, and Direct3D takes 1 to 1024 threads"
            )));
        }
        // Only in a single row does Direct3D put neighbouring threads in one wave, and four of them in a quad.
        let needs_one_row = size[2] > 64
            || linear_derivatives
            || !self.io.has_derivatives
                && self.interface_builtins().any(|builtin| builtin == BuiltIn::SubgroupId);
        self.io.flat_workgroup = needs_one_row && size[0] != threads;
        self.io.workgroup_size = size;
        self.io.modes.workgroup_size =
            Some(if self.io.flat_workgroup { [threads, 1, 1] } else { size });
        Ok(())
    }
}
