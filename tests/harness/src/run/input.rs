//! What the compiler is given for a test's shaders, and the reference that goes with that.

use std::borrow::Cow;
use std::fmt;

use clap::ValueEnum;
use dxilc_container::SystemValue;
use dxilc_inspect::Shader;

use super::compare::Contents;
use super::request::{Compile, Compiled, File, Level, Request, Stage};
use super::source::{Language, Source};
use super::{Error, Route, Runner, Test};

/// What the compiler is given for the shaders of a test.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
#[non_exhaustive]
pub enum Input {
    /// SPIR-V, made by glslang, DXC or spirv-as.
    Spirv,
    /// The text, for the front ends that are built in.
    Source,
    /// The text, with `--frontend dxc` for HLSL.
    Dxc,
    /// A container: DXC's for HLSL, and otherwise the compiler's own at -O0.
    Dxil,
    /// The LLVM IR that Clang makes of HLSL, optimized as Clang does by default.
    Clang,
    /// The same, before any of LLVM's passes.
    ClangOd,
}

impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.to_possible_value().expect("none is skipped").get_name())
    }
}

/// How a test went with one input.
#[doc(hidden)]
pub struct Judgement {
    pub outcome: Result<(), Error>,
    /// What went wrong with DXC's own DXIL. The outcome then rests on the expected values alone.
    pub reference_fault: Option<Error>,
}

/// One item for each shader of each pass.
type ByPass<T> = Vec<Vec<T>>;

impl Test {
    /// Replaces the test's `inputs` line, unless none is given.
    pub fn take_inputs(&mut self, inputs: &[Input]) {
        if !inputs.is_empty() {
            self.inputs = inputs.to_vec();
        }
    }

    /// The inputs that the test is run with.
    pub fn inputs(&self) -> Vec<Input> {
        if self.inputs.is_empty() { vec![self.natural_input()] } else { self.inputs.clone() }
    }

    /// Holds the outcome for an input against the test's `refused` lines.
    #[doc(hidden)]
    pub fn settle(&self, input: Input, outcome: Result<(), Error>) -> Result<(), Error> {
        let Some((_, text)) = self.refusals.iter().find(|(own, _)| *own == input) else {
            return outcome;
        };
        match outcome {
            Err(Error::Compiler(message)) if message.contains(text) => Ok(()),
            Err(Error::Compiler(message)) => {
                Err(Error::Compiler(format!("{message}\nThe test wants it to say `{text}`")))
            }
            Ok(()) | Err(Error::LeftOut(_)) => {
                Err(Error::Test(format!("it compiles, and should be refused with `{text}`")))
            }
            other => other,
        }
    }

    /// Only dxilc makes SPIR-V of WGSL.
    fn natural_input(&self) -> Input {
        if self.has(Language::Wgsl) { Input::Source } else { Input::Spirv }
    }

    fn shaders(&self) -> impl Iterator<Item = &Source> {
        self.sources.iter().flat_map(|sources| &sources.shaders)
    }

    fn has(&self, language: Language) -> bool {
        self.shaders().any(|source| source.is_in(language))
    }

    fn is_all_hlsl(&self) -> bool {
        self.shaders().all(|source| source.is_in(Language::Hlsl) || source.is_covering_triangle())
    }

    /// `request` makes the request for a pass, given its number.
    fn compile_passes<'a>(
        &'a self,
        level: Level,
        compile: &Compile,
        request: impl Fn(usize, Request<'a>) -> Request<'a>,
    ) -> Result<ByPass<Compiled>, Error> {
        let compile_pass = |(pass, sources): (usize, &'a super::Sources)| {
            let (link, flags, constants) = (self.link, &self.flags[..], &sources.constants[..]);
            let empty = Request { modules: Vec::new(), files: &[], link, flags, constants, level };
            match compile(&request(pass, empty)) {
                Ok(compiled) if compiled.len() == sources.shaders.len() => Ok(compiled),
                Ok(_) => Err(Error::Compiler(format!("at {level}: not one container a shader"))),
                Err(why) => Err(Error::Compiler(format!("at {level}: {why}"))),
            }
        };
        self.sources.iter().enumerate().map(compile_pass).collect()
    }
}

/// A test's shaders, in the form that the compiler gets.
pub(super) enum Given {
    Modules(ByPass<Vec<u32>>),
    Texts(ByPass<File>),
    /// DXC's containers, or with `ours` those that the test's flags have already shaped.
    Containers {
        dxil: ByPass<Compiled>,
        ours: bool,
    },
}

