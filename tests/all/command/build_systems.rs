//! The examples for CMake and for Cargo, built for real.

use super::*;

const REPOSITORY: &str = env!("CARGO_MANIFEST_DIR");

#[test]
fn ninja_rebuilds_just_the_shaders_whose_include_changed() {
    let folder = Folder::new();
    finish(
        folder
            .command("cp")
            .arg("-R")
            .arg(format!("{REPOSITORY}/examples/cmake"))
            .arg("my project"),
        0,
    );
    let mut configure = folder.command("cmake");
    configure.args(["-G", "Ninja", "-S", "my project", "-B", "my build"]);
    configure
        .arg(format!("-DDXILC_EXECUTABLE={PROGRAM}"))
        .arg(format!("-DDXILC_CMAKE_DIR={REPOSITORY}/cmake"));
    finish(&mut configure, 0);
    let build = || {
        let finished = finish(folder.command("cmake").args(["--build", "my build"]), 0);
        let name =
            |line: &str| Some(line.split_once("Compiling shaders/")?.1.replace(" to DXIL", ""));
        let mut compiled: Vec<_> = finished.text().lines().filter_map(name).collect();
        compiled.sort();
        compiled
    };
    assert_eq!(build(), ["fog.ps.hlsl", "full_screen.vert", "lit.frag"]);
    assert!(build().is_empty());
    assert_has(&folder.text("my build/dxil/shaders/lit.frag.h"), "shaders_lit_frag[]");

    for (include, old, new, shader) in
        [("light.glsl", "0.6", "0.5", "lit.frag"), ("fog.hlsli", "1.0", "0.9", "fog.ps.hlsl")]
    {
        let (include, output) = (
            format!("my project/shaders/include/{include}"),
            format!("my build/dxil/shaders/{shader}.dxil"),
        );
        let before = folder.read(&output);
        folder.write(&include, folder.text(&include).replace(old, new));
        assert_eq!(build(), [shader]);
        assert!(folder.read(&output) != before);
        judge(&folder.read(&output));
    }
}

#[test]
fn a_build_script_compiles_a_folder() {
    let folder = Folder::new();
    let mut cargo = folder.command(env!("CARGO"));
    cargo.args(["run", "--quiet", "--locked", "--target-dir", "target", "--manifest-path"]);
    cargo.arg(format!("{REPOSITORY}/examples/build-script/Cargo.toml")).env("DXILC", PROGRAM);
    judge(&finish(&mut cargo, 0).stdout);
}

#[test]
fn completions_and_the_manual_page_are_read_by_their_programs() {
    let folder = Folder::new();
    folder.write("dxilc.bash", folder.run("completions bash", 0).stdout);
    let complete = "source dxilc.bash; COMP_WORDS=(dxilc --shader-m); COMP_CWORD=1; _dxilc dxilc --shader-m dxilc; echo $COMPREPLY";
    assert_eq!(finish(folder.command("bash").args(["-c", complete]), 0).text(), "--shader-model\n");

    let page = folder.run("man", 0).stdout;
    let shown =
        finish(folder.command("groff").args(["-man", "-Tascii", "-P-cbou"]).write_stdin(page), 0);
    for part in ["--shader-model", "dxilc dis", "Exit"] {
        assert_has(shown.text(), part);
    }
}
