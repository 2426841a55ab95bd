//! The pragmas and profiles that tell a source's stage.

use crate::{Error, ErrorKind, Stage};
use std::str::FromStr;

/// The `ps` of `ps_6_0`.
pub(crate) fn profile_prefix(stage: Stage) -> &'static str {
    stage.profile().unwrap_or("lib")
}

/// Whether this is one of glslang's extensions, such as `frag`.
pub(crate) fn is_glslang_extension(extension: &str) -> bool {
    Stage::ALL.iter().any(|stage| stage.glslang_extension() == Some(extension))
}

/// glslc's `#pragma shader_stage(vertex)`, unless several of them disagree.
pub(crate) fn from_pragma(text: &str) -> Option<Stage> {
    let mut stages = text.lines().filter_map(|line| {
        let rest = line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("pragma")?;
        let rest =
            rest.trim_start().strip_prefix("shader_stage")?.trim_start().strip_prefix('(')?;
        Stage::from_name(rest.split_once(')')?.0.trim()).filter(|&stage| stage != Stage::Node)
    });
    stages.next().filter(|&first| stages.all(|stage| stage == first))
}

/// What `-T` names, such as `ps_6_2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Profile {
    pub stage: Stage,
    /// Major and minor. Models 4 and 5 become 6.0, as in DXC.
    pub model: (u8, u8),
}

impl FromStr for Profile {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let parse = || {
            let text = text.to_ascii_lowercase();
            let [prefix, major, minor] = text.split('_').collect::<Vec<_>>()[..] else {
                return None;
            };
            let stage = *Stage::ALL.iter().find(|stage| stage.profile() == Some(prefix))?;
            match (major.parse().ok()?, minor.parse().ok()?) {
                (4u8 | 5, 0 | 1) => Some(Self { stage, model: (6, 0) }),
                model @ (6, 0..16) => Some(Self { stage, model }),
                _ => None,
            }
        };
        parse().ok_or_else(|| {
            let message = format!(
                "`{text}` is not a profile: expected vs, ps, cs, gs, hs, ds, ms, as or lib and a model, as in ps_6_0"
            );
            Error::new(ErrorKind::Usage, message)
        })
    }
}
