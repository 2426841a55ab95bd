//! Runs the `dxilc` program in a folder of its own.

use std::fs;
use std::path::{Path, PathBuf};

use assert_cmd::Command;
use dxilc_harness::tools;
use tempfile::TempDir;

use crate::support::{DXC, judge};

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_dxilc");

pub const GLSL: &str = "#version 450
layout(binding = 1) uniform Tint { vec4 tint; };
layout(location = 0) out vec4 color;
void main() { color = tint; }
";

pub const HLSL: &str = "cbuffer Tint : register(b1, space2) { float4 tint; };
float4 main(float2 uv : UV) : SV_Target { return tint * uv.x; }
";

pub struct Folder(TempDir);

pub struct Finished {
    pub status: i32,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

impl Finished {
    pub fn text(&self) -> &str {
        std::str::from_utf8(&self.stdout).unwrap()
    }
}

impl Folder {
    /// With `a.frag` and `a.hlsl` in it.
    pub fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("a.frag", GLSL);
        folder.write("a.hlsl", HLSL);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    #[track_caller]
    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    /// DXC's disassembly of a container that the judges take.
    #[track_caller]
    pub fn listing(&self, name: &str) -> String {
        judge(&self.read(name));
        DXC.disassemble(&self.read(name)).unwrap()
    }

    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(&self.0).env("DXILC_DXC", tools::dxc_library().unwrap());
        command.env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR");
        command
    }

    /// Runs dxilc with the words of `line`, in which `+` stands for a space.
    #[track_caller]
    pub fn run(&self, line: &str, status: i32) -> Finished {
        let words = line.split_whitespace().map(|word| word.replace('+', " "));
        finish(self.command(PROGRAM).args(words), status)
    }

    /// The container that `line` gives.
    #[track_caller]
    pub fn compile(&self, line: &str) -> Vec<u8> {
        let container = self.run(&format!("{line} -o -"), 0).stdout;
        judge(&container);
        container
    }
}

#[track_caller]
pub fn finish(command: &mut Command, expected_status: i32) -> Finished {
    let output = command.output().unwrap();
    let stderr = String::from_utf8_lossy(&output.stderr).into_owned();
    let finished =
        Finished { status: output.status.code().unwrap_or(-1), stdout: output.stdout, stderr };
    assert_eq!(finished.status, expected_status, "{command:?}\n{}", finished.stderr);
    finished
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}
