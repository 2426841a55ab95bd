//! Debug information, as Microsoft's `dxcompiler.dll` gives it to PIX.

use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;

use dxilc::{Compiler, DebugLevel, PatchTable};
use dxilc_container::{Container, PartName, write_container};
use dxilc_harness::{Dxc, debugger::Debugger};

use super::*;
use crate::support::{code, compile_with, options};

pub static DEBUGGER: LazyLock<Debugger> = LazyLock::new(|| Debugger::new().unwrap());
static MICROSOFT: LazyLock<Dxc> = LazyLock::new(|| Dxc::microsoft().unwrap());

// The two languages have the same things on the same lines.
const HLSL_MAIN: &str = "// Größe
#include \"lib/fetch.hlsli\"
RWBuffer<float> seen : register(u3);
float4 main(float2 uv : UV) : SV_Target {
    float4 near = fetch(uv);
    float4 far = 0.5 *
        fetch(uv * SCALE);
    seen[1] = near.x * far.y;
    return near + far;
}
";
const HLSL_INCLUDE: &str = "Texture2D picture; SamplerState linear_filter;
float4 fetch(float2 at) {
    float2 moved = at + 0.25;
    return picture.Sample(linear_filter, moved);
}
";
const GLSL_MAIN: &str = "#version 450
#include \"lib/fetch.glsl\"
layout(binding = 3, r32f) uniform imageBuffer seen; layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour; void main() {
    vec4 near = fetch(uv);
    vec4 far = 0.5 *
        fetch(uv * SCALE);
    imageStore(seen, 1, vec4(near.x * far.y));
    colour = near + far;
}
";
const GLSL_INCLUDE: &str = "layout(binding = 0) uniform sampler2D picture;
vec4 fetch(vec2 at) {
    vec2 moved = at + 0.25;
    return texture(picture, moved);
}
";

fn shaders() -> Folder {
    let folder = Folder::new();
    folder.write("s.frag.hlsl", HLSL_MAIN);
    folder.write("lib/fetch.hlsli", HLSL_INCLUDE);
    folder.write("s.frag", GLSL_MAIN);
    folder.write("lib/fetch.glsl", GLSL_INCLUDE);
    folder
}

fn part(container: &[u8], name: PartName) -> Option<&[u8]> {
    Container::read(container).unwrap().part(name).map(|part| part.data)
}

/// The container without what only tools read, and so without a digest.
fn stripped(container: &[u8]) -> Vec<u8> {
    let for_tools = [PartName::DEBUG_PROGRAM, PartName::DEBUG_NAME, PartName::STATISTICS];
    let parts = Container::read(container).unwrap().parts.into_iter();
    write_container(parts.filter(|it| !for_tools.contains(&it.name)).map(|it| (it.name, it.data)))
        .unwrap()
}

/// For the calls of an op in Microsoft's disassembly: each line, and those of the calls that led there.
fn lines_of(op: &str, container: &[u8]) -> BTreeSet<Vec<u32>> {
    let listing = MICROSOFT.disassemble(container).unwrap();
    let nodes: HashMap<_, _> = listing.lines().filter_map(|it| it.split_once(" = ")).collect();
    fn after<'a>(text: &'a str, key: &str) -> Option<&'a str> {
        text.split_once(key)?.1.split([',', ')', ' ']).next()
    }
    let calls =
        listing.lines().filter(|it| it.contains("call ") && it.contains(&format!(".op.{op}.")));
    let chain = |call| {
        let first = after(call, "!dbg ").unwrap_or_else(|| panic!("no line for {call}"));
        let ids = std::iter::successors(Some(first), |&id| after(nodes[id], "inlinedAt: "));
        ids.map(|id| after(nodes[id], "line: ").unwrap().parse().unwrap()).collect()
    };
    calls.map(chain).collect()
}

