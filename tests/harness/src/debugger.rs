//! What Microsoft's `dxcompiler.dll`, under Wine, tells debuggers and engines about a shader.

use crate::host::{self, Hosts};
use crate::{Result, tools, wine};

/// Wine takes seconds to start, so keep one value for many calls.
pub struct Debugger {
    hosts: Hosts,
}

impl Debugger {
    /// Uses the library at [`tools::dxcompiler_dll`].
    pub fn new() -> Result<Self> {
        let command = wine::host_of(host::DEBUGGER, &tools::dxcompiler_dll()?)?;
        Ok(Self { hosts: Hosts::new("dxcompiler.dll", command) })
    }

    /// `debugger.c` numbers the requests.
    fn ask(&self, request: u32, input: &[u8]) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.hosts.ask(request, input, &[])?.output).into_owned())
    }

    /// What `IDxcPdbUtils` finds in a PDB or a container: the values of `name`, `entry`, `profile`, `main`
    /// and each `define`, and then each file's name with its text.
    pub fn sources(&self, pdb: &[u8]) -> Result<Vec<(String, String)>> {
        let text = self.ask(0, pdb)?;
        let mut fields = text.split_terminator('\0').map(String::from);
        Ok(std::iter::from_fn(|| fields.next().zip(fields.next())).collect())
    }

    /// Each buffer that `ID3D12ShaderReflection` shows, with a line for each variable and member, in the
    /// order of their names. For a library, the buffers of its first function.
    pub fn buffers(&self, container: &[u8]) -> Result<Vec<String>> {
        let text = format!("\n{}", self.ask(1, container)?);
        let mut buffers: Vec<_> =
            text.trim_end().split("\nbuffer ").skip(1).map(String::from).collect();
        buffers.sort();
        Ok(buffers)
    }

    /// Steps through a container with debug information by PIX's passes and interfaces. Each line has
    /// `FILE:LINE FUNCTION DEPTH`, where the entry point's depth is 1, and after a tab each variable with its type.
    pub fn steps(&self, container: &[u8]) -> Result<String> {
        self.ask(2, container)
    }
}
