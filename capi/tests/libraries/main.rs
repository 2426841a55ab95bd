//! Installs the C libraries as a user would, and runs the programs in `c/` against them.

mod direct3d;
mod host;

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use dxilc_harness::suite::DXC;
use dxilc_harness::{peers, tools};
use tempfile::TempDir;

const PACKAGE: &str = env!("CARGO_MANIFEST_DIR");
const VALGRIND: [&str; 5] = [
    "valgrind",
    "--quiet",
    "--error-exitcode=9",
    "--leak-check=full",
    "--errors-for-leak-kinds=definite,indirect,possible",
];

const SHADERS: [(&str, &str); 8] = [
    (
        "rmiss",
        "#extension GL_EXT_ray_tracing : require
        layout(location = 0) rayPayloadInEXT vec3 color;
        void main() { color = gl_WorldRayDirectionEXT; }",
    ),
    (
        "reports.frag",
        "#extension GL_KHR_shader_subgroup_vote : require
        layout(binding = 0) uniform sampler3D sky;
        layout(binding = 1) uniform Tint { vec4 tint; };
        layout(location = 3) flat in ivec2 steps;
        layout(location = 0) out vec4 color;
        void main() {
            color = texelFetch(sky, steps.xyy, 0);
            for (int i = 0; i < steps.x; i++) color = color * color + exp2(tint);
            gl_FragDepth = float(subgroupAny(gl_HelperInvocation));
        }",
    ),
    (
        "negation.comp",
        "layout(binding = 0) buffer Data { uint value; };
        void main() { bool is_set = value != 7; if (!is_set) value = 1; }",
    ),
    ("prints.comp", "#extension GL_EXT_debug_printf : require\nvoid main() { debugPrintfEXT(\"hello\"); }"),
    ("linked.vert", "layout(location = 0) out vec2 unread;\nvoid main() { unread = vec2(1); }"),
    (
        "vert",
        "layout(location = 2) in vec4 position;
        void main() { gl_Position = position * (gl_VertexIndex + gl_InstanceIndex); }",
    ),
    (
        "frag",
        "layout(set = 0, binding = 1) uniform sampler2D picture;
        layout(set = 1, binding = 2, r32f) readonly uniform image2D declared;
        layout(set = 1, binding = 3) buffer Unwritten { vec4 value; };
        layout(set = 2, binding = 0, input_attachment_index = 0) uniform subpassInput earlier;
        layout(push_constant) uniform Push { vec2 uv; };
        layout(location = 0) out vec4 color;
        void main() {
            color = texture(picture, uv) + imageLoad(declared, ivec2(0)) + value + subpassLoad(earlier);
        }",
    ),
    (
        "comp",
        "layout(local_size_x = 4) in;
        layout(constant_id = 0) const float FACTOR = 2.0;
        layout(binding = 0) buffer Values { float values[]; };
        void main() { values[gl_GlobalInvocationID.x] *= FACTOR * gl_NumWorkGroups.x; }",
    ),
];

/// Two prefixes: one with dxilc and the early drop-in, and one with the drop-in for Mesa 24.1.
static PREFIXES: LazyLock<[PathBuf; 2]> = LazyLock::new(|| {
    [&["mesa-24.1"][..], &["dxilc", "mesa-early"]].map(|parts| {
        let prefix = Path::new(env!("CARGO_TARGET_TMPDIR")).join(parts[0]);
        let mut install = Command::new(format!("{PACKAGE}/install"));
        run(install.arg(&prefix).args(parts).env("PROFILE", "dev"));
        prefix
    })
});

#[track_caller]
fn run(command: &mut Command) -> String {
    String::from_utf8(tools::run(command).unwrap()).unwrap()
}

/// A folder with the shaders' SPIR-V, in which a program runs and leaves its containers.
struct Bench(TempDir);