/// What PIX shows at the last instruction that has a place.
#[track_caller]
fn variables_at<'a>(steps: &'a str, place: &str) -> BTreeSet<&'a str> {
    let step = steps.lines().rfind(|step| step.split('\t').next().unwrap().ends_with(place));
    step.unwrap_or_else(|| panic!("no {place} in\n{steps}")).split('\t').skip(1).collect()
}

#[test]
fn samples_and_stores_have_their_lines_and_variables() {
    let folder = shaders();
    for (flags, main, include) in [
        ("s.frag", "s.frag", "fetch.glsl"),
        ("s.frag.hlsl", "s.frag.hlsl", "fetch.hlsli"),
        ("s.frag.hlsl --frontend dxc", "s.frag.hlsl", "fetch.hlsli"),
        ("s.frag.hlsl --frontend dxc --shift t=1", "s.frag.hlsl", "fetch.hlsli"),
    ] {
        let container = folder.compile(&format!("{flags} -DSCALE=2 -Zi"));
        MICROSOFT.validate(&container).unwrap();
        let plain = folder.compile(&format!("{flags} -DSCALE=2"));
        assert!(stripped(&container) == stripped(&plain), "{flags}");
        let files = DEBUGGER.sources(&container).unwrap();
        assert!(
            files.iter().any(|it| it.0.ends_with(include) && it.1.contains("moved")),
            "{files:?}"
        );
        assert_eq!(lines_of("sample", &container), [vec![4, 5], vec![4, 7]].into(), "{flags}");
        assert_eq!(lines_of("bufferStore", &container), [vec![8]].into(), "{flags}");
        assert_eq!(lines_of("storeOutput", &container), [vec![9]].into(), "{flags}");

        assert!(
            !MICROSOFT.disassemble(&container).unwrap().contains("DILexicalBlockFile"),
            "{flags}"
        );
        let steps = DEBUGGER.steps(&container).unwrap();
        let inner = variables_at(&steps, &format!("{include}:4 fetch 2"));
        assert!(inner.is_superset(&["float2 at", "float2 moved"].into()), "{flags}: {inner:?}");
        let outer = variables_at(&steps, &format!("{main}:9 main 1"));
        assert!(outer.is_superset(&["float4 near", "float4 far"].into()), "{flags}: {outer:?}");
        assert!(!outer.contains("float2 moved"));
    }
}

#[test]
fn a_pdb_gives_back_the_sources_and_its_name() {
    let folder = shaders();
    let long = format!("{HLSL_INCLUDE}//{}\n", "ä".repeat(200_000));
    folder.write("lib/fetch.hlsli", &long);
    for level in ["-Zi", "-Zs"] {
        let container = folder.compile(&format!("s.frag.hlsl -DSCALE=2 {level} -Fd s.pdb"));
        let expected = [
            ("name", "s.pdb"),
            ("entry", "main"),
            ("profile", "ps_6_0"),
            ("main", ".\\s.frag.hlsl"),
            ("define", "SCALE=2"),
            (".\\s.frag.hlsl", HLSL_MAIN),
            (".\\lib\\fetch.hlsli", &long),
        ];
        let found = DEBUGGER.sources(&folder.read("s.pdb")).unwrap();
        assert_eq!(found.len(), expected.len());
        for (found, expected) in found.iter().zip(expected) {
            assert_eq!((&*found.0, &*found.1), expected);
        }
        assert_eq!(DEBUGGER.sources(&container).unwrap()[0].1, "s.pdb");
        assert!(part(&container, PartName::DEBUG_PROGRAM).is_none());
    }
}

