//! Runs compiled shaders, to show that they compute what their source says.
//!
//! DXIL goes through DXC's validator, then by a [`Route`] onto a device. The reference is the original
//! SPIR-V on lavapipe, or for some kinds of [`Input`] DXC's own DXIL.
//! `docs/running-shaders.md` describes the test files.
//!
//! ```no_run
//! use dxilc_harness::run::{Level, Runner, Test, compile_with_command};
//!
//! let test = Test::parse(&std::fs::read_to_string("blur.test")?)?;
//! Runner::new()?.run(&test, Level::ALL, &|request| compile_with_command("dxilc".as_ref(), request))?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod clang;
mod command;
mod compare;
mod conventions;
mod direct3d;
mod format;
mod generate;
mod input;
mod made_up;
mod offload;
mod parse;
mod picture;
mod pipelines;
mod plan;
#[doc(hidden)]
pub mod protocol;
mod reflect;
mod request;
mod side_by_side;
mod source;
mod statement;
mod values;
mod worker;

use std::collections::HashMap;
use std::path::PathBuf;

pub use self::command::{compile_with_command, try_command};
use self::compare::{Contents, Differences, Expectation, Likeness};
use self::direct3d::{Direct3D, Failure};
pub use self::generate::generate;
pub use self::input::{Input, Judgement};
pub use self::pipelines::random_pipeline;
use self::plan::Plan;
use self::protocol::Code;
pub use self::request::{
    Class, Compile, Compiled, Constant, File, Level, Placement, Request, Stage,
};
use self::source::Source;
use self::worker::Worker;
use crate::{Dxc, tools};

/// Why a test failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The test is at fault: its text, a shader in it, or the values that it expects of the reference.
    #[error("{0}")]
    Test(String),
    /// The compiler gave no container.
    #[error("not compiled {0}")]
    Compiler(String),
    /// The validator refused a container.
    #[error("invalid DXIL {0}")]
    Invalid(String),
    /// dxil-spirv, lavapipe or Direct3D 12 could not run the DXIL.
    #[error("not run {0}")]
    Execution(String),
    /// The DXIL is valid, but dxil-spirv made SPIR-V of it that spirv-val and lavapipe both refuse.
    #[error("not judged {0}")]
    Untranslated(String),
    /// The DXIL ran, and its results are wrong.
    #[error("wrong results {0}")]
    Wrong(String),
    /// Nothing was found wrong, but Direct3D 12 could not judge the test: its device lacks something
    /// that the test needs, or the test names a fault of vkd3d's.
    #[error("{0}")]
    LeftOut(String),
    /// A judge is missing, or a file could not be written.
    #[error(transparent)]
    Harness(#[from] crate::Error),
}

impl Error {
    fn with_input(mut self, input: Input) -> Self {
        use Error::*;
        if let Test(text) | Compiler(text) | Invalid(text) | Execution(text) | Wrong(text) =
            &mut self
            && input != Input::Spirv
        {
            *text = format!("with the input `{input}`, {text}");
        }
        self
    }
}

/// How DXIL reaches a device.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
#[non_exhaustive]
pub enum Route {
    /// Through dxil-spirv, onto lavapipe.
    #[default]
    DxilSpirv,
    /// Through the Direct3D 12 API: vkd3d's, or that of the program in DXILC_DIRECT3D.
    Direct3d,
    /// The first, then the second.
    Both,
}

/// Shaders, their inputs, and what they should give.
#[derive(Debug, Default)]
pub struct Test {
    plan: Plan,
    /// One for each pass of the plan.
    sources: Vec<Sources>,
    flags: Vec<String>,
    link: bool,
    inputs: Vec<Input>,
    /// Inputs that the compiler must refuse, and what it must say.
    refusals: Vec<(Input, String)>,
    expected_only: bool,
    /// Why vkd3d may get it wrong.
    vkd3d_fault: Option<String>,
    expectations: Vec<Expectation>,
    likenesses: Vec<Likeness>,
    /// Names for messages, by resource and offset.
    labels: HashMap<(usize, usize), String>,
    /// Where the HLSL itself puts its resources, for all inputs but SPIR-V.
    hlsl_placements: Vec<Placement>,
}

