//! Microsoft's own validator, `dxil.dll`, run under Wine. It also judges the container's digest.

use std::fs::{self, File};
use std::ops::Range;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::host::{self, Hosts, Request};
use crate::{Error, Result, tools};

const JUDGE: &str = "dxil.dll";
const DIGEST: Range<usize> = 4..20;

/// `dxil.dll` in child processes. Wine takes seconds to start, so keep one value for many calls.
pub struct Wine {
    hosts: Hosts,
}

impl Wine {
    /// Uses the library at [`tools::dxil_dll`].
    pub fn new() -> Result<Self> {
        Ok(Self { hosts: Hosts::new(JUDGE, host_of(host::DXC, &tools::dxil_dll()?)?) })
    }

    /// Validates a container, and gives it back with the digest that `dxil.dll` writes.
    pub fn sign(&self, container: &[u8]) -> Result<Vec<u8>> {
        let mut unsigned = container.to_vec();
        if let Some(digest) = unsigned.get_mut(DIGEST) {
            digest.fill(0);
        }
        Ok(self.hosts.ask(Request::Validate, &unsigned, &[])?.output)
    }

    /// Validates a container, and requires the very digest that `dxil.dll` would write.
    pub fn validate(&self, container: &[u8]) -> Result<()> {
        if self.sign(container)? == container {
            return Ok(());
        }
        let message = "the digest is not the one that the validator writes".into();
        Err(Error::Rejected { judge: JUDGE.into(), message })
    }
}

/// The command for a child that holds one of DXC's libraries for Windows. On Windows itself
/// it must have been built, as `scripts/check-windows` does.
pub(crate) fn host_of(sources: &host::Sources, library: &Path) -> Result<Command> {
    if cfg!(windows) && sources == host::DXC {
        let mut command = Command::new(tools::on_path("dxilc-dxc-host")?);
        command.arg(library);
        return Ok(command);
    }
    let compiler = Command::new(tools::on_path("x86_64-w64-mingw32-gcc")?);
    let program = host::build(sources, compiler, "exe", &[])?;
    let prefix = tools::folder()?.join("wine");
    prepare(&prefix)?;
    let mut command = wine(&prefix)?;
    // Wine shows the root folder as drive Z.
    command.arg(program).arg(format!("Z:{}", library.display()).replace('/', "\\"));
    Ok(command)
}

fn wine(prefix: &Path) -> Result<Command> {
    let mut command = Command::new(tools::on_path("wine")?);
    // Without the overrides Wine offers to download Mono and Gecko, adds entries to the desktop's
    // menus, and waits in its debugger after a crash.
    command
        .env("WINEPREFIX", prefix)
        .env("WINEDEBUG", "-all")
        .env("WINEDLLOVERRIDES", "mscoree,mshtml,winemenubuilder.exe,winedbg.exe=")
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY");
    Ok(command)
}

/// Makes Wine's folder of settings once. Two Wines that make it together can damage it.
fn prepare(prefix: &Path) -> Result<()> {
    fs::create_dir_all(prefix)?;
    let lock = File::create(prefix.join("dxilc.lock"))?;
    lock.lock()?;
    let ready = prefix.join("dxilc.ready");
    if !ready.exists() {
        // No pipes: Wine's server would inherit them and hold them open.
        let mut boot = wine(prefix)?;
        boot.args(["wineboot", "--init"]).stdout(Stdio::null()).stderr(Stdio::null());
        let status = boot.status()?;
        if !status.success() {
            return Err(Error::Crashed { judge: "wineboot".into(), message: status.to_string() });
        }
        File::create(ready)?;
    }
    Ok(())
}
