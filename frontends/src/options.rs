//! What a caller can choose about a translation.

use crate::{Error, ErrorKind, Language, Result, Stage};
use std::path::PathBuf;

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Without one, the file's name and text decide.
    pub language: Option<Language>,
    /// Without one, `#pragma shader_stage` or the file's name decides.
    pub stage: Option<Stage>,
    /// Without one: `main`, or the only entry point of a WGSL file that fits the stage.
    pub entry: Option<String>,
    /// The shader model, major and minor, that HLSL's predefined macros report. Without one, 6.6.
    pub model: Option<(u8, u8)>,
    /// Macros and their values. In WGSL they set `override` constants.
    pub defines: Vec<(String, String)>,
    /// Searched in order: by `#include <x>`, and by `#include "x"` after the includer's own folder.
    pub include_folders: Vec<PathBuf>,
    pub hlsl_frontend: HlslFrontend,
    /// With DXC, gives its own DXIL in place of SPIR-V, unless the source needs that.
    pub takes_dxil: bool,
    /// HLSL matrices are stored by rows unless they say otherwise (`-Zpr`).
    pub row_major: bool,
    /// HLSL's `half` and minimum-precision types have 16 bits (`-enable-16bit-types`).
    pub enable_16bit_types: bool,
    /// The year of the HLSL dialect (`-HV`). Without one, 2021.
    pub hlsl_version: Option<u16>,
    /// The macro that holds HLSL's root signature, in place of the attribute (`-rootsig-define`).
    pub root_signature_define: Option<String>,
    /// HLSL's root signature has version 1.0, and not 1.1 (`-force-rootsig-ver`).
    pub root_signature_1_0: bool,
    /// Translates nothing but that macro, to a container in [`Translation::dxil`](crate::Translation::dxil).
    pub root_signature_alone: bool,
    /// Keeps the text of the source files and what describes the variables, for a compile with debug
    /// information.
    pub debug_info: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum HlslFrontend {
    /// The one that is built in.
    #[default]
    Glslang,
    /// The user's own DXC.
    Dxc,
}

impl Options {
    /// Adds a macro as `-D` spells it: `NAME=VALUE`, or `NAME` for the value 1.
    pub fn define(&mut self, definition: &str) {
        let (name, value) = definition.split_once('=').unwrap_or((definition, "1"));
        self.defines.push((name.to_owned(), value.to_owned()));
    }

    pub(crate) fn shader_model(&self) -> (u8, u8) {
        self.model.unwrap_or((6, 6))
    }

    pub(crate) fn hlsl_year(&self) -> u16 {
        self.hlsl_version.unwrap_or(2021)
    }

    /// These strings end up inside source text and C strings.
    pub(crate) fn check(&self) -> Result<()> {
        let is_one_line = |text: &str| !text.contains(['\n', '\r', '\0']) && !text.ends_with('\\');
        let names = self.defines.iter().map(|define| &define.0).chain(&self.entry);
        let mut names = names.chain(&self.root_signature_define);
        if let Some(name) = names.find(|name| name.is_empty() || !is_one_line(name)) {
            return Err(Error::new(ErrorKind::Usage, format!("{name:?} is not a name")));
        }
        match self.defines.iter().find(|define| !is_one_line(&define.1)) {
            Some((name, _)) => {
                Err(Error::new(ErrorKind::Usage, format!("the value of `{name}` must be one line")))
            }
            None => Ok(()),
        }
    }
}
