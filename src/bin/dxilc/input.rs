//! Reads one input file, whatever its language, and shows its source lines in messages.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use dxilc::{Compiler, DebugLevel, Form, Options, Output, Stage};
use dxilc_frontends::{self as frontends, Format, HlslFrontend, Language, Translator};

use crate::failure::{Failure, Message, Result};
use crate::{files, foreign, values};

/// The extensions that tell a stage by themselves.
const STAGE_EXTENSIONS: &[&str] = &[
    "vert", "tesc", "tese", "geom", "frag", "comp", "task", "mesh", "rgen", "rint", "rahit",
    "rchit", "rmiss", "rcall",
];

pub const CONTAINER_EXTENSIONS: &[&str] = &["dxil", "cso"];

#[derive(Args)]
#[command(next_help_heading = "Source")]
pub struct SourceFlags {
    /// The language, where neither the file's name nor its text tells
    #[arg(short = 'x', long)]
    language: Option<LanguageName>,
    /// Defines a macro, or sets an override of WGSL
    #[arg(short = 'D', long = "define", value_name = "NAME[=VALUE]")]
    pub defines: Vec<String>,
    /// A folder to search for included files
    #[arg(short = 'I', long = "include", value_name = "FOLDER")]
    include_folders: Vec<PathBuf>,
    /// What reads HLSL: `glslang` names the front end that is built in, and DXC takes all of HLSL
    #[arg(long, default_value = "glslang")]
    frontend: Frontend,
    /// DXC's library, program or folder [default: $DXILC_DXC, the Vulkan SDK, or PATH]
    #[arg(long, value_name = "PATH")]
    pub dxc: Option<PathBuf>,
    /// Compiles the .dxil and .cso containers in a folder too
    #[arg(long)]
    containers: bool,
    /// How HLSL stores the matrices that do not say
    #[arg(long, value_name = "ORDER", default_value = "column-major")]
    matrices: Order,
    /// Gives HLSL's half and minimum-precision types 16 bits
    #[arg(long)]
    enable_16bit_types: bool,
    /// The HLSL dialect, for DXC
    #[arg(long, value_name = "YEAR", value_parser = values::hlsl_version)]
    hlsl_version: Option<u16>,
    /// Takes HLSL's root signature from this macro, and not from [RootSignature]
    #[arg(long, value_name = "MACRO")]
    root_signature_define: Option<String>,
    /// The version of HLSL's root signature
    #[arg(long, value_name = "VERSION", default_value = "1.1")]
    root_signature_version: RootVersion,
    /// Taken as glslc takes it. It only makes --emit spirv refuse a version that is too new
    #[arg(long, hide = true, value_parser = ["vulkan", "vulkan1.0", "vulkan1.1", "vulkan1.2", "vulkan1.3", "vulkan1.4"])]
    target_env: Option<String>,
}

#[derive(ValueEnum, Clone, Copy)]
enum LanguageName {
    Glsl,
    Hlsl,
    Wgsl,
    /// Shader IR, as LLVM's text or bitcode
    Ir,
}

#[derive(ValueEnum, Clone, Copy)]
enum Frontend {
    Glslang,
    Dxc,
}

#[derive(ValueEnum, Clone, Copy, PartialEq)]
enum Order {
    ColumnMajor,
    RowMajor,
}

#[derive(ValueEnum, Clone, Copy, PartialEq)]
enum RootVersion {
    #[value(name = "1.0", alias = "rootsig_1_0")]
    V1_0,
    #[value(name = "1.1", alias = "rootsig_1_1")]
    V1_1,
}

/// As large as a module of SPIR-V may be.
const LARGEST_SHADER: u64 = 64 << 20;

/// Serves all inputs of a call, on any thread.
pub struct Reader {
    pub translator: Translator,
    pub options: frontends::Options,
    expects_ir: bool,
    takes_containers: bool,
    dxc: Option<PathBuf>,
}

#[derive(Default)]
pub struct Input {
    pub path: PathBuf,
    pub spirv: Vec<u32>,
    /// Shader IR, in place of `spirv`.
    pub ir: Option<Vec<u8>>,
    /// A container, likewise.
    pub dxil: Option<Vec<u8>>,
    /// The files that it includes.
    pub includes: Vec<PathBuf>,
    is_hlsl: bool,
    /// What the front end had to say.
    warnings: Vec<Message>,
    /// The file as it was read, unless it was SPIR-V.
    source: Option<Vec<u8>>,
}