#[derive(Debug)]
struct Sources {
    shaders: Vec<Source>,
    constants: Vec<Constant>,
}

impl Test {
    /// Reads the text of a `.test` file.
    pub fn parse(text: &str) -> Result<Self, Error> {
        parse::parse(text.trim_start_matches('\u{feff}'))
    }

    /// The random test whose text is [`generate`]`(seed)`, with a compiler for compute shaders in GLSL
    /// that may be quicker to call than a new glslang process.
    pub fn generated(
        seed: u64,
        compile_glsl: impl Fn(&str) -> Result<Vec<u32>, String>,
    ) -> Result<Self, Error> {
        Self::parse(&generate(seed))?
            .compiled_by(|stage, text| (stage == Stage::Compute).then(|| compile_glsl(text)))
    }

    /// Replaces the text of each shader by the SPIR-V that `compile` gives for it, if any.
    #[doc(hidden)]
    pub fn compiled_by(
        mut self,
        compile: impl Fn(Stage, &str) -> Option<Result<Vec<u32>, String>>,
    ) -> Result<Self, Error> {
        for (pass, sources) in self.plan.passes.iter().zip(&mut self.sources) {
            for (shader, source) in pass.shaders.iter().zip(&mut sources.shaders) {
                if let Source::Text { text, .. } = source
                    && let Some(words) = compile(shader.stage, text)
                {
                    *source = Source::Binary(words.map_err(Error::Test)?);
                }
            }
        }
        Ok(self)
    }

    /// Reads a compute test of LLVM's offload-test-suite. It is judged by its expected buffers.
    pub fn from_offload_suite(text: &str) -> Result<Self, Error> {
        offload::parse(text).map_err(Error::Test)
    }

    /// Draws a fragment shader over made-up varyings, textures and buffers. Its pictures must be
    /// within 0.001, plus a thousandth of the value, of the original's.
    pub fn of_fragment_shader(spirv: Vec<u32>) -> Result<Self, Error> {
        made_up::fragment_test(spirv).map_err(Error::Test)
    }

    /// Adds words for the compiler, as a `flags` line does.
    pub fn add_flags(&mut self, flags: impl IntoIterator<Item = impl Into<String>>) {
        self.flags.extend(flags.into_iter().map(Into::into));
    }

    fn require_effect(&self, contents: &Contents) -> Result<(), &'static str> {
        if self.expectations.is_empty() && self.plan.is_untouched_in(contents) {
            return Err("it changes no buffer or texture, so there is nothing to compare");
        }
        Ok(())
    }

    /// Applies `make` to every shader, and gives the results by pass.
    fn each_shader<T>(
        &self,
        make: impl Fn(Stage, &Source) -> Result<T, Error>,
    ) -> Result<Vec<Vec<T>>, Error> {
        let passes = self.plan.passes.iter().zip(&self.sources);
        let shaders = passes.map(|(pass, sources)| pass.shaders.iter().zip(&sources.shaders));
        shaders
            .map(|pass| pass.map(|(shader, source)| make(shader.stage, source)).collect())
            .collect()
    }
}

/// Runs tests, one at a time. It keeps its judges open, so the second test costs less than the first.
pub struct Runner {
    dxc: Dxc,
    /// Opened for the first container of a model that DXC 1.8 lacks.
    wine: Option<crate::Wine>,
    worker: Worker,
    route: Route,
    /// Opened when a route first needs it.
    direct3d: Option<Direct3D>,
    pictures: Option<PathBuf>,
    cache: Option<PathBuf>,
}

impl Runner {
    /// Finds the judges.
    pub fn new() -> Result<Self, Error> {
        let (dxc, worker, route) = (Dxc::new()?, Worker::new()?, Route::default());
        Ok(Self { dxc, wine: None, worker, route, direct3d: None, pictures: None, cache: None })
    }

    /// Chooses how the DXIL of later tests is run, and finds the judges for that.
    pub fn take_route(&mut self, route: Route) -> Result<&mut Self, Error> {
        if route != Route::DxilSpirv && self.direct3d.is_none() {
            self.direct3d = Some(Direct3D::new()?);
        }
        self.route = route;
        Ok(self)
    }