impl Given {
    pub fn compile(
        &self,
        test: &Test,
        level: Level,
        compile: &Compile,
    ) -> Result<ByPass<Compiled>, Error> {
        let stages = |pass: usize| test.plan.passes[pass].shaders.iter().map(|shader| shader.stage);
        match self {
            Self::Modules(spirv) => test.compile_passes(level, compile, |pass, request| {
                let modules = stages(pass).zip(spirv[pass].iter().map(Vec::as_slice)).collect();
                Request { modules, ..request }
            }),
            Self::Texts(files) => {
                let mut dxil = test.compile_passes(level, compile, |pass, request| Request {
                    files: &files[pass],
                    ..request
                })?;
                // The host binds where the HLSL says, whatever the compiler reports.
                for (compiled, source) in dxil.iter_mut().flatten().zip(test.shaders()) {
                    if source.is_in(Language::Hlsl) {
                        compiled.placements.clone_from(&test.hlsl_placements);
                    }
                }
                Ok(dxil)
            }
            Self::Containers { dxil: given, ours } => {
                let file = |(stage, it): (Stage, &Compiled)| {
                    File::new(stage, "dxil", it.container.clone(), Vec::new())
                };
                let files = given.iter().enumerate().map(|(n, it)| stages(n).zip(it).map(file));
                let files: ByPass<File> = files.map(Iterator::collect).collect();
                let mut dxil = test.compile_passes(level, compile, |pass, request| Request {
                    files: &files[pass],
                    link: false,
                    flags: if *ours { &[] } else { request.flags },
                    constants: &[],
                    ..request
                })?;
                // The result must fit where its input did.
                for (compiled, input) in dxil.iter_mut().flatten().zip(given.iter().flatten()) {
                    compiled.placements.clone_from(&input.placements);
                }
                Ok(dxil)
            }
        }
    }
}

impl Runner {
    /// Runs the reference for one input, and then each level. An error means that nothing could be
    /// judged.
    #[doc(hidden)]
    pub fn run_from(
        &mut self,
        test: &Test,
        input: Input,
        levels: &[Level],
        compile: &Compile,
    ) -> Result<Judgement, Error> {
        let (mut original, mut reference_fault) = (None, None);
        let mut given = None;
        if input != Input::Spirv && test.is_all_hlsl() {
            let dxil = self.compile_with_dxc(test, self.route == Route::Direct3d);
            let judged = match dxil {
                Ok(dxil) => {
                    let judged = self.judge_reference(test, &dxil);
                    given =
                        (input == Input::Dxil).then_some(Given::Containers { dxil, ours: false });
                    judged
                }
                Err(fault) if input == Input::Dxil => return Err(Error::Test(fault.to_string())),
                Err(fault) => Err(fault),
            };
            match judged {
                Ok(contents) => original = Some(contents).filter(|_| !test.expected_only),
                Err(left_out @ Error::LeftOut(_)) if test.expectations.is_empty() => {
                    return Err(left_out);
                }
                Err(fault) if test.expectations.is_empty() => {
                    return Err(Error::Test(fault.to_string()));
                }
                Err(fault) => reference_fault = Some(fault),
            }
        } else if input == Input::Spirv || !(test.has(Language::Hlsl) || test.has(Language::Wgsl)) {
            let spirv = self.spirv(test)?;
            if !test.expected_only || levels.is_empty() {
                original = Some(self.run_original(test, &spirv)?);
            }
            given = (input == Input::Spirv).then_some(Given::Modules(spirv));
        } else if test.expectations.is_empty() {
            let why = "WGSL and a mix of languages have no reference, so the test needs `expect`";
            return Err(Error::Test(why.into()));
        }
        let given = match given.map_or_else(|| self.prepare(test, input, compile), Ok) {
            Err(not_run) if matches!(input, Input::Clang | Input::ClangOd) => return Err(not_run),
            given => given,
        };
        let outcome = given
            .and_then(|given| self.run_levels(test, &given, original.as_ref(), levels, compile));
        Ok(Judgement { outcome, reference_fault })
    }

    fn run_levels(
        &mut self,
        test: &Test,
        given: &Given,
        original: Option<&Contents>,
        levels: &[Level],
        compile: &Compile,
    ) -> Result<(), Error> {
        let (mut passed, mut outcome) = (Vec::new(), Ok(()));
        for &level in levels {
            let dxil = given.compile(test, level, compile)?;
            if !passed.contains(&dxil) {
                match self.judge(test, &dxil, original, &format!("at {level}")) {
                    // Another level may still be wrong.
                    Err(left_out @ Error::LeftOut(_)) => outcome = outcome.and(Err(left_out)),
                    judged => drop(judged?),
                }
                passed.push(dxil);
            }
        }
        outcome
    }

