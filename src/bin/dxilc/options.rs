//! The flags that decide the DXIL. Every subcommand that compiles takes them all.

use clap::{Args, ValueEnum};
use dxilc::{DeviceAddress, DrawBase, FlatLayout, Flip, Mapping, Optimization, Options, Register};
use dxilc::{Printf, ShaderModel, Shift, SpecValue, Stage, Tessellation, ValidatorVersion};

use crate::failure::{Failure, Result, Status};
use crate::input::{Reader, SourceFlags};
use crate::op_files::OpFiles;
use crate::values::{self, Profile, StageName};

#[derive(Args)]
pub struct CompileFlags {
    #[command(flatten)]
    target: TargetFlags,
    #[command(flatten)]
    pub op_files: OpFiles,
    #[command(flatten)]
    pub source: SourceFlags,
    #[command(flatten)]
    bindings: BindingFlags,
    #[command(flatten)]
    vulkan: VulkanFlags,
}

#[derive(Args)]
#[command(next_help_heading = "Target")]
struct TargetFlags {
    /// The entry point, where there are several
    #[arg(short = 'E', long, value_name = "NAME")]
    entry: Option<String>,
    /// The stage, where the file does not tell: vertex, fragment, compute, tesc, tese, geom, task,
    /// mesh, rgen, rint, rahit, rchit, rmiss or rcall
    #[arg(long, hide_possible_values = true)]
    stage: Option<StageName>,
    /// The stage and the shader model in one, as in ps_6_0
    #[arg(short = 'T', long, value_parser = values::profile)]
    profile: Option<Profile>,
    /// 6.0 to 6.9, or 6.10 as a preview [default: the lowest that the shader needs]
    #[arg(long, value_name = "6.N")]
    shader_model: Option<ShaderModel>,
    /// The validator whose rules the container follows, 1.4 to 1.9
    #[arg(long, value_name = "1.N", default_value_t)]
    validator_version: ValidatorVersion,
    /// The wave size that a compute shader requires, a power of two from 4 to 128
    #[arg(long, value_name = "N")]
    wave_size: Option<u32>,
    /// How hard to optimize, 0 to 3
    #[arg(short = 'O', value_name = "LEVEL", default_value = "2", value_parser = clap::value_parser!(u8).range(0..=3))]
    level: u8,
    /// LLVM passes to run in place of those of -O, in the syntax of `opt -passes`
    #[cfg(feature = "pipelines")]
    #[arg(long, value_name = "PIPELINE")]
    passes: Option<String>,
    /// Leaves out the rewrites that only avoid a fault of dxil-spirv, of vkd3d or of a driver
    #[arg(long)]
    no_workarounds: bool,
    /// Prints the shader IR to standard error after a pass, or after `all`
    #[arg(long, value_name = "PASS", value_delimiter = ',')]
    print_after: Vec<String>,
    /// Sets a specialization constant to true, false, a number, or a bit pattern after 0x
    #[arg(long, value_name = "ID=VALUE", value_parser = values::specialization)]
    spec: Vec<(u32, SpecValue)>,
    /// What becomes of debug printf
    #[arg(long, value_name = "MODE", default_value = "strip")]
    printf: PrintfMode,
    /// Stores a root signature that fits the shader in its container
    #[arg(long)]
    embed_root_signature: bool,
    /// Leaves the input's own root signature out of the container
    #[arg(long)]
    strip_root_signature: bool,
    /// Allows stream output in the root signature, and keeps unread outputs when linking
    #[arg(long)]
    stream_output: bool,
}

#[derive(Args)]
#[command(
    next_help_heading = "Bindings (by default the set is the space, and the binding the register)"
)]
struct BindingFlags {
    /// The register of one descriptor. With t, u, b or s before it, only for that class
    #[arg(long, value_name = "SET:BINDING=SPACE:REGISTER", value_parser = values::mapping)]
    bind: Vec<Mapping>,
    /// Adds N to the registers of class t, u, b or s
    #[arg(long, value_name = "[SET:]CLASS=N", value_parser = values::shift)]
    shift: Vec<Shift>,
    /// Puts all in one space, at the register set * PER_SET + binding * PER_BINDING
    #[arg(long, value_name = "SPACE,PER_SET,PER_BINDING", value_parser = values::flat_layout)]
    flat_registers: Option<FlatLayout>,
    /// Makes SRVs of storage images declared read-only, or of all that is never written
    #[arg(long, value_name = "WHICH")]
    read_only_as_srv: Option<ReadOnly>,
    /// The constant buffer of the push constants [default: 30:0]
    #[arg(long, value_name = "SPACE:REGISTER", value_parser = values::register)]
    push_constants: Option<Register>,
    /// The constant buffer of the runtime data [default: 31:0]
    #[arg(long, value_name = "SPACE:REGISTER", value_parser = values::register)]
    runtime_data: Option<Register>,
    /// The constant buffer of a ray-tracing shader's record [default: 29:0]
    #[arg(long, value_name = "SPACE:REGISTER", value_parser = values::register)]
    shader_record: Option<Register>,
    /// The UAV of --printf buffer [default: 28:0]
    #[arg(long, value_name = "SPACE:REGISTER", value_parser = values::uav_register)]
    printf_buffer: Option<Register>,
    /// The semantic of vertex inputs [default: TEXCOORD, or HLSL's own]
    #[arg(long, value_name = "NAME")]
    vertex_semantic: Option<String>,
    /// With `dxc`, HLSL's varyings get the registers that DXC gives them, so that stages of both link
    #[arg(long, value_name = "HOW", default_value = "location")]
    pack_varyings: Packing,
}