impl SourceFlags {
    /// What `--emit spirv` writes.
    pub fn spirv_file(&self, input: &Input) -> Result<Vec<u8>> {
        let Some(version) = input.spirv.get(1) else {
            return Err(Failure::refused("this input does not pass through SPIR-V"));
        };
        let minor = version >> 8 & 0xff;
        let newest = match self.target_env.as_deref() {
            Some("vulkan" | "vulkan1.0") => 0,
            Some("vulkan1.1") => 3,
            Some("vulkan1.2") => 5,
            _ => minor,
        };
        if minor > newest {
            return Err(Failure::refused(format_args!(
                "the SPIR-V has version 1.{minor}, and that --target-env takes up to 1.{newest}"
            )));
        }
        Ok(input.spirv.iter().flat_map(|word| word.to_le_bytes()).collect())
    }
}

impl Reader {
    pub fn new(flags: &SourceFlags, target: &Options, is_library: bool) -> Self {
        let mut options = frontends::Options::default();
        options.language = flags.language.and_then(|name| match name {
            LanguageName::Glsl => Some(Language::Glsl),
            LanguageName::Hlsl => Some(Language::Hlsl),
            LanguageName::Wgsl => Some(Language::Wgsl),
            LanguageName::Ir => None,
        });
        options.stage =
            target.stage.map(Stage::kind).or(is_library.then_some(frontends::Stage::Library));
        options.entry.clone_from(&target.entry_point);
        options.model = target.shader_model.map(|model| (model.major() as u8, model.minor() as u8));
        flags.defines.iter().for_each(|definition| options.define(definition));
        options.include_folders.clone_from(&flags.include_folders);
        options.hlsl_frontend = match flags.frontend {
            Frontend::Glslang => HlslFrontend::Glslang,
            Frontend::Dxc => HlslFrontend::Dxc,
        };
        options.takes_dxil = !needs_spirv(target, is_library);
        options.debug_info = target.debug_info.level != DebugLevel::None;
        options.row_major = flags.matrices == Order::RowMajor;
        options.enable_16bit_types = flags.enable_16bit_types;
        options.hlsl_version = flags.hlsl_version;
        options.root_signature_define.clone_from(&flags.root_signature_define);
        options.root_signature_1_0 = flags.root_signature_version == RootVersion::V1_0;
        let expects_ir = matches!(flags.language, Some(LanguageName::Ir));
        let dxc = flags.dxc.clone();
        Self {
            translator: foreign::translator(dxc.as_deref()),
            options,
            expects_ir,
            takes_containers: flags.containers,
            dxc,
        }
    }

    /// Whether a file that is found in a folder is compiled. GLSL or HLSL whose stage nothing tells
    /// is taken for a file that others include.
    pub fn is_shader(&self, path: &Path) -> bool {
        // One that is not text is compiled, so that it gets a message.
        let has_pragma =
            || files::read_text(path).map_or(true, |text| text.contains("shader_stage"));
        let has_stage =
            || self.options.stage.or(frontends::Stage::from_path(path)).is_some() || has_pragma();
        files::has_extension(path, &["spv", "wgsl"])
            || files::has_extension(path, STAGE_EXTENSIONS)
            || self.takes_containers && files::has_extension(path, CONTAINER_EXTENSIONS)
            || files::has_extension(path, &["glsl", "hlsl"]) && has_stage()
    }

    pub fn read(&self, path: &Path) -> Result<Input> {
        self.translate(path, files::read_at_most(path, LARGEST_SHADER)?)
    }

    pub fn translate(&self, path: &Path, bytes: Vec<u8>) -> Result<Input> {
        let path = if files::is_standard_stream(path) {
            files::name_of(path).into()
        } else {
            path.to_owned()
        };
        let format = frontends::detect(&path, &bytes);
        if format == Some(Format::Dxil) {
            return Ok(Input { path, dxil: Some(bytes), ..Input::default() });
        }
        let is_bitcode = format == Some(Format::LlvmBitcode);
        let looks_like_ir = is_bitcode || format == Some(Format::LlvmText);
        if self.expects_ir || (looks_like_ir && self.options.language.is_none()) {
            let decode = || frontends::decode(&bytes).map(String::into_bytes);
            let source = (!is_bitcode).then(decode).transpose();
            let source = source.map_err(|error| Failure::from(error).in_file(&path))?;
            let ir = foreign::screen_ir(source.clone().unwrap_or(bytes));
            let ir = ir.map_err(|failure| failure.in_file(&path))?;
            return Ok(Input { path, ir: Some(ir), source, ..Input::default() });
        }
        // The name is enough to say what is wrong with such a file.
        if files::has_extension(&path, &["spv"]) && format.is_none() {
            dxilc::spirv_words(&bytes)?;
        }
        let language = match format {
            Some(Format::Source(language)) => self.options.language.or(Some(language)),
            Some(Format::LlvmText) | None => self.options.language,
            Some(_) => None,
        };
        let translated = match language {
            Some(language @ (Language::Glsl | Language::Hlsl)) => {
                foreign::translate(&path, &bytes, language, &self.options, self.dxc.as_deref())
                    .map_err(|failure| failure.in_file(&path))?
            }
            _ => self.translator.translate(&path, &bytes, &self.options)?.into(),
        };
        Ok(Input {
            path,
            warnings: translated.warnings,
            spirv: translated.spirv,
            ir: None,
            dxil: translated.dxil,
            includes: translated.includes.into_iter().map(PathBuf::from).collect(),
            is_hlsl: translated.is_hlsl,
            source: language.map(|_| bytes),
        })
    }
}

