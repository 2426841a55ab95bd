//! Runs many shaders through a `dxilc` command and onto a device, and counts those that are right.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Parser, Subcommand, ValueEnum};
use dxilc_harness::corpus::find_files;
use dxilc_harness::run::{
    self, Input, Judgement, Level, Request, Route, Runner, Stage, Test, generate, random_pipeline,
    try_command,
};
use dxilc_harness::tools;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Runs shaders compiled by dxilc, and checks their results.
#[derive(Parser)]
struct Arguments {
    #[command(subcommand)]
    suite: Suite,
    /// The dxilc command.
    #[arg(long, global = true, default_value = "dxilc", value_name = "PROGRAM")]
    compiler: PathBuf,
    /// More words for the compiler, such as "--device-address heap".
    #[arg(long, global = true, default_value = "", allow_hyphen_values = true)]
    flags: String,
    /// What the compiler is given [default: what each test says, or spirv]
    #[arg(long, global = true, value_delimiter = ',')]
    input: Vec<Input>,
    /// What to run.
    #[arg(long, global = true, default_value = "all", value_delimiter = ',')]
    level: Vec<Choice>,
    /// How the DXIL reaches a device.
    #[arg(long, global = true, default_value = "dxil-spirv")]
    route: Route,
    /// How many random pipelines `--level pipelines` takes.
    #[arg(long, global = true, default_value_t = 20, value_name = "COUNT")]
    pipelines: u64,
    /// Only the tests whose names contain this.
    #[arg(long, global = true, default_value = "")]
    only: String,
    /// Where the pictures of wrong draws go, a folder for each test.
    #[arg(long, global = true, default_value = "target/pictures", value_name = "FOLDER")]
    pictures: PathBuf,
}

#[derive(Subcommand)]
enum Suite {
    /// Test files, or all `.test` files under folders.
    Files {
        #[arg(required = true)]
        paths: Vec<PathBuf>,
    },
    /// Compute tests of LLVM's offload-test-suite.
    Offload {
        /// The suite's `test` folder.
        folder: PathBuf,
        /// A file that names the tests to run, one a line. Without it, all are run.
        #[arg(long)]
        list: Option<PathBuf>,
    },
    /// The `.frag.spv` files under a folder, drawn over made-up inputs.
    Fragments { folder: PathBuf },
    /// Random compute and fragment shaders. The test file of each that fails is printed.
    Generate {
        /// How many.
        count: u64,
        /// The first seed.
        #[arg(long, default_value_t = 0)]
        seed: u64,
        /// Prints the test files and runs nothing.
        #[arg(long)]
        print: bool,
    },
    /// Prints the random pipeline with this seed, for dxilc's --passes.
    Pipeline { seed: u64 },
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Choice {
    /// dxilc at -O0 to -O3, and with LLVM's default<O3>.
    All,
    /// dxilc at -O0 to -O3.
    Own,
    /// dxilc with -O0.
    O0,
    /// dxilc with -O1.
    O1,
    /// dxilc at its default level.
    Default,
    /// dxilc with -O3.
    OwnO3,
    /// dxilc with LLVM's default<O3>.
    O3,
    /// dxilc with LLVM's default<Os>, and with random pipelines from seed 0 up.
    Pipelines,
    /// DXC's own DXIL, for tests in HLSL.
    Dxc,
    /// The reference alone.
    Spirv,
}

impl Choice {
    fn levels(self, pipelines: u64) -> Vec<Level> {
        match self {
            Self::All => Level::ALL.to_vec(),
            Self::Own => vec![Level::Unoptimized, Level::O1, Level::Default, Level::O3],
            Self::O0 => vec![Level::Unoptimized],
            Self::O1 => vec![Level::O1],
            Self::OwnO3 => vec![Level::O3],
            Self::Default => vec![Level::Default],
            Self::O3 => vec![Level::LlvmO3],
            Self::Pipelines => {
                [Level::LlvmOs].into_iter().chain((0..pipelines).map(Level::Random)).collect()
            }
            Self::Spirv | Self::Dxc => Vec::new(),
        }
    }
}

const COLUMNS: [&str; 7] =
    ["right", "wrong", "refused", "invalid", "crashed", "not run", "left out"];

struct Session<'a> {
    arguments: &'a Arguments,
    runner: Runner,
    passed: usize,
    failed: usize,
    /// The number of tests for each reason why Direct3D 12 could not judge them.
    left_out: BTreeMap<String, usize>,
    /// By row and column of the table.
    counts: BTreeMap<(String, &'static str), usize>,
}

impl Session<'_> {
    /// Runs one test with each of its inputs, and says whether all passed or were left out.
    fn check(&mut self, name: &str, test: impl FnOnce() -> Result<Test>) -> bool {
        let Arguments { flags, pictures, level, input, only, .. } = self.arguments;
        if !name.contains(only) {
            return true;
        }
        let failed_before = self.failed;
        self.runner.leave_pictures_in(pictures.join(name.replace('/', "-")));
        match test() {
            Err(error) => self.record(name, Err(run::Error::Test(error.to_string()))),
            Ok(test) if level.contains(&Choice::Dxc) => {
                let outcome = self.runner.run_with_dxc(&test);
                self.record(name, outcome);
            }
            Ok(mut test) => {
                test.add_flags(flags.split_whitespace());
                test.take_inputs(input);
                test.inputs().into_iter().for_each(|input| self.run(name, &test, input));
            }
        }
        self.failed == failed_before
    }