    pub(super) fn prepare(
        &self,
        test: &Test,
        input: Input,
        compile: &Compile,
    ) -> Result<Given, Error> {
        let lowest_model = self.route == Route::Direct3d;
        match input {
            Input::Spirv => self.spirv(test).map(Given::Modules),
            Input::Source | Input::Dxc => self
                .each_text(test, |stage, source| {
                    let file = source.to_file(stage, &self.dxc, input == Input::Dxc, lowest_model);
                    file.map_err(|why| Error::Test(format!("the {} shader: {why}", stage.name())))
                })
                .map(Given::Texts),
            Input::Clang | Input::ClangOd => self
                .each_text(test, |stage, source| {
                    let file = source.to_clang_file(stage, input == Input::Clang);
                    file.map_err(|why| Error::Test(format!("the {} shader: {why}", stage.name())))
                })
                .map(Given::Texts),
            Input::Dxil if test.is_all_hlsl() => Ok(Given::Containers {
                dxil: self.compile_with_dxc(test, lowest_model)?,
                ours: false,
            }),
            Input::Dxil => {
                let first = self.prepare(test, test.natural_input(), compile)?;
                let dxil = first.compile(test, Level::Unoptimized, compile)?;
                Ok(Given::Containers { dxil, ours: true })
            }
        }
    }

    /// DXC's own DXIL, signed. vkd3d has few models, so it gets the lowest that DXC takes: where
    /// the test names none, and with `lowest_model` always.
    pub(super) fn compile_with_dxc(
        &self,
        test: &Test,
        lowest_model: bool,
    ) -> Result<ByPass<Compiled>, Error> {
        self.each_text(test, |stage, source| {
            let is_open = self.route != Route::DxilSpirv && !source.names_profile();
            let not_hlsl = || Error::Test(format!("the {} shader is not HLSL", stage.name()));
            let container = source.to_dxil(stage, &self.dxc, lowest_model || is_open);
            let blame = |why: &dyn fmt::Display| Error::Compiler(format!("by DXC: {why}"));
            let mut container = container.ok_or_else(not_hlsl)?.map_err(|why| blame(&why))?;
            dxilc_container::sign(&mut container).map_err(|why| blame(&why))?;
            Ok(Compiled { container, placements: test.hlsl_placements.clone() })
        })
    }

    /// With both routes, the reference takes the first alone, as SPIR-V runs only once.
    fn judge_reference(&mut self, test: &Test, dxil: &[Vec<Compiled>]) -> Result<Contents, Error> {
        let contents = match self.route {
            Route::Direct3d => self.judge_through_direct3d(test, dxil, None, "from DXC")?,
            _ => self.judge_through_dxil_spirv(test, dxil, None, "from DXC")?,
        };
        test.require_effect(&contents).map_err(|why| Error::Test(format!("DXC's DXIL: {why}")))?;
        Ok(contents)
    }

    /// As [`Test::each_shader`], but HLSL gets a covering triangle in HLSL, whose outputs are in the
    /// order of its inputs.
    fn each_text<T>(
        &self,
        test: &Test,
        make: impl Fn(Stage, &Source) -> Result<T, Error>,
    ) -> Result<ByPass<T>, Error> {
        let passes = test.plan.passes.iter().zip(&test.sources);
        let pass = |(pass, sources): (&super::plan::Pass, &super::Sources)| {
            let mut shaders = Cow::from(&sources.shaders);
            if let [first, next, ..] = &sources.shaders[..]
                && first.is_covering_triangle()
                && next.is_in(Language::Hlsl)
            {
                let position_first = self.reads_position_first(pass.shaders[1].stage, next);
                shaders.to_mut()[0] = Source::covering_triangle_in_hlsl(position_first);
            }
            pass.shaders.iter().zip(&*shaders).map(|(it, source)| make(it.stage, source)).collect()
        };
        passes.map(pass).collect()
    }

    /// A shader that DXC refuses is reported when its own turn comes.
    fn reads_position_first(&self, stage: Stage, source: &Source) -> bool {
        let Some(Ok(container)) = source.to_dxil(stage, &self.dxc, false) else { return false };
        Shader::open(&container).is_ok_and(|shader| {
            let mut inputs = shader.declared.program.entry_points.iter().flat_map(|it| &it.inputs);
            inputs.next().is_some_and(|first| first.system_value == SystemValue::Position)
        })
    }
}