/// Whether an option acts on what only SPIR-V tells, such as which resources have a register of their own.
fn needs_spirv(options: &Options, is_library: bool) -> bool {
    let Options { bindings, tessellation, .. } = options;
    let picks_from_library =
        options.stage.map_or(is_library && options.entry_point.is_some(), |it| it.is_ray_tracing());
    picks_from_library
        || (options.flip_y, options.flip_z, options.draw_base) != Default::default()
        || options.dispatch_base
        || options.force_sample_rate
        || options.view_index_from_runtime_data
        || options.view_index_to_layer
        || options.vertex_semantic.is_some()
        || tessellation.lower_left_origin
        || tessellation.point_mode
        || bindings.flat.is_some()
        || !(bindings.map.is_empty() && bindings.shifts.is_empty())
        || bindings.inferred_read_only_as_srv
}

impl Input {
    pub fn compile(&self, compiler: &mut Compiler, options: &Options) -> Result<Output> {
        let output = match (&self.ir, &self.dxil) {
            (Some(ir), _) => compiler.compile_ir(ir, options),
            (_, Some(dxil)) => compiler.compile_dxil(dxil, &self.adapt(options)),
            _ => compiler.compile(&self.spirv, &self.adapt(options)),
        };
        output.map_err(|error| self.failure(error))
    }

    pub fn emit(&self, compiler: &mut Compiler, options: &Options, form: Form) -> Result<String> {
        let text = match (&self.ir, &self.dxil) {
            (Some(ir), _) => compiler.emit_ir(ir, options, form),
            (_, Some(dxil)) => compiler.emit_dxil(dxil, &self.adapt(options), form),
            _ => compiler.emit(&self.spirv, &self.adapt(options), form),
        };
        text.map_err(|error| self.failure(error))
    }

    #[cfg(feature = "pipelines")]
    pub fn run_passes(
        &self,
        compiler: &mut Compiler,
        options: &Options,
        passes: &str,
    ) -> Result<String> {
        let ir = match &self.ir {
            Some(ir) => ir.clone(),
            None => self.emit(compiler, options, Form::ShaderIr)?.into(),
        };
        compiler.run_passes(&ir, options, passes).map_err(|error| self.failure(error))
    }

    /// The call's options, with what follows from this file's language.
    pub fn adapt(&self, options: &Options) -> Options {
        let mut options = options.clone();
        options.hlsl_conventions = self.is_hlsl;
        if self.is_hlsl && self.dxil.is_some() {
            // HLSL has no use for these by any route, so they get no warning.
            (options.specializations, options.tessellation) = Default::default();
        }
        options
    }

    /// The front end's warnings, and then those of the compile.
    pub fn warnings(&self, output: Option<&Output>) -> Vec<Message> {
        let late =
            output.into_iter().flat_map(Output::warnings).map(|warning| self.place(warning.into()));
        self.warnings.iter().cloned().chain(late).collect()
    }

    pub fn failure(&self, error: dxilc::Error) -> Failure {
        let Failure { status, messages } = error.into();
        Failure {
            status,
            messages: messages.into_iter().map(|message| self.place(message)).collect(),
        }
    }

    /// Names this file in a message, or adds the source line that it names.
    fn place(&self, mut message: Message) -> Message {
        match (&self.source, message.file.take()) {
            // SPIR-V may name any file, so the input is named too, and no line is read.
            (None, Some(file)) => {
                message.message += &format!(", in {}", self.path.display());
                message.file = Some(file);
            }
            (Some(source), file) if message.line.is_some() => {
                let named = file.as_deref().map_or(&*self.path, Path::new);
                message.source_line = self.source_line(source, named, message.line);
                message.file = file;
            }
            _ => (message.line, message.column) = (None, None),
        }
        message.in_file(&self.path)
    }

    fn source_line(&self, source: &[u8], file: &Path, line: Option<u32>) -> Option<String> {
        let is_named = |path: &Path| path == file || files::identity(path) == files::identity(file);
        let text = match is_named(&self.path) {
            true => frontends::decode(source).ok()?,
            false => files::read_text(self.includes.iter().find(|path| is_named(path))?).ok()?,
        };
        text.lines().nth(line?.checked_sub(1)? as usize).map(String::from)
    }
}