    fn run(&mut self, name: &str, test: &Test, input: Input) {
        let Arguments { compiler, level, pipelines, .. } = self.arguments;
        let levels: Vec<_> = level.iter().flat_map(|choice| choice.levels(*pipelines)).collect();
        let refused = Cell::new(false);
        let compile = |request: &Request| {
            try_command(compiler, request).map_err(|error| {
                refused.set(matches!(error, dxilc_harness::Error::Rejected { .. }));
                error.to_string()
            })
        };
        let name = if input == Input::Spirv { name.into() } else { format!("{name} ({input})") };
        let (reference_fails, outcome) = match self.runner.run_from(test, input, &levels, &compile)
        {
            Ok(Judgement { reference_fault: Some(fault), .. }) if levels.is_empty() => {
                (true, Err(fault))
            }
            Ok(Judgement { outcome, reference_fault }) => {
                reference_fault.iter().for_each(|fault| println!("REFERENCE {name}: {fault}"));
                (reference_fault.is_some(), outcome)
            }
            Err(error) => (true, Err(error)),
        };
        let column = match &outcome {
            Ok(()) => "right",
            Err(run::Error::Wrong(_)) => "wrong",
            Err(run::Error::Compiler(_)) if refused.get() => "refused",
            Err(run::Error::Compiler(_)) if !levels.is_empty() => "crashed",
            Err(run::Error::Invalid(_)) => "invalid",
            Err(run::Error::LeftOut(_)) => "left out",
            Err(_) => "not run",
        };
        let row = format!("{input}, reference {}", if reference_fails { "fails" } else { "holds" });
        *self.counts.entry((row, column)).or_default() += 1;
        self.record(&name, if levels.is_empty() { outcome } else { test.settle(input, outcome) });
    }

    fn record(&mut self, name: &str, outcome: std::result::Result<(), run::Error>) {
        match outcome {
            Ok(()) => self.passed += 1,
            Err(run::Error::LeftOut(reason)) => {
                println!("LEFT OUT {name}: {reason}");
                *self.left_out.entry(reason).or_default() += 1;
            }
            Err(error) => {
                println!("FAILED {name}: {error}");
                self.failed += 1;
            }
        }
    }

    fn print_counts(&self) {
        let mut rows: Vec<_> = self.counts.keys().map(|(row, _)| row).collect();
        rows.dedup();
        if !rows.is_empty() {
            println!("{:24}{}", "input", COLUMNS.map(|column| format!("{column:>9}")).concat());
        }
        for row in rows {
            let count = |column| self.counts.get(&(row.clone(), column)).unwrap_or(&0);
            println!("{row:24}{}", COLUMNS.map(|column| format!("{:9}", count(column))).concat());
        }
    }