    /// Names the folder where wrong textures are left as PNG files. By default none is written.
    pub fn leave_pictures_in(&mut self, folder: impl Into<PathBuf>) -> &mut Self {
        self.pictures = Some(folder.into());
        self
    }

    /// Names a folder that keeps the SPIR-V of shader sources from run to run.
    pub fn cache_spirv_in(&mut self, folder: impl Into<PathBuf>) -> &mut Self {
        self.cache = Some(folder.into());
        self
    }

    /// For each of the test's inputs, runs the reference, then the DXIL that `compile` makes at each
    /// level. With no levels, it checks only that the reference gives the expected values.
    pub fn run(&mut self, test: &Test, levels: &[Level], compile: &Compile) -> Result<(), Error> {
        let mut outcome = Ok(());
        for input in test.inputs() {
            let judgement = self.run_from(test, input, levels, compile)?;
            let settled = match judgement.reference_fault {
                Some(Error::LeftOut(_)) | None => test.settle(input, judgement.outcome),
                Some(_) if test.expected_only && !levels.is_empty() => {
                    test.settle(input, judgement.outcome)
                }
                Some(fault) => return Err(Error::Test(format!("the reference: {fault}"))),
            };
            match settled {
                Err(left_out @ Error::LeftOut(_)) => outcome = outcome.and(Err(left_out)),
                settled => settled.map_err(|error| error.with_input(input))?,
            }
        }
        outcome
    }

    /// Runs and judges the DXIL alone, and gives what it leaves in the buffer or texture `name`: for
    /// results that no `expect` can state.
    pub fn read_back(
        &mut self,
        test: &Test,
        level: Level,
        compile: &Compile,
        name: &str,
    ) -> Result<Vec<u8>, Error> {
        let index = test.plan.resources.iter().position(|resource| resource.name == name);
        let index = index.ok_or_else(|| Error::Test(format!("no resource is named `{name}`")))?;
        let dxil = self.prepare(test, test.inputs()[0], compile)?.compile(test, level, compile)?;
        Ok(self.judge(test, &dxil, None, &format!("at {level}"))?.swap_remove(index))
    }

    /// Runs DXC's own DXIL for a test written in HLSL. What fails here is no fault of another compiler.
    pub fn run_with_dxc(&mut self, test: &Test) -> Result<(), Error> {
        let original = (!test.expected_only).then(|| self.run_original(test, &self.spirv(test)?));
        let original = original.transpose()?;
        let dxil = self.compile_with_dxc(test, self.route != Route::DxilSpirv)?;
        self.judge(test, &dxil, original.as_ref(), "from DXC").map(drop)
    }

    fn spirv(&self, test: &Test) -> Result<Vec<Vec<Vec<u32>>>, Error> {
        test.each_shader(|stage, source| {
            let words = match &self.cache {
                Some(cache) => source.to_cached_spirv(stage, &self.dxc, cache),
                None => source.to_spirv(stage, &self.dxc),
            };
            words.map_err(|why| Error::Test(format!("the {} shader: {why}", stage.name())))
        })
    }

    fn run_original(&mut self, test: &Test, spirv: &[Vec<Vec<u32>>]) -> Result<Contents, Error> {
        let blame = |why| Error::Test(format!("the original SPIR-V: {why}"));
        let contents = self.worker.run(&test.plan, &Code::Spirv(spirv.to_vec())).map_err(blame)?;
        if let Some(report) = Differences::with_expectations(test, &contents).report() {
            return Err(blame(report));
        }
        test.require_effect(&contents).map_err(|why| blame(why.into()))?;
        Ok(contents)
    }

    fn validate(&mut self, container: &[u8]) -> crate::Result<()> {
        if !Dxc::is_too_old_for(container) {
            return self.dxc.validate(container);
        }
        let wine = self.wine.take().map_or_else(crate::Wine::new, Ok)?;
        self.wine.insert(wine).validate(container)
    }

