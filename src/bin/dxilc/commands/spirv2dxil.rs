//! The command line of Mesa's `spirv2dxil`, which the program takes when it has that name.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser};
use dxilc::{Compiler, DrawBase, Form, Options, ShaderModel, Stage, ValidatorVersion};

use crate::failure::{Failure, Message, Result, Severity, Status};
use crate::report::Reporter;
use crate::values::StageName;
use crate::{files, foreign};

/// Compiles SPIR-V to DXIL, with the flags of Mesa's spirv2dxil. -s, -e and -o hold for the files after them.
/// Several files are linked.
#[derive(Parser)]
#[command(name = "spirv2dxil", version, args_override_self = true)]
struct Arguments {
    /// vertex, tess-ctrl, tess-eval, geometry, fragment or compute [default: fragment]
    #[arg(short, long, hide_possible_values = true)]
    stage: Vec<StageName>,
    /// The entry point [default: main]
    #[arg(short, long, value_name = "NAME")]
    entry: Vec<String>,
    /// Where the container goes; without it nothing is written
    #[arg(short, long, value_name = "FILE")]
    output: Vec<PathBuf>,
    /// Shader model 6.N, or that of the validator if it is older
    #[arg(short = 'm', long, value_name = "N", default_value_t = 2)]
    shadermodel: u32,
    /// Validator version 1.N
    #[arg(short = 'x', long, value_name = "N", default_value_t = 4)]
    validatorver: u32,
    /// Has DXC or dxil.dll validate each container
    #[arg(short, long)]
    validate: bool,
    /// Prints the shader IR
    #[arg(short, long)]
    debug: bool,
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
}

struct Conversion<'a> {
    input: &'a PathBuf,
    output: Option<&'a PathBuf>,
    options: Options,
}

pub fn run(words: Vec<OsString>, reporter: &Reporter) -> Result<()> {
    let parse = |matches| Ok((Arguments::from_arg_matches(&matches)?, matches));
    let (arguments, matches) =
        match Arguments::command().try_get_matches_from(words).and_then(parse) {
            Ok(parsed) => parsed,
            Err(error) => return crate::print_usage(&error),
        };
    let shaders = arguments.shaders(&matches)?;
    let outputs = shaders.iter().filter_map(|shader| shader.output);
    files::refuse_clashes(arguments.files.iter().map(AsRef::as_ref), outputs.map(AsRef::as_ref))?;

    let read =
        |shader: &Conversion| -> Result<_> { Ok(dxilc::spirv_words(&files::read(shader.input)?)?) };
    let modules = shaders.iter().map(|shader| read(shader).map_err(|it| it.in_file(shader.input)));
    let modules = modules.collect::<Result<Vec<_>>>()?;
    let stages: Vec<_> =
        modules.iter().zip(&shaders).map(|(spirv, it)| (&spirv[..], &it.options)).collect();
    let (mut compiler, mut contents) = (Compiler::new(), Vec::new());
    let outputs = match stages[..] {
        [(spirv, options)] => compiler.compile(spirv, options).map(|output| vec![output]),
        _ => compiler.link(&stages),
    };
    let outputs = outputs.map_err(|error| {
        let input = shaders[error.stage_index().unwrap_or(0)].input;
        Failure::from(error).in_file(input)
    })?;
    for ((Conversion { input, output, options }, spirv), compiled) in
        shaders.iter().zip(&modules).zip(outputs)
    {
        // The IR is that of the stage by itself, which some tessellation shaders lack the modes for.
        if arguments.debug {
            reporter.note(
                compiler
                    .emit(spirv, options, Form::Legal)
                    .unwrap_or_else(|error| error.to_string()),
            );
        }
        let warnings =
            compiled.warnings().iter().map(|warning| Message::from(warning).in_file(input));
        reporter.show(Severity::Warning, &warnings.collect::<Vec<_>>());
        if arguments.validate {
            foreign::validate(compiled.bytes(), None, Status::Bug)
                .map_err(|failure| failure.in_file(input))?;
        }
        contents.extend(output.map(|path| (path.as_path(), compiled.into_bytes())));
    }
    files::write_all(&contents)
}

impl Arguments {
    fn shaders(&self, matches: &ArgMatches) -> Result<Vec<Conversion<'_>>> {
        let mut shared = Options::default();
        shared.validator_version = ValidatorVersion::new(1, self.validatorver)?;
        shared.shader_model = Some(ShaderModel::new(6, self.shadermodel.min(self.validatorver))?);
        shared.bindings.declared_read_only_as_srv = true;
        shared.vertex_semantic = Some("TEXCOORD".into());
        let has_native_base = shared.shader_model >= Some(ShaderModel::V6_8);
        shared.draw_base = if has_native_base { DrawBase::Native } else { DrawBase::Zero };

        let places = |flag| matches.indices_of(flag).into_iter().flatten();
        let last_file = places("files").last().unwrap_or(0);
        // Mesa ignores a flag after the last file. With one file there is no doubt what it means.
        let is_single = self.files.len() == 1;
        if !is_single
            && ["stage", "entry", "output"]
                .into_iter()
                .flat_map(places)
                .any(|place| place > last_file)
        {
            return Err(Failure::wrong_call(
                "-s, -e and -o must come before the file that they are for",
            ));
        }
        let shaders = self.files.iter().zip(places("files")).map(|(input, file)| {
            let latest = |flag| {
                places(flag).take_while(|&place| is_single || place < file).count().checked_sub(1)
            };
            let mut options = shared.clone();
            options.stage =
                Some(latest("stage").map_or(Stage::Fragment, |index| self.stage[index].into()));
            options.entry_point =
                Some(latest("entry").map_or("main", |index| &self.entry[index]).into());
            Conversion { input, output: latest("output").map(|index| &self.output[index]), options }
        });
        Ok(shaders.collect())
    }
}