    fn check_files(
        &mut self,
        paths: &[PathBuf],
        read: impl Fn(&Path) -> Result<Test>,
    ) -> Result<()> {
        self.runner.cache_spirv_in(tools::folder()?.join("spirv-cache"));
        for path in paths {
            self.check(&path.to_string_lossy(), || read(path));
        }
        Ok(())
    }
}

/// Compiles a shader in this process. glslang takes a third of a second to start, and for
/// thousands of generated shaders that would be most of the cost.
fn compile_glsl(stage: Stage, text: &str) -> std::result::Result<Vec<u32>, String> {
    use glslang::*;
    let compiler = Compiler::acquire().ok_or("glslang does not start")?;
    let stage = match stage {
        Stage::Vertex => ShaderStage::Vertex,
        Stage::Fragment => ShaderStage::Fragment,
        _ => ShaderStage::Compute,
    };
    let source = ShaderSource::from(text);
    let target =
        Target::Vulkan { version: VulkanVersion::Vulkan1_3, spirv_version: SpirvVersion::SPIRV1_6 };
    let options = CompilerOptions { target, ..CompilerOptions::default() };
    ShaderInput::new::<(&str, Option<&str>)>(&source, stage, &options, None, None)
        .and_then(|input| compiler.create_shader(input)?.compile())
        .map_err(|error| error.to_string())
}

/// `path` itself if it is a file, or else the files under it whose names end so, sorted.
fn files(path: &Path, ending: &str) -> Result<Vec<PathBuf>> {
    let mut found = find_files(path)?;
    found.retain(|file| file == path || file.to_string_lossy().ends_with(ending));
    Ok(found)
}

fn read_text(path: &Path) -> Result<String> {
    Ok(dxilc_frontends::decode(&fs::read(path)?)?)
}

fn run(arguments: &Arguments) -> Result<bool> {
    let mut runner = Runner::new()?;
    runner.take_route(arguments.route)?;
    let mut session = Session {
        arguments,
        runner,
        passed: 0,
        failed: 0,
        left_out: BTreeMap::new(),
        counts: BTreeMap::new(),
    };
    match &arguments.suite {
        Suite::Files { paths } => {
            for path in paths {
                let read = |path: &Path| Ok(Test::parse(&read_text(path)?)?);
                session.check_files(&files(path, ".test")?, read)?;
            }
        }
        Suite::Offload { folder, list } => {
            let paths = match list {
                Some(list) => read_text(list)?.lines().map(|name| folder.join(name)).collect(),
                None => files(folder, ".test")?,
            };
            session.check_files(&paths, |path| Ok(Test::from_offload_suite(&read_text(path)?)?))?;
        }
        &Suite::Generate { count, seed, print: true } => {
            (seed..seed.saturating_add(count)).for_each(|seed| print!("{}", generate(seed)));
            return Ok(true);
        }
        &Suite::Pipeline { seed } => {
            println!("{}", random_pipeline(seed));
            return Ok(true);
        }
        &Suite::Generate { count, seed, print: false } => {
            for seed in seed..seed.saturating_add(count) {
                let text = generate(seed);
                // As in "seed 5, fragment", so that `--only` can pick a kind.
                let name = text.lines().find_map(|line| line.strip_prefix("# Generated from "));
                let name = name.unwrap_or_default().trim_end_matches('.');
                let as_text =
                    arguments.input.iter().any(|it| matches!(it, Input::Source | Input::Dxc));
                let compile = |stage, text: &str| (!as_text).then(|| compile_glsl(stage, text));
                if !session.check(name, || Ok(Test::parse(&text)?.compiled_by(compile)?)) {
                    println!("{text}");
                }
            }
        }
        Suite::Fragments { folder } => {
            let read = |path: &Path| Ok(Test::of_fragment_shader(tools::words(&fs::read(path)?)?)?);
            session.check_files(&files(folder, ".frag.spv")?, read)?;
        }
    }
    for (reason, count) in &session.left_out {
        println!("{count:4} left out: {reason}");
    }
    session.print_counts();
    let all = session.passed + session.failed + session.left_out.values().sum::<usize>();
    println!("{} of {all} passed", session.passed);
    Ok(session.failed == 0 && session.passed > 0)
}

fn main() -> ExitCode {
    match run(&Arguments::parse()) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}
