//! The inputs that each target starts from, all made from the repository's files.

use std::fs;
use std::path::Path;

use dxilc::{Compiler, Form};
use dxilc_container::root_signature::RootVersion;
use dxilc_container::{Container, RootSignature};
use dxilc_frontends::{Language, Stage, Translator};
use dxilc_harness::{suite, tools};
use dxilc_ops::OpTable;

use crate::spirv::options;

/// Longer inputs take more time, and hold little that short ones lack.
const LONGEST: usize = 16_000;

/// Making them takes hundreds of compiles, so they are kept for later runs.
pub fn write_once(folder: &Path, make: fn() -> Vec<Vec<u8>>) {
    if !folder.join("0").exists() {
        for (index, seed) in make().iter().enumerate().rev() {
            fs::write(folder.join(index.to_string()), seed).unwrap();
        }
    }
}

fn short(inputs: impl Iterator<Item = impl Into<Vec<u8>>>) -> Vec<Vec<u8>> {
    inputs.map(Into::into).filter(|input| input.len() <= LONGEST).collect()
}

fn files(folders: &[&str], extension: &str) -> Vec<Vec<u8>> {
    let paths = folders.iter().flat_map(|folder| suite::files(folder, extension));
    short(paths.map(|path| fs::read(path).unwrap()))
}

/// The shaders of the tests that run, in every language. Some need options that they do not get.
fn modules() -> Vec<Vec<u32>> {
    let (translator, mut modules) = (Translator::new(), Vec::new());
    for path in suite::files("tests/run", "test") {
        for section in fs::read_to_string(path).unwrap().split("\nshader ").skip(1) {
            let (head, source) = section.split_once("\nend").unwrap().0.split_once('\n').unwrap();
            let [stage, language, ..] = Vec::from_iter(head.split(' '))[..] else { continue };
            let mut options = dxilc_frontends::Options::default();
            let short = stage.replace("tess-control", "tesc").replace("tess-eval", "tese");
            options.stage = Stage::from_name(&short.replace('-', ""));
            options.language = Language::from_name(language);
            modules.extend(match language {
                "spirv" => tools::assemble(source).ok(),
                _ => translator
                    .translate("a".as_ref(), source.as_bytes(), &options)
                    .ok()
                    .map(|it| it.spirv),
            });
        }
    }
    assert!(modules.len() > 200, "only {} shaders were translated", modules.len());
    modules
}

pub fn spirv() -> Vec<Vec<u8>> {
    short(modules().iter().map(|words| tools::bytes(words)))
}

pub fn ir() -> Vec<Vec<u8>> {
    let (mut compiler, options) = (Compiler::new(), options());
    let dump = |words: &Vec<u32>| compiler.emit(words, &options, Form::ShaderIr);
    let written = files(&["passes/tests", "tests/stored"], "ll");
    [short(modules().iter().flat_map(dump)), written].concat()
}

pub fn containers() -> Vec<Vec<u8>> {
    let folders = [
        "dxil/bitcode/tests/bitcode/shaders",
        "dxil/container/tests/shaders",
        "dxil/ops/tests/hlsl",
        "tests/all/dxil_input/shaders",
    ];
    let samples = folders.iter().flat_map(|folder| suite::compile_folder(folder, &[""]));
    short(samples.map(|sample| sample.bytes))
}

pub fn listings() -> Vec<Vec<u8>> {
    short(containers().iter().flat_map(|bytes| dxilc_inspect::listing(bytes, OpTable::standard())))
}

pub fn op_files() -> Vec<Vec<u8>> {
    files(&["dxil/ops/tests", "examples/ops", "tests/stored"], "td")
}

const EVERY_CLAUSE: &str = "RootFlags(ALLOW_STREAM_OUTPUT | DENY_HULL_SHADER_ROOT_ACCESS), \
    RootConstants(num32BitConstants = 3, b1, space = 2), CBV(b0, flags = DATA_STATIC), SRV(t9), \
    UAV(u9, visibility = SHADER_VISIBILITY_PIXEL), DescriptorTable(Sampler(s0, offset = 4)), \
    DescriptorTable(SRV(t0, numDescriptors = 4), UAV(u0, space = 1, numDescriptors = unbounded)), \
    StaticSampler(s7, filter = FILTER_ANISOTROPIC, mipLODBias = -1.5, maxLOD = 1e10)";

/// Both as text and as parts.
pub fn root_signatures() -> Vec<Vec<u8>> {
    let read = |bytes: &Vec<u8>| RootSignature::of_container(&Container::read(bytes).ok()?).ok()?;
    let signatures = containers().iter().filter_map(read).collect::<Vec<_>>();
    let every_clause = RootSignature::parse(EVERY_CLAUSE, RootVersion::V1_1).unwrap();
    let all = signatures.iter().chain([&every_clause]);
    short(all.flat_map(|it| [it.to_part(), it.to_string().into_bytes()]))
}