impl Bench {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (name, body) in SHADERS {
            let (name, stage) = name.split_once('.').unwrap_or((name, name));
            let source = format!("#version 460\n{body}");
            let target = if stage == "rmiss" { "vulkan1.2" } else { "vulkan1.1" };
            let spirv = tools::compile_glsl_with(&source, stage, &["--target-env", target]);
            fs::write(folder.path().join(format!("{name}.spv")), tools::bytes(&spirv.unwrap()))
                .unwrap();
        }
        fs::copy(format!("{PACKAGE}/../examples/ops/printf.td"), folder.path().join("printf.td"))
            .unwrap();
        Self(folder)
    }

    /// Builds a program with the flags that pkg-config gives.
    fn build(&self, program: &str, prefix: &Path, query: &[&str]) -> PathBuf {
        let mut pkg_config = Command::new("pkg-config");
        pkg_config.env("PKG_CONFIG_PATH", prefix.join("lib/pkgconfig"));
        let mut flags = run(pkg_config.args(["--cflags", "--libs"]).args(query));
        if query.contains(&"--static") {
            flags = flags.replace("-lspirv_to_dxil", "-l:libspirv_to_dxil.a");
        }
        let binary = self.0.path().join(program);
        let mut cc = Command::new("cc");
        cc.args(["-std=c11", "-Wall", "-Wextra", "-Werror", "-pedantic"]);
        cc.arg(format!("-I{PACKAGE}/mesa/include"))
            .arg(format!("{PACKAGE}/tests/libraries/c/{program}.c"));
        run(cc.args(flags.split_whitespace()).arg("-o").arg(&binary));
        binary
    }

    fn run(
        &self,
        wrapper: &[&str],
        program: &Path,
        arguments: &[&str],
        libraries: &Path,
    ) -> String {
        let mut words: Vec<OsString> = wrapper.iter().map(Into::into).collect();
        words.push(program.into());
        let mut command = Command::new(&words[0]);
        run(command
            .args(&words[1..])
            .args(arguments)
            .current_dir(&self.0)
            .env("LD_LIBRARY_PATH", libraries))
    }

    /// The disassembly of a container that the validator accepts.
    #[track_caller]
    fn listing(&self, name: &str) -> String {
        let container = fs::read(self.0.path().join(name)).unwrap();
        DXC.validate(&container).unwrap();
        DXC.disassemble(&container).unwrap()
    }
}

/// The "HLSL Bind" column of a disassembly, sorted.
fn registers(listing: &str) -> Vec<&str> {
    let table = listing.lines().skip_while(|line| !line.contains("Resource Bindings:")).skip(4);
    let rows = table.take_while(|line| line.len() > 1);
    let mut found: Vec<_> = rows.map(|row| row.split_whitespace().nth_back(1).unwrap()).collect();
    found.sort();
    found
}

#[test]
fn the_native_api_works_and_leaks_nothing() {
    let (bench, prefix) = (Bench::new(), &PREFIXES[1]);
    let program = bench.build("native", prefix, &["dxilc"]);
    bench.run(&VALGRIND, &program, &[], &prefix.join("lib"));
    assert_eq!(registers(&bench.listing("vert.dxil")), ["cb4,space9"]);
    assert_eq!(
        registers(&bench.listing("frag.dxil")),
        ["cb3,space8", "s5,space6", "t10,space2", "t11", "t12,space1", "u3,space1"]
    );
    assert!(!bench.listing("linked.dxil").contains("; TEXCOORD "));
    assert!(bench.listing("again.dxil").contains("@dx.op.createHandleFromBinding"));
    assert_eq!(registers(&bench.listing("prints.dxil")), ["u2,space7"]);
    assert!(bench.listing("negation.dxil").contains("xor i1"));
    assert!(bench.listing("ir.dxil").contains("; TEXCOORD                 2"));
    assert!(bench.listing("library.dxil").contains("sky"));
    assert!(bench.listing("waves.dxil").contains("!{i32 64"));
    assert!(bench.listing("debug.dxil").contains("QUALITY=7"));
    let patched = bench.listing("comp.dxil");
    assert!(patched.contains(&7f32.to_bits().to_string()), "{patched}");
}