#[derive(Args)]
#[command(next_help_heading = "Vulkan's behaviour")]
struct VulkanFlags {
    /// Negates the position's y: always, by runtime-data, or for a mask of viewports such as 0x3
    #[arg(long, value_name = "WHEN", value_parser = values::flip)]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "always")]
    flip_y: Option<Flip>,
    /// Turns the position's z into w - z, likewise
    #[arg(long, value_name = "WHEN", value_parser = values::flip)]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "always")]
    flip_z: Option<Flip>,
    /// Where a draw's first vertex and instance come from [default: zero for HLSL, native with
    /// 6.8, else runtime-data]
    #[arg(long, value_name = "FROM")]
    draw_base: Option<Base>,
    /// Takes DrawIndex as 0
    #[arg(long)]
    zero_draw_index: bool,
    /// Adds the base of vkCmdDispatchBase, from the runtime data, to workgroup ids
    #[arg(long)]
    dispatch_base: bool,
    /// Runs a fragment shader for each sample
    #[arg(long)]
    force_sample_rate: bool,
    /// Reads ViewIndex from the runtime data, not from view instancing
    #[arg(long)]
    view_index_from_runtime_data: bool,
    /// Writes the view index to Layer
    #[arg(long)]
    view_index_to_layer: bool,
    /// With `heap`, a buffer device address is heap index << 32 | byte offset
    #[arg(long, value_name = "KIND", default_value = "refuse")]
    device_address: Address,
    /// What a tessellation shader leaves unsaid, as in triangles,equal,ccw,3
    #[arg(long, value_name = "DOMAIN,SPACING,WINDING,POINTS", value_parser = values::tessellation)]
    tessellation: Option<Tessellation>,
    /// The corner at which the tessellation domain has its origin
    #[arg(long, value_name = "CORNER", default_value = "upper-left")]
    tessellation_origin: Corner,
}

#[derive(ValueEnum, Clone, Copy, PartialEq)]
enum ReadOnly {
    Declared,
    Inferred,
}

#[derive(ValueEnum, Clone, Copy, PartialEq)]
enum Packing {
    Location,
    Dxc,
}

#[derive(ValueEnum, Clone, Copy)]
enum PrintfMode {
    Strip,
    Buffer,
    Op,
}

#[derive(ValueEnum, Clone, Copy)]
enum Base {
    Zero,
    RuntimeData,
    Native,
}

#[derive(ValueEnum, Clone, Copy)]
enum Address {
    Refuse,
    Heap,
}

#[derive(ValueEnum, Clone, Copy, PartialEq)]
enum Corner {
    UpperLeft,
    LowerLeft,
}

impl CompileFlags {
    pub fn to_options(&self) -> Result<Options> {
        let mut options = Options::default();
        self.target.apply(&mut options)?;
        options.ops = self.op_files.to_ops()?;
        options.debug_info.defines.clone_from(&self.source.defines);
        self.bindings.apply(&mut options);
        self.vulkan.apply(&mut options);
        Ok(options)
    }

    /// `options` is what `to_options` gave.
    pub fn to_reader(&self, options: &Options) -> Reader {
        let is_library = self.target.profile.is_some_and(|profile| profile.stage.is_none());
        let mut reader = Reader::new(&self.source, options, is_library);
        if let Some(minor) = self.target.profile.and_then(|profile| profile.root_signature) {
            let source = &mut reader.options;
            (source.root_signature_alone, source.root_signature_1_0) = (true, minor == 0);
            source.language = Some(dxilc_frontends::Language::Hlsl);
            source
                .root_signature_define
                .get_or_insert(source.entry.take().unwrap_or("main".into()));
        }
        reader
    }