#[test]
fn the_flags_combine_as_dxcs_do() {
    let folder = Folder::new();
    let has = |flags: &str| {
        let container = folder.compile(&format!("a.frag {flags}"));
        [PartName::DEBUG_PROGRAM, PartName::DEBUG_NAME].map(|it| part(&container, it).is_some())
    };
    assert_eq!(has("-Qstrip_debug"), [false, false]);
    assert_eq!(has("-g"), [true, true]);
    assert_eq!(has("-Zi -Qembed_debug -Fd a.pdb"), [true, true]);
    assert_eq!(has("-Zi -Qembed_debug -Qstrip_debug"), [false, true]);
    assert_eq!(has("-Zs"), [false, true]);
    for flags in ["-Qembed_debug", "-Fd a.pdb", "-Zs -Qembed_debug", "-Zi -Fd a.frag"] {
        folder.run(&format!("a.frag {flags} -o x.dxil"), 2);
    }

    folder.write("a.vert", "#version 450\nvoid main() { gl_Position = vec4(1); }");
    folder.run("a.frag a.vert -o out -Zi -Fd one.pdb", 2);
    for command in ["", "link"] {
        folder.run(&format!("{command} a.frag a.vert -o out -Zi -Fd {command}pdbs/"), 0);
        for name in ["a.frag", "a.vert"] {
            let listing = folder.listing(&format!("out/{name}.dxil"));
            let hash = &listing.split_once("; shader hash: ").unwrap().1[..32];
            assert_has(&listing, &format!("; shader debug name: {hash}.pdb"));
            let found =
                DEBUGGER.sources(&folder.read(&format!("{command}pdbs/{hash}.pdb"))).unwrap();
            assert_eq!(found.last().unwrap().1, folder.text(name));
        }
    }

    folder.write("bare.spv", tools::bytes(&tools::compile_glsl(GLSL, "frag").unwrap()));
    assert_has(&folder.run("bare.spv -Zi -o x.dxil", 0).stderr, "neither its source nor its lines");
}

#[test]
fn a_container_and_non_semantic_instructions_keep_their_lines() {
    let folder = shaders();
    let source = HLSL_MAIN.replace("lib/", &format!("{}/", folder.path("lib").display()));
    let dxc = |flags: &[&str]| {
        let common = ["-T", "ps_6_0", "-DSCALE=2", "s.hlsl"];
        DXC.compile(&source, &[&common, flags].concat()).unwrap()
    };
    folder.write("s.hlsl", &source);
    folder.write("dxc.dxil", dxc(&["-Zi", "-Qembed_debug"]));
    folder.write("dxc.spv", dxc(&["-spirv", "-fspv-debug=vulkan", "-fvk-s-shift", "9", "0"]));
    folder.run("s.frag -DSCALE=2 -Zi -o own.dxil", 0);
    let whole = GLSL_MAIN.replace("#include \"lib/fetch.glsl\"", &format!("{GLSL_INCLUDE}#line 3"));
    let whole = whole.replace("#version 450", "#version 450\n#line 1");
    let glslang = tools::compile_glsl_with(&whole, "frag", &["-gVS", "-DSCALE=2"]).unwrap();
    folder.write("glslang.spv", tools::bytes(&glslang));

    for input in ["dxc.dxil", "own.dxil", "glslang.spv", "dxc.spv"] {
        let container = folder.compile(&format!("{input} -Zi"));
        assert!(stripped(&container) == stripped(&folder.compile(input)), "{input}");
        let samples = lines_of("sample", &container).into_iter().map(|it| it[..2].to_vec());
        assert_eq!(Vec::from_iter(samples), [[4, 5], [4, 7]], "{input}");
        assert_eq!(lines_of("bufferStore", &container).first().unwrap()[0], 8, "{input}");
        let steps = DEBUGGER.steps(&container).unwrap();
        assert_has(&steps, "\tfloat2 moved");
        assert_has(&steps, "\tfloat4 far");
        if input != "dxc.spv" {
            let files = DEBUGGER.sources(&container).unwrap();
            assert!(files.iter().any(|file| file.1.contains("near + far")), "{input}");
        }
    }
    assert_has(&folder.run("dxc.dxil -o x.dxil", 0).stderr, "debug information");
}