    fn judge(
        &mut self,
        test: &Test,
        dxil: &[Vec<Compiled>],
        original: Option<&Contents>,
        origin: &str,
    ) -> Result<Contents, Error> {
        let shaders = test.plan.passes.iter().flat_map(|pass| &pass.shaders);
        for (shader, compiled) in shaders.zip(dxil.iter().flatten()) {
            let blame =
                |why| Error::Invalid(format!("{origin}, {} shader: {why}", shader.stage.name()));
            self.validate(&compiled.container).map_err(blame)?;
        }
        if self.route != Route::Direct3d {
            let ours = self.judge_through_dxil_spirv(test, dxil, original, origin)?;
            if self.route == Route::DxilSpirv {
                return Ok(ours);
            }
        }
        self.judge_through_direct3d(test, dxil, original, origin)
    }

    fn judge_through_dxil_spirv(
        &mut self,
        test: &Test,
        dxil: &[Vec<Compiled>],
        original: Option<&Contents>,
        origin: &str,
    ) -> Result<Contents, Error> {
        let ours = self.worker.run(&test.plan, &Code::Dxil(dxil.to_vec()));
        let ours = ours.map_err(|why| match self.fault_of_translation(test, dxil) {
            Some(fault) => Error::Untranslated(format!("{origin}: {fault}")),
            None => Error::Execution(format!("{origin}: {why}")),
        })?;
        let Some(mut report) = self.differences(test, original, &ours)? else { return Ok(ours) };
        if let Some(fault) = self.fault_of_translation(test, dxil) {
            report += &format!("\n  {fault}");
        }
        Err(Error::Wrong(format!("{origin}: {report}")))
    }

    fn judge_through_direct3d(
        &self,
        test: &Test,
        dxil: &[Vec<Compiled>],
        original: Option<&Contents>,
        origin: &str,
    ) -> Result<Contents, Error> {
        let direct3d = self.direct3d.as_ref().expect("opened with the route");
        let device = direct3d.name();
        let (blame, mut report): (fn(_) -> _, _) = match direct3d.run(&test.plan, dxil) {
            Ok(ours) => match self.differences(test, original, &ours)? {
                Some(report) => (Error::Wrong, report),
                None => return Ok(ours),
            },
            Err(Failure::Fault(why)) => (Error::Execution, why),
            Err(Failure::Lacks(lack)) => {
                return Err(Error::LeftOut(format!("{device} lacks {lack}")));
            }
        };
        if let Some(fault) = test.vkd3d_fault.as_ref().filter(|_| direct3d.is_vkd3d()) {
            return Err(Error::LeftOut(format!("vkd3d is at fault: {fault}")));
        }
        if let Some(objection) = direct3d.objection(dxil) {
            report += &format!("\n  {objection}");
        }
        Err(blame(format!("{origin}, on {device}: {report}")))
    }

    /// Describes what is wrong in the contents after a run of DXIL, and leaves its pictures.
    fn differences(
        &self,
        test: &Test,
        original: Option<&Contents>,
        ours: &Contents,
    ) -> Result<Option<String>, Error> {
        let mut differences = Differences::with_expectations(test, ours);
        if let Some(original) = original {
            differences.add_those_with_original(test, original, ours);
        }
        let Some(mut report) = differences.report() else { return Ok(None) };
        if let Some(folder) = &self.pictures {
            let paths = picture::write_all(folder, &test.plan, original, ours);
            for path in paths.map_err(crate::Error::from)? {
                report += &format!("\n  see {}", path.display());
            }
        }
        Ok(Some(report))
    }

    /// Whether dxil-spirv may be the cause of a failure: it cannot structure all valid control flow.
    fn fault_of_translation(&mut self, test: &Test, dxil: &[Vec<Compiled>]) -> Option<String> {
        let modules =
            self.worker.run(&test.plan, &Code::Translate(dxil.to_vec())).unwrap_or_default();
        let validate = |bytes: &Vec<u8>| tools::validate_spirv(&tools::words(bytes)?);
        let verdict = modules.iter().try_for_each(validate).err();
        verdict.map(|why| format!("dxil-spirv made invalid SPIR-V of it; {why}"))
    }
}
