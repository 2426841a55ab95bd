//! DXC as a judge and a reference: its validator, its disassembler and its HLSL compiler.

use std::process::Command;
use std::sync::LazyLock;
use std::time::Duration;

use dxilc_container::{Container, PartName, ProgramHeader};

use crate::host::{self, Hosts, Request};
use crate::{Result, tools};

pub static MICROSOFT_DXC: LazyLock<Dxc> = LazyLock::new(|| Dxc::microsoft().unwrap());

/// DXC, in child processes that are kept between calls. One value can serve many threads.
///
/// ```
/// let dxc = dxilc_harness::Dxc::new()?;
/// let dxil = dxc.compile("float4 main() : SV_Target { return 1; }", &["-T", "ps_6_0"])?;
/// dxc.validate(&dxil)?;
/// assert!(dxc.disassemble(&dxil)?.contains("dx.op.storeOutput"));
/// # Ok::<(), dxilc_harness::Error>(())
/// ```
pub struct Dxc {
    hosts: Hosts,
    /// Its wide characters have 16 bits.
    is_for_windows: bool,
}

impl Dxc {
    /// Uses the library at [`tools::dxc_library`]. On Windows it is [`microsoft`](Self::microsoft).
    pub fn new() -> Result<Self> {
        if cfg!(windows) {
            return Self::microsoft();
        }
        let library = tools::dxc_library()?;
        let compiler = Command::new(tools::on_path("cc")?);
        let mut command = Command::new(host::build(host::DXC, compiler, "", &["-ldl"])?);
        command.arg(library);
        Ok(Self { hosts: Hosts::new("DXC", command), is_for_windows: false })
    }

    /// Microsoft's build at [`tools::dxcompiler_dll`], under Wine. It knows shader model 6.9.
    pub fn microsoft() -> Result<Self> {
        let command = crate::wine::host_of(host::DXC, &tools::dxcompiler_dll()?)?;
        Ok(Self { hosts: Hosts::new("dxcompiler.dll", command), is_for_windows: true })
    }

    /// Whether a container is for a model after 6.8, which only [`Wine`](crate::Wine) can judge.
    #[doc(hidden)]
    pub fn is_too_old_for(container: &[u8]) -> bool {
        let part = Container::read(container).and_then(|it| it.required_part(PartName::PROGRAM));
        let header = part.and_then(|part| ProgramHeader::read(part.data));
        header.is_ok_and(|(header, _)| (9..15).contains(&header.shader_model.minor))
    }

    /// This, or Microsoft's if the flags name a model that only that has.
    pub(crate) fn for_profile(&self, flags: &[&str]) -> &Self {
        if flags.iter().any(|flag| flag.ends_with("_6_9")) { &MICROSOFT_DXC } else { self }
    }

    /// Validates a container. DXC 1.8 does not look at the digest; [`Wine`](crate::Wine) does.
    pub fn validate(&self, container: &[u8]) -> Result<()> {
        self.hosts.ask(Request::Validate, container, &[]).map(drop)
    }

    /// The listing of a container, or of bare bitcode.
    pub fn disassemble(&self, container: &[u8]) -> Result<String> {
        Ok(host::text(&self.hosts.ask(Request::Disassemble, container, &[])?.output))
    }

    /// Compiles HLSL to a container. `flags` are those of the `dxc` command, `-T` among them.
    /// A file name among the flags names the source in messages and anchors its `#include`s.
    pub fn compile(&self, hlsl: &str, flags: &[&str]) -> Result<Vec<u8>> {
        Ok(self.compile_timed(hlsl, flags)?.0)
    }

    /// Compiles HLSL to SPIR-V.
    pub fn compile_to_spirv(&self, hlsl: &str, flags: &[&str]) -> Result<Vec<u32>> {
        tools::words(&self.compile(hlsl, &[flags, &["-spirv"]].concat())?)
    }

    /// [`compile`](Self::compile), with the CPU time of the call as measured inside the child.
    pub fn compile_timed(&self, hlsl: &str, flags: &[&str]) -> Result<(Vec<u8>, Duration)> {
        let text: String = flags.iter().flat_map(|flag| [flag, "\0"]).collect();
        let wide: Vec<u8> = match self.is_for_windows {
            true => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            false => text.chars().flat_map(|it| u32::from(it).to_ne_bytes()).collect(),
        };
        let reply = self.hosts.ask(Request::Compile, hlsl.as_bytes(), &wide)?;
        Ok((reply.output, reply.cpu_time))
    }
}