/// The values that a listing gives the parts of a variable, in order, each with the instruction that makes it.
fn values_of(variable: &str, listing: &str) -> Vec<String> {
    let calls = listing.lines().filter(|it| it.contains(&format!("var:\"{variable}\"")));
    let value = |call: &str| {
        let value = call.split(',').next().unwrap().rsplit(' ').next().unwrap();
        let made = listing.lines().find_map(|it| it.strip_prefix(&format!("  {value} = ")));
        made.map_or(value, |it| it.split(' ').next().unwrap()).to_owned()
    };
    calls.map(value).collect()
}

#[test]
fn a_variable_has_its_value_after_loops_and_branches() {
    let folder = Folder::new();
    let source = "#version 450
        layout(binding = 0) buffer Data { int count; float values[]; };
        void main() {
            float sum = 2.0;
            for (int i = 0; i < count; i++) sum *= values[i];
            float lost = 1.0;
            lost = sum / 3.0;
            float chosen = 4.0;
            if (count > 9) chosen = sum;
            values[0] = chosen;
        }";
    folder.write("a.comp", source);
    let listing = MICROSOFT.disassemble(&folder.compile("a.comp -Zi")).unwrap();
    let sums = values_of("sum", &listing);
    assert_eq!(sums[0], "2.000000e+00");
    assert!(sums.contains(&"phi".into()) && sums.contains(&"fmul".into()), "{sums:?}");
    assert_eq!(values_of("chosen", &listing).last().unwrap(), "select");
    assert!(values_of("lost", &listing).last().is_none_or(|it| it == "undef"), "{listing}");
}

#[test]
fn a_patch_reaches_the_code_that_a_debugger_runs() {
    let source = "#version 450
        layout(constant_id = 1) const uint STEP = 7;
        layout(binding = 0) buffer Data { uint value; };
        void main() { value *= STEP; }";
    let spirv = tools::compile_glsl_with(source, "comp", &["-g"]).unwrap();
    let asked = options(|it| {
        it.patchable = true;
        (it.debug_info.level, it.debug_info.embed) = (DebugLevel::Full, true);
    });
    let output = compile_with(&spirv, &asked);
    let mut container = output.bytes().to_vec();
    let table = PatchTable::from_json(&output.patch_table().to_json()).unwrap();
    table.apply(&mut container, &[(1, 4321u32.into())]).unwrap();
    assert_has(&code(&container), "!dbg");
    assert_has(&code(&container), "4321");
    assert_has(&code(&stripped(&container)), "4321");
}

#[test]
fn wgsl_and_a_hull_shader_have_lines() {
    let folder = Folder::new();
    let wgsl = "@group(0) @binding(0) var<storage, read_write> data: array<f32>;
        @compute @workgroup_size(1) fn main() {
            var half_of = data[1] * 0.5;
            data[0] = half_of;
        }";
    folder.write("a.wgsl", wgsl);
    let container = folder.compile("a.wgsl -Zi");
    assert_eq!(DEBUGGER.sources(&container).unwrap().last().unwrap().1, wgsl);
    assert_has(&DEBUGGER.steps(&container).unwrap(), "a.wgsl:4 main 1\tfloat half_of");

    let hull = "#version 450
        layout(vertices = 3) out;
        void main() {
            gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position * 2.0;
            gl_TessLevelInner[0] = gl_in[0].gl_Position.w * 3.0;
        }";
    folder.write("a.tesc", hull);
    let container = folder.compile("a.tesc --tessellation triangles,equal,ccw,3 -Zi");
    assert_eq!(lines_of("storeOutput", &container), [vec![4]].into());
    assert!(lines_of("storePatchConstant", &container).contains(&vec![5]));
    assert!(lines_of("loadInput", &container).contains(&vec![5]));
}

