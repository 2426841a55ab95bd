//! A shader's source, and how it becomes SPIR-V.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;
use std::path::Path;

use super::request::Stage;
use crate::{Dxc, tools};

#[derive(Clone, Copy, Debug, Hash, PartialEq)]
pub(super) enum Language {
    Glsl,
    Hlsl,
    Assembly,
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
        let for_spirv = |flag: &&str| flag.starts_with("-fvk-") || flag.starts_with("-fspv-");
        let mut flags: Vec<_> =
            arguments.iter().map(String::as_str).filter(|f| !for_spirv(f)).collect();
        let profile = default_profile(stage, &flags);
        flags.extend(profile.as_deref());
        // Of several profiles, DXC takes the last.
        let lower = (0..if lowest_model { 8 } else { 0 }).find_map(|minor| {
            let profile = format!("-T{}_6_{minor}", stage.dxc_profile());
            dxc.compile(text, &[&flags[..], &[&profile]].concat()).ok()
        });
        Some(lower.map_or_else(|| dxc.compile(text, &flags), Ok))
    }
}

fn default_profile(stage: Stage, flags: &[&str]) -> Option<String> {
    let given = flags.iter().any(|flag| flag.starts_with("-T"));
    (!given).then(|| format!("-T{}_6_6", stage.dxc_profile()))
}
