//! The three compilers behind one call, and the settings that they run with.

use std::path::Path;
use std::time::Duration;
use std::{fs, process};

use clap::Args;
use dxilc::{Compiler, Optimization, Options, Output, ShaderModel};
use dxilc_harness::Dxc;
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::inputs::Input;
use crate::measure::timed;
use crate::mesa::Mesa;

/// Mesa emits the model that it is given, and at 6.7 it takes the most shaders.
const MESA_MODEL_MINOR: u8 = 7;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Who {
    Dxilc,
    Mesa,
    Dxc,
}

impl Who {
    pub const ALL: [Self; 3] = [Self::Dxilc, Self::Mesa, Self::Dxc];

    pub fn name(self) -> &'static str {
        ["dxilc", "Mesa", "DXC"][self as usize]
    }

    pub fn takes(self, input: &Input) -> bool {
        match self {
            Self::Dxilc => input.dxilc.is_some(),
            Self::Mesa => input.mesa.is_some(),
            Self::Dxc => input.hlsl.is_some(),
        }
    }
}

#[derive(Args, Clone, Copy, Serialize, Deserialize)]
pub struct Settings {
    /// dxilc's optimization level, if not its default
    #[arg(short = 'O', value_parser = clap::value_parser!(u8).range(..=3))]
    level: Option<u8>,
}

impl Settings {
    fn options(self) -> Options {
        let mut options = Options::default();
        options.optimization = match self.level {
            None => Optimization::default(),
            Some(0) => Optimization::O0,
            Some(1) => Optimization::O1,
            Some(2) => Optimization::O2,
            Some(_) => Optimization::O3,
        };
        options
    }
}

/// Each compiler is made when first used and then kept, as an engine would keep it.
pub struct Compilers {
    dxilc: Option<Compiler>,
    options: Options,
    /// Takes the place of `dxilc`.
    drop_in: Option<Mesa>,
    mesa: Option<Mesa>,
    mesa_model_minor: u8,
    dxc: Option<Dxc>,
}

impl Compilers {
    pub fn new(settings: Settings) -> Self {
        let options = settings.options();
        Self {
            dxilc: None,
            options,
            drop_in: None,
            mesa: None,
            mesa_model_minor: MESA_MODEL_MINOR,
            dxc: None,
        }
    }

    pub fn use_drop_in(&mut self, library: &Path) -> Result<()> {
        self.drop_in = Some(Mesa::load_from(library)?);
        Ok(())
    }

    /// DXC always compiles for 6.5; here the others do too.
    pub fn at_shader_model_6_5(settings: Settings) -> Self {
        let mut compilers = Self::new(settings);
        compilers.options.shader_model = Some(ShaderModel::V6_5);
        compilers.mesa_model_minor = 5;
        compilers
    }

    /// The container, and the CPU time that it took.
    pub fn compile(&mut self, who: Who, input: &Input) -> Result<(Vec<u8>, Duration)> {
        match who {
            Who::Dxilc if self.drop_in.is_none() => {
                let dxilc = self.dxilc.get_or_insert_default();
                let (container, time) =
                    timed(|| dxilc.compile(&input.spirv, &self.options).map(Output::into_bytes));
                Ok((container?, time))
            }
            Who::Dxilc | Who::Mesa => {
                let minor = self.mesa_model_minor;
                let mesa = match &self.drop_in {
                    Some(drop_in) if who == Who::Dxilc => drop_in,
                    _ => self.mesa()?,
                };
                let (container, time) =
                    timed(|| mesa.compile(&input.spirv, input.stage, &input.entry, minor));
                Ok((container?, time))
            }
            Who::Dxc => {
                let hlsl = input.hlsl.as_ref().ok_or("DXC needs HLSL")?;
                Ok(self.dxc()?.compile_timed(&hlsl.text, &hlsl.flags())?)
            }
        }
    }

    /// What `--time-passes` reports.
    pub fn time_stages(&mut self, input: &Input) -> Result<Vec<(String, Duration)>> {
        let mut options = self.options.clone();
        options.record_timings = true;
        let output = self.dxilc.get_or_insert_default().compile(&input.spirv, &options)?;
        Ok(output.timings().iter().map(|timing| (timing.step.clone(), timing.duration)).collect())
    }

    /// Loads a compiler's code without compiling, and names its process in `/proc`.
    pub fn load(&mut self, who: Who) -> Result<String> {
        match who {
            Who::Dxilc => {}
            Who::Mesa => self.mesa().map(drop)?,
            Who::Dxc => {
                // Any request starts DXC's process, which is then our only child.
                let _ = self.dxc()?.disassemble(&[]);
                let children = format!("/proc/self/task/{}/children", process::id());
                return Ok(fs::read_to_string(children)?.trim().into());
            }
        }
        Ok("self".into())
    }

    pub fn dxc(&mut self) -> Result<&Dxc> {
        let dxc = self.dxc.take().map_or_else(Dxc::new, Ok)?;
        Ok(self.dxc.insert(dxc))
    }

    fn mesa(&mut self) -> Result<&Mesa> {
        let mesa = self.mesa.take().map_or_else(Mesa::load, Ok)?;
        Ok(self.mesa.insert(mesa))
    }
}
