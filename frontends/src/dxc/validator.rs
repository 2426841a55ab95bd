//! The validator that comes with the user's DXC.

use super::{Dxc, library::Library};
use crate::{Error, ErrorKind, Result};
use hassle_rs::{DxcBlob, Dxil, HassleError};
use std::env::consts;
use std::path::Path;
use std::process::{Command, Stdio};
use std::{fs, io, mem};

/// What the validator holds against a container, if anything.
type Verdict = Option<String>;

impl Dxc {
    pub fn validate(&self, container: &[u8]) -> Result<()> {
        let verdict = match self {
            Self::Library(library) => ask_library(library, container).map_err(|e| e.to_string()),
            Self::Program(dxc) => ask_dxv(dxc, container).map_err(|error| format!("dxv: {error}")),
        };
        match verdict {
            Ok(None) => Ok(()),
            Ok(Some(objections)) => Err(Error::invalid(objections.replace('\0', "").trim())),
            Err(reason) => {
                Err(Error::new(ErrorKind::Unavailable, format!("cannot validate: {reason}")))
            }
        }
    }
}

/// Microsoft's `dxil` library beside DXC comes before the validator inside DXC.
fn ask_library(library: &Library, container: &[u8]) -> std::result::Result<Verdict, HassleError> {
    let name = format!("{}dxil{}", consts::DLL_PREFIX, consts::DLL_SUFFIX);
    let beside = Dxil::new(Some(library.path.with_file_name(name)));
    // Like DXC itself, it is never unloaded.
    let dxil = mem::ManuallyDrop::new(beside.or_else(|_| Dxil::new(Some(library.path.clone())))?);
    // The validator writes the digest into the bytes that it is given.
    let copy = container.to_vec();
    let blobs = library.dxc.create_library()?;
    let blob = blobs.create_blob_with_encoding(&copy)?;
    let Err((result, _)) = dxil.create_validator()?.validate(blob.into()) else { return Ok(None) };
    let printed: Vec<u8> = DxcBlob::from(result.get_error_buffer()?).to_vec();
    Ok(Some(String::from_utf8_lossy(&printed).into_owned()))
}

fn ask_dxv(dxc: &Path, container: &[u8]) -> io::Result<Verdict> {
    let scratch = tempfile::tempdir()?;
    let input = scratch.path().join("shader.dxil");
    fs::write(&input, container)?;
    let dxv = dxc.with_file_name(format!("dxv{}", consts::EXE_SUFFIX));
    let finished = Command::new(dxv).arg(input).stdin(Stdio::null()).output()?;
    let printed =
        String::from_utf8_lossy(&[finished.stdout, finished.stderr].concat()).into_owned();
    Ok((!finished.status.success()).then_some(printed))
}