    /// Whose fault a container is that the validator refuses. It knows no added op.
    pub fn status_if_invalid(&self) -> Status {
        if self.op_files.paths().next().is_some() { Status::Refused } else { Status::Bug }
    }

    /// What `-O` asks for, and the text of `--passes`.
    #[cfg(feature = "pipelines")]
    pub fn level_and_passes(&self) -> (Optimization, &str) {
        (self.target.optimization_level(), self.target.passes.as_deref().unwrap_or(""))
    }

    /// Whether the call is in DXC's manner.
    pub fn has_profile(&self) -> bool {
        self.target.profile.is_some()
    }
}

impl TargetFlags {
    fn optimization_level(&self) -> Optimization {
        match self.level {
            0 => Optimization::O0,
            1 => Optimization::O1,
            2 => Optimization::O2,
            _ => Optimization::O3,
        }
    }

    fn apply(&self, options: &mut Options) -> Result<()> {
        options.entry_point.clone_from(&self.entry);
        let (stage, profile) = (self.stage.map(Stage::from), self.profile);
        options.stage = agreed("--stage", stage, profile.and_then(|profile| profile.stage))?;
        options.shader_model =
            agreed("--shader-model", self.shader_model, profile.map(|profile| profile.model))?;
        options.validator_version = self.validator_version;
        options.wave_size = self.wave_size;
        options.optimization = self.optimization_level();
        options.no_workarounds = self.no_workarounds;
        #[cfg(feature = "pipelines")]
        if let Some(passes) = &self.passes {
            options.optimization = Optimization::Pipeline(dxilc::Pipeline::new(passes));
        }
        for pass in &self.print_after {
            options.hooks.push(dxilc::Hook::print_after(pass, |pass, text| {
                use std::io::Write;
                let _ = write!(std::io::stderr().lock(), "; after {pass}\n{text}\n");
            })?);
        }
        options.specializations.clone_from(&self.spec);
        options.printf = match self.printf {
            PrintfMode::Strip => Printf::Strip,
            PrintfMode::Buffer => Printf::Buffer,
            PrintfMode::Op => Printf::Op,
        };
        options.embed_root_signature = self.embed_root_signature;
        options.strip_root_signature = self.strip_root_signature;
        options.stream_output = self.stream_output;
        Ok(())
    }
}

fn agreed<T: PartialEq>(flag: &str, own: Option<T>, from_profile: Option<T>) -> Result<Option<T>> {
    match (own, from_profile) {
        (Some(own), Some(other)) if own != other => {
            Err(Failure::wrong_call(format_args!("{flag} and -T contradict each other")))
        }
        (own, other) => Ok(own.or(other)),
    }
}

impl BindingFlags {
    fn apply(&self, options: &mut Options) {
        let bindings = &mut options.bindings;
        bindings.map.clone_from(&self.bind);
        bindings.shifts.clone_from(&self.shift);
        bindings.flat = self.flat_registers;
        bindings.declared_read_only_as_srv = self.read_only_as_srv.is_some();
        bindings.inferred_read_only_as_srv = self.read_only_as_srv == Some(ReadOnly::Inferred);
        bindings.push_constants = self.push_constants.unwrap_or(bindings.push_constants);
        bindings.runtime_data = self.runtime_data.unwrap_or(bindings.runtime_data);
        bindings.shader_record = self.shader_record.unwrap_or(bindings.shader_record);
        bindings.printf_buffer = self.printf_buffer.unwrap_or(bindings.printf_buffer);
        options.vertex_semantic.clone_from(&self.vertex_semantic);
        options.dxc_packing = self.pack_varyings == Packing::Dxc;
    }
}

impl VulkanFlags {
    fn apply(&self, options: &mut Options) {
        options.flip_y = self.flip_y.unwrap_or_default();
        options.flip_z = self.flip_z.unwrap_or_default();
        options.draw_base = match self.draw_base {
            None => DrawBase::Automatic,
            Some(Base::Zero) => DrawBase::Zero,
            Some(Base::RuntimeData) => DrawBase::RuntimeData,
            Some(Base::Native) => DrawBase::Native,
        };
        options.zero_draw_index = self.zero_draw_index;
        options.dispatch_base = self.dispatch_base;
        options.force_sample_rate = self.force_sample_rate;
        options.view_index_from_runtime_data = self.view_index_from_runtime_data;
        options.view_index_to_layer = self.view_index_to_layer;
        options.device_address = match self.device_address {
            Address::Refuse => DeviceAddress::Refuse,
            Address::Heap => DeviceAddress::Heap,
        };
        options.tessellation = self.tessellation.unwrap_or_default();
        options.tessellation.lower_left_origin = self.tessellation_origin == Corner::LowerLeft;
    }
}
