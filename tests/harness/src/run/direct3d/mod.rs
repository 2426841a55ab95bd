//! Runs a plan's DXIL through the Direct3D 12 API. The calls are made by the C program in
//! `host/direct3d`: on vkd3d over lavapipe, or as `$DXILC_DIRECT3D` on a device of Windows.

mod device;
mod formats;
mod job;
mod root;

use std::env;
use std::process::Command;

use dxilc_inspect::Shader;

use self::device::Device;
use super::compare::Contents;
use super::plan::{Kind, Plan};
use super::request::{Compiled, Placement};
use crate::host::{self, Hosts};
use crate::{Conversion, Vkd3d, tools, vkd3d};

const DESCRIBE: u32 = 0;
const RUN: u32 = 1;

pub(super) struct Direct3D {
    hosts: Hosts,
    device: Device,
    /// Its reader, if the device is vkd3d's.
    vkd3d: Option<Vkd3d>,
}

/// Why a plan gave no contents.
pub(super) enum Failure {
    /// The plan or a container needs this, and the device or this back end does not have it.
    Lacks(String),
    Fault(String),
}

/// A shader of a pass.
struct Opened<'a> {
    shader: Shader<'a>,
    placements: &'a [Placement],
}

impl Direct3D {
    pub fn new() -> crate::Result<Self> {
        let named = env::var("DXILC_DIRECT3D").unwrap_or_default();
        let mut words = named.split_whitespace();
        let (command, vkd3d) = match words.next() {
            Some(program) => {
                let mut command = Command::new(program);
                command.args(words);
                (command, None)
            }
            None => {
                let mut command = Command::new(host::build_on_vkd3d(host::DIRECT3D)?);
                tools::use_lavapipe(&mut command)?;
                (command, Some(Vkd3d::new()?))
            }
        };
        let hosts = Hosts::new("Direct3D 12", command);
        let device = Device::read(&hosts.ask(DESCRIBE, &[], &[])?.output, vkd3d.is_some())?;
        Ok(Self { hosts, device, vkd3d })
    }

    pub fn is_vkd3d(&self) -> bool {
        self.vkd3d.is_some()
    }

    pub fn name(&self) -> &'static str {
        if self.is_vkd3d() { "vkd3d" } else { "the device" }
    }

    /// `dxil` has a list for each pass.
    pub fn run(&self, plan: &Plan, dxil: &[Vec<Compiled>]) -> Result<Contents, Failure> {
        let passes = dxil.iter().map(|pass| pass.iter().map(open).collect());
        let passes: Vec<Vec<Opened>> = passes.collect::<Result<_, _>>()?;
        if let Some(lack) = self.device.lack(plan, &passes) {
            return Err(Failure::Lacks(lack));
        }
        let reply = self.hosts.ask(RUN, &job::write(plan, &passes)?, &[]).map_err(|error| {
            let unread = passes.iter().flatten().find_map(|opened| vkd3d::lack(&opened.shader));
            match (unread.filter(|_| self.is_vkd3d()), error) {
                (Some(lack), _) => Failure::Lacks(lack),
                (_, crate::Error::Crashed { message, .. }) => Failure::Fault(message),
                (_, error) => Failure::Fault(error.to_string()),
            }
        })?;
        split(plan, &reply.output)
            .ok_or_else(|| Failure::Fault("the device gave too few bytes back".into()))
    }

    /// What vkd3d's reader or spirv-val say against these shaders, which a failed call does not tell.
    pub fn objection(&self, dxil: &[Vec<Compiled>]) -> Option<String> {
        let vkd3d = self.vkd3d.as_ref()?;
        dxil.iter().flatten().find_map(|compiled| match vkd3d.convert(&compiled.container) {
            Ok(Conversion::Converted(_)) => None,
            Ok(Conversion::Lacks(lack)) => Some(format!("vkd3d lacks {lack}")),
            Err(error) => Some(error.to_string()),
        })
    }
}

fn open(compiled: &Compiled) -> Result<Opened<'_>, Failure> {
    let shader = Shader::open(&compiled.container).map_err(|e| Failure::Fault(e.to_string()))?;
    Ok(Opened { shader, placements: &compiled.placements })
}

/// The reply holds the bytes of each buffer and texture in turn.
fn split(plan: &Plan, mut bytes: &[u8]) -> Option<Contents> {
    let sizes = plan.resources.iter().map(|resource| match &resource.kind {
        Kind::Buffer { data, .. } => data.bytes.len(),
        Kind::Texture(texture) => texture.size(),
        _ => 0,
    });
    sizes.map(|size| Some(bytes.split_off(..size)?.to_vec())).collect()
}