#[test]
#[ignore = "builds the library again, with all of LLVM's passes"]
fn the_feature_for_pipelines_runs_them() {
    let (bench, prefix) = (Bench::new(), Path::new(env!("CARGO_TARGET_TMPDIR")).join("pipelines"));
    // The other builds leave their libraries in the same place.
    LazyLock::force(&PREFIXES);
    let mut install = Command::new(format!("{PACKAGE}/install"));
    run(install.arg(&prefix).arg("dxilc-pipelines").env("PROFILE", "dev"));
    bench.run(
        &[],
        &bench.build("native", &prefix, &["dxilc"]),
        &["pipelines"],
        &prefix.join("lib"),
    );
}

#[test]
fn cmake_finds_the_shared_and_the_static_library() {
    let (bench, prefix) = (Bench::new(), &PREFIXES[1]);
    let build = bench.0.path().join("build");
    let mut configure = Command::new("cmake");
    configure
        .args(["-G", "Ninja", "-S", &format!("{PACKAGE}/tests/libraries/c"), "-B"])
        .arg(&build);
    run(configure.arg(format!("-DCMAKE_PREFIX_PATH={}", prefix.display())));
    run(Command::new("cmake").arg("--build").arg(&build));
    for kind in ["shared", "static"] {
        bench.run(&[], &build.join(kind), &[], Path::new(""));
        assert!(bench.listing("vert.dxil").contains("; LOC "));
    }
}

#[test]
fn the_libraries_have_sonames_and_need_no_shared_llvm() {
    for library in ["libdxilc_c.so", "libspirv_to_dxil.so"] {
        let headers =
            run(Command::new("objdump").arg("-p").arg(PREFIXES[1].join("lib").join(library)));
        let is_soname = |line: &str| line.split_whitespace().eq(["SONAME", library]);
        assert!(headers.lines().any(is_soname), "{headers}");
        let needed: String = headers.lines().filter(|line| line.contains("NEEDED")).collect();
        assert!(needed.contains("libc.so"), "{needed}");
        assert!(!["LLVM", "z3", "xml2"].iter().any(|name| needed.contains(name)), "{needed}");
    }
}

#[test]
fn the_early_drop_in_works_shared_and_static() {
    let prefix = &PREFIXES[1];
    for (query, wrapper) in
        [(&["spirv_to_dxil"][..], &VALGRIND[..]), (&["--static", "spirv_to_dxil"], &[])]
    {
        let bench = Bench::new();
        bench.run(wrapper, &bench.build("early", prefix, query), &[], &prefix.join("lib"));
        assert_eq!(registers(&bench.listing("vert.dxil")), ["cb4,space9"]);
        assert!(registers(&bench.listing("vert-zero-based.dxil")).is_empty());
        assert!(bench.listing("comp.dxil").contains("7.000000e+00"));
    }
}

#[test]
fn one_program_gets_the_same_bindings_from_mesa_and_from_us() {
    let (ours, mesas, prefix) = (Bench::new(), Bench::new(), &PREFIXES[0]);
    let program = ours.build("mesa_24_1", prefix, &["spirv_to_dxil"]);
    let printed = ours.run(&VALGRIND, &program, &["--mistakes"], &prefix.join("lib"));
    let mesa = peers::mesa_library().unwrap();
    assert_eq!(printed, mesas.run(&[], &program, &[], mesa.parent().unwrap()));

    let names: Vec<_> = printed.split_whitespace().step_by(2).collect();
    assert_eq!(names.len(), 7);
    for name in names {
        // Only ours is validated: Mesa's load from an input attachment that is a UAV is invalid.
        let their = DXC.disassemble(&fs::read(mesas.0.path().join(name)).unwrap()).unwrap();
        let our = ours.listing(name);
        assert_ne!(our, their, "both runs used one library");
        assert_eq!(registers(&our), registers(&their), "{name}");
        assert!(
            [our, their].iter().all(|listing| listing.contains("s\", i32 6, i32 5}")),
            "{name}"
        );
    }
}
