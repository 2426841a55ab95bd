//! Finding DXC, and running it as a program.

use crate::through;
use dxilc_frontends::{Error, ErrorKind, HlslFrontend, Translation, Translator};
use std::fs;
use std::path::Path;

fn with_dxc(dxc: &Path, path: &Path, source: &str) -> Result<Translation, Error> {
    Translator::with_dxc(dxc).translate(path, source.as_bytes(), &through(HlslFrontend::Dxc))
}

#[test]
fn a_missing_or_broken_dxc_is_named() {
    let scratch = tempfile::tempdir().unwrap();
    fs::write(scratch.path().join("broken.so"), "text").unwrap();
    for name in ["absent", "broken.so"] {
        let error = with_dxc(&scratch.path().join(name), Path::new("a.ps.hlsl"), "").unwrap_err();
        assert!(
            error.kind == ErrorKind::Unavailable && error.to_string().contains(name),
            "{error}"
        );
    }
}

/// No `dxc` program is among the judges, so a script stands in. It has DXC's flags, and does the
/// work with clang's preprocessor and with glslang.
#[cfg(unix)]
#[test]
fn a_program_is_run_in_two_steps() {
    use crate::reflect::Module;
    use dxilc_harness::tools;
    use spirv::Decoration;

    let scratch = tempfile::tempdir().unwrap();
    let (clang, glslang) =
        (tools::llvm_tool("clang").unwrap(), tools::spirv_tool("glslangValidator").unwrap());
    let script = format!(
        r#"#!/bin/sh
for input; do :; done
case "$1 $2 $3 $5 $6" in
"-T ps_6_6 -I -P -Fi") exec {clang:?} -E -fuse-line-directives -x c -I "$4" -o "$7" "$input" ;;
"-T ps_6_6 -E -Fo "*) exec {glslang:?} -V -D -S frag -e "$4" -o "$6" "$input" ;;
esac
exit 1
"#
    );
    // Another process writes the program, since one that any thread here holds open cannot be run.
    fs::write(scratch.path().join("script"), script).unwrap();
    let mut install = std::process::Command::new("install");
    tools::run(install.current_dir(&scratch).args(["-D", "script", "bin/dxc"])).unwrap();
    let header = scratch.path().join("é.h");
    fs::write(&header, "Texture2D t : register(t3, space2);\n").unwrap();

    let path = scratch.path().join("a.ps.hlsl");
    let source = "#include \"é.h\"\nfloat4 main() : SV_Target { return t.Load(int3(0, 0, 0)); }";
    let translation =
        with_dxc(scratch.path(), &path, source).unwrap_or_else(|error| panic!("{error}"));
    assert_eq!(translation.dependencies, [header]);
    let module = Module::new(&translation.spirv);
    let texture = module.variables().find(|variable| module.name(variable.id) == "t").unwrap().id;
    assert_eq!(
        [Decoration::Binding, Decoration::DescriptorSet].map(|of| module.number(texture, of)),
        [Some(3), Some(2)]
    );

    let error = with_dxc(scratch.path(), &path, "\n#error stop").unwrap_err();
    assert_eq!((&error.diagnostics[0].file, error.diagnostics[0].line), (&path, 2), "{error}");
}