#[cfg(feature = "extension")]
#[test]
fn lines_outlast_a_pass_of_the_callers() {
    let spirv = tools::compile_glsl_with(GLSL, "frag", &["-g"]).unwrap();
    let asked = options(|it| {
        it.hooks.push(dxilc::Hook::before_optimizing(|_| Ok(())));
        (it.debug_info.level, it.debug_info.embed) = (DebugLevel::Full, true);
    });
    assert_eq!(lines_of("storeOutput", compile_with(&spirv, &asked).bytes()), [vec![4]].into());
}

#[test]
fn damaged_debug_information_is_no_bug() {
    let whole = GLSL_MAIN.replace("#include \"lib/fetch.glsl\"", GLSL_INCLUDE);
    let spirv = tools::compile_glsl_with(&whole, "frag", &["-gV", "-DSCALE=2"]).unwrap();
    let asked = options(|it| (it.debug_info.level, it.debug_info.embed) = (DebugLevel::Full, true));
    let (mut compiler, mut compiled) = (Compiler::new(), 0);
    let all = dxilc_spirv::read(&spirv).unwrap();
    let extended = all.iter().filter(|it| it.op == dxilc_spirv::Op::ExtInst);
    // Each operand in turn names its own instruction, which makes every kind of circle.
    for (at, id) in extended.flat_map(|it| (it.at + 5..it.end()).map(|at| (at, it.words[2]))) {
        let mut damaged = spirv.clone();
        damaged[at] = id;
        match compiler.compile(&damaged, &asked) {
            Ok(_) => compiled += 1,
            Err(error) => assert_ne!(error.kind(), dxilc::ErrorKind::Internal, "{at}: {error}"),
        }
    }
    assert!(compiled > 100);
}

/// With `DXILC_DEBUG_FOLDER`, of every `.spv` file below it too.
#[test]
fn debug_information_leaves_the_code_alone() {
    let examples = format!("{}/examples/shaders", env!("CARGO_MANIFEST_DIR"));
    let (lean, mut modules) = (format!("{}/tests/lean", env!("CARGO_MANIFEST_DIR")), Vec::new());
    for folder in [examples, lean].into_iter().chain(std::env::var("DXILC_DEBUG_FOLDER")) {
        for path in walkdir::WalkDir::new(folder).into_iter().map(|it| it.unwrap().into_path()) {
            let spirv = match path.extension().and_then(|it| it.to_str()) {
                Some("spv") => dxilc::spirv_words(&fs::read(&path).unwrap()).ok(),
                Some(stage @ ("vert" | "frag" | "comp")) => {
                    let flags = ["-gVS", "--target-env", "vulkan1.3"];
                    tools::compile_glsl_with(&fs::read_to_string(&path).unwrap(), stage, &flags)
                        .ok()
                }
                _ => None,
            };
            modules.extend(spirv.map(|spirv| (path, spirv)));
        }
    }
    let (mut compiler, mut count) = (Compiler::new(), 0);
    let plain = options(|it| {
        it.device_address = dxilc::DeviceAddress::Heap;
        let given = &mut it.tessellation;
        (given.domain, given.spacing) =
            (Some(dxilc::Domain::Triangles), Some(dxilc::Spacing::Equal));
        (given.clockwise, given.input_points, given.output_points) =
            (Some(false), Some(3), Some(3));
    });
    let mut asked = plain.clone();
    asked.direct3d_reflection = true;
    (asked.debug_info.level, asked.debug_info.embed) = (DebugLevel::Full, true);
    for (path, spirv) in modules {
        let Ok(plain) = compiler.compile(&spirv, &plain) else { continue };
        let output = compiler.compile(&spirv, &asked).unwrap_or_else(|it| panic!("{path:?}: {it}"));
        assert!(stripped(output.bytes()) == stripped(plain.bytes()), "{path:?}");
        judge(output.bytes());
        MICROSOFT.validate(output.bytes()).unwrap_or_else(|it| panic!("{path:?}: {it}"));
        DEBUGGER.steps(output.bytes()).unwrap_or_else(|it| panic!("{path:?}: {it}"));
        count += 1;
    }
    println!("{count} shaders");
    assert!(count >= 3);
}
