//! A shader's source, and how it becomes SPIR-V, DXC's DXIL, or a file for dxilc.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Write};
use std::path::Path;

use super::request::{File, Stage};
use crate::{Dxc, tools};

/// Stands in when a draw has no vertex shader.
pub(super) const COVERING_TRIANGLE: &str = "#version 450
layout(location = 0) out vec2 uv;
void main() {
    uv = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 2.0;
    gl_Position = vec4(uv * 2.0 - 1.0, 0.5, 1.0);
}
";

#[derive(Clone, Copy, Debug, Hash, PartialEq)]
pub(super) enum Language {
    Glsl,
    Hlsl,
    Assembly,
    Wgsl,
}

#[derive(Clone, Debug, Hash)]
pub(super) enum Source {
    /// `arguments` go to the language's compiler.
    Text {
        language: Language,
        arguments: Vec<String>,
        text: String,
    },
    Binary(Vec<u32>),
}

impl Source {
    pub fn glsl(text: &str) -> Self {
        Self::Text { language: Language::Glsl, arguments: Vec::new(), text: text.into() }
    }

    pub fn covering_triangle_in_hlsl(position_first: bool) -> Self {
        let mut outputs = ["out float2 uv : TEXCOORD0", "out float4 position : SV_Position"];
        outputs.rotate_left(position_first.into());
        let text = format!(
            "void main(uint index : SV_VertexID, {}) {{
                uv = float2(index & 1, index >> 1) * 2;
                position = float4(uv * 2 - 1, 0.5, 1);
            }}",
            outputs.join(", ")
        );
        Self::Text { language: Language::Hlsl, arguments: Vec::new(), text }
    }

    pub fn is_covering_triangle(&self) -> bool {
        matches!(self, Self::Text { text, .. } if text == COVERING_TRIANGLE)
    }

    pub fn is_in(&self, wanted: Language) -> bool {
        matches!(self, Self::Text { language, .. } if *language == wanted)
    }

    pub fn names_profile(&self) -> bool {
        matches!(self, Self::Text { arguments, .. } if arguments.iter().any(|it| is_profile(it)))
    }

    /// The text for dxilc's own front ends, with its arguments. Assembly is given as SPIR-V.
    /// With `lowest_model` the profile is left out, so that dxilc chooses.
    pub fn to_file(
        &self,
        stage: Stage,
        dxc: &Dxc,
        through_dxc: bool,
        lowest_model: bool,
    ) -> crate::Result<File> {
        let (language, arguments, text) = match self {
            Self::Text { language: Language::Assembly, .. } | Self::Binary(_) => {
                let spirv = tools::bytes(&self.to_spirv(stage, dxc)?);
                return Ok(File::new(stage, "spv", spirv, Vec::new()));
            }
            Self::Text { language, arguments, text } => (language, arguments, text),
        };
        let mut flags = arguments.clone();
        let extension = match language {
            Language::Hlsl => {
                // dxilc has no strict IEEE mode, and must give the same results without.
                flags.retain(|flag| !is_for_spirv(flag) && flag != "-Gis");
                if let Some(at) = flags.iter().position(|flag| lowest_model && is_profile(flag)) {
                    let words = if flags[at] == "-T" { 2 } else { 1 };
                    flags.drain(at..flags.len().min(at + words));
                }
                flags.extend(through_dxc.then(|| "--frontend=dxc".into()));
                "hlsl"
            }
            Language::Wgsl => "wgsl",
            _ => {
                // The others tell glslangValidator what kind of SPIR-V to write.
                flags.retain(|flag| flag.starts_with("-D") || flag.starts_with("-I"));
                "glsl"
            }
        };
        Ok(File::new(stage, extension, text.clone().into(), flags))
    }

    pub fn to_clang_file(&self, stage: Stage, optimized: bool) -> crate::Result<File> {
        let Self::Text { language: Language::Hlsl, arguments, text } = self else {
            return Err(io::Error::other("Clang takes only HLSL").into());
        };
        let flags = arguments.iter().map(String::as_str);
        let mut flags = Vec::from_iter(flags.filter(|&it| !is_for_spirv(it) && it != "-Gis"));
        let profile = default_profile(stage, &flags);
        flags.extend(profile.as_deref());
        Ok(File::new(stage, "ll", super::clang::compile(text, &flags, optimized)?, Vec::new()))
    }

    pub fn to_spirv(&self, stage: Stage, dxc: &Dxc) -> crate::Result<Vec<u32>> {
        let (language, arguments, text) = match self {
            Self::Binary(words) => return Ok(words.clone()),
            Self::Text { language, arguments, text } => (language, arguments, text),
        };
        let mut flags: Vec<&str> = arguments.iter().map(String::as_str).collect();
        match language {
            Language::Glsl => tools::compile_glsl_with(text, stage.glslang_name(), &flags),
            Language::Hlsl => {
                // DXC refuses strict IEEE mode for SPIR-V.
                flags.retain(|&flag| flag != "-Gis");
                let profile = default_profile(stage, &flags);
                flags.extend(profile.as_deref().into_iter().chain(["-fspv-target-env=vulkan1.3"]));
                dxc.compile_to_spirv(text, &flags)
            }
            Language::Assembly => {
                let words = tools::assemble_with(text, &flags)?;
                tools::validate_spirv(&words).map(|()| words)
            }
            Language::Wgsl => Err(io::Error::other("WGSL cannot be given as SPIR-V").into()),
        }
    }

    /// [`Self::to_spirv`], through a folder of earlier results.
    pub fn to_cached_spirv(
        &self,
        stage: Stage,
        dxc: &Dxc,
        cache: &Path,
    ) -> crate::Result<Vec<u32>> {
        let tool = match self {
            Self::Binary(words) => return Ok(words.clone()),
            Self::Text { language: Language::Hlsl, .. } => tools::dxc_library()?,
            Self::Text { .. } => tools::spirv_tool("glslangValidator")?,
        };
        let mut hasher = DefaultHasher::new();
        (self, stage, tool.metadata()?.modified()?, &tool).hash(&mut hasher);
        let path = cache.join(format!("{:016x}.spv", hasher.finish()));
        if let Ok(bytes) = std::fs::read(&path) {
            return tools::words(&bytes);
        }
        let words = self.to_spirv(stage, dxc)?;
        std::fs::create_dir_all(cache)?;
        let mut file = tempfile::NamedTempFile::new_in(cache)?;
        file.write_all(&tools::bytes(&words))?;
        file.persist(path).map_err(|failure| failure.error)?;
        Ok(words)
    }

    /// DXC's own DXIL for this source, if it is HLSL. With `lowest_model`, it is for the first
    /// model that DXC can compile it for, as dxilc's is.
    pub fn to_dxil(
        &self,
        stage: Stage,
        dxc: &Dxc,
        lowest_model: bool,
    ) -> Option<crate::Result<Vec<u8>>> {
        let Self::Text { language: Language::Hlsl, arguments, text } = self else { return None };
        let mut flags: Vec<_> =
            arguments.iter().map(String::as_str).filter(|f| !is_for_spirv(f)).collect();
        let profile = default_profile(stage, &flags);
        flags.extend(profile.as_deref());
        let dxc = dxc.for_profile(&flags);
        // Of several profiles, DXC takes the last.
        let lower = (0..if lowest_model { 8 } else { 0 }).find_map(|minor| {
            let profile = format!("-T{}_6_{minor}", stage.dxc_profile());
            dxc.compile(text, &[&flags[..], &[&profile]].concat()).ok()
        });
        Some(lower.map_or_else(|| dxc.compile(text, &flags), Ok))
    }
}

fn is_for_spirv(flag: &str) -> bool {
    flag.starts_with("-fvk-") || flag.starts_with("-fspv-")
}

fn is_profile(flag: &str) -> bool {
    flag.starts_with("-T")
}

fn default_profile(stage: Stage, flags: &[&str]) -> Option<String> {
    let given = flags.iter().any(|flag| is_profile(flag));
    (!given).then(|| format!("-T{}_6_6", stage.dxc_profile()))
}
