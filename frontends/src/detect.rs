//! Tells what a file holds: by its first bytes, then by its name, then by its text.

use crate::{decode, stage};
use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Language {
    Glsl,
    Hlsl,
    Wgsl,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    Spirv,
    SpirvAssembly,
    LlvmText,
    LlvmBitcode,
    /// A container that holds a compiled Direct3D shader.
    Dxil,
    Source(Language),
}

impl Language {
    /// `glsl`, `hlsl` or `wgsl`, in any case.
    pub fn from_name(name: &str) -> Option<Self> {
        match &*name.to_ascii_lowercase() {
            "glsl" => Some(Self::Glsl),
            "hlsl" => Some(Self::Hlsl),
            "wgsl" => Some(Self::Wgsl),
            _ => None,
        }
    }
}

/// What the file holds, or `None` if nothing shows it. `path` is not read.
pub fn detect(path: &Path, bytes: &[u8]) -> Option<Format> {
    match bytes {
        [0x03, 0x02, 0x23, 0x07, ..] | [0x07, 0x23, 0x02, 0x03, ..] => return Some(Format::Spirv),
        [b'B', b'C', 0xC0, 0xDE, ..] | [0xDE, 0xC0, 0x17, 0x0B, ..] => {
            return Some(Format::LlvmBitcode);
        }
        [b'D', b'X', b'B', b'C', ..] => return Some(Format::Dxil),
        _ => {}
    }
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let extensions: Vec<&str> = name.split('.').skip(1).collect();
    let by_name = match extensions[..] {
        [.., "spvasm"] => Some(Format::SpirvAssembly),
        [.., "ll"] => Some(Format::LlvmText),
        [.., "hlsli" | "fx"] => Some(Format::Source(Language::Hlsl)),
        _ => extensions
            .iter()
            .rev()
            .take(2)
            .find_map(|name| Language::from_name(name))
            .map(Format::Source),
    };
    // HLSL is often saved as `.frag` too, so such an extension only breaks a tie.
    let glslang_name = extensions.last().is_some_and(|last| stage::is_glslang_extension(last));
    by_name
        .or_else(|| by_text(&decode(bytes).ok()?))
        .or(glslang_name.then_some(Format::Source(Language::Glsl)))
}

fn by_text(text: &str) -> Option<Format> {
    let text = without_comments(text);
    let lines = || text.lines().map(str::trim_start);
    let starts = |prefixes: &[&str]| {
        lines().any(|line| prefixes.iter().any(|&start| line.starts_with(start)))
    };
    let words = || text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_' && c != '@');
    let has_word = |wanted: &[&str]| words().any(|word| wanted.contains(&word));
    let is_version = |line: &str| {
        line.strip_prefix('#').is_some_and(|rest| rest.trim_start().starts_with("version"))
    };
    let is_system_value =
        |word: &str| word.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("SV_"));
    Some(if starts(&["OpCapability ", "OpMemoryModel "]) {
        Format::SpirvAssembly
    } else if starts(&["define ", "target triple", "target datalayout", "; ModuleID"]) {
        Format::LlvmText
    } else if lines().any(is_version) {
        Format::Source(Language::Glsl)
    } else if has_word(&["@vertex", "@fragment", "@compute"]) {
        Format::Source(Language::Wgsl)
    } else if words().any(is_system_value)
        || has_word(&[
            "cbuffer",
            "numthreads",
            "register",
            "float2",
            "float3",
            "float4",
            "Texture2D",
        ])
        || text.contains("[shader(")
    {
        Format::Source(Language::Hlsl)
    } else if has_word(&["layout", "gl_Position", "vec2", "vec3", "vec4"]) {
        Format::Source(Language::Glsl)
    } else {
        return None;
    })
}

fn without_comments(text: &str) -> String {
    let mut code = String::with_capacity(text.len());
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('/') {
        code += before;
        rest = match after.as_bytes().first() {
            Some(b'/') => after.find('\n').map_or("", |end| &after[end..]),
            Some(b'*') => after[1..].split_once("*/").map_or("", |halves| halves.1),
            _ => after,
        };
        code.push(' ');
    }
    code + rest
}
