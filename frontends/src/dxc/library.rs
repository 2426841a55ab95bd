//! DXC as a shared library in this process.

use super::ascii::{escape, unescape};
use super::{Outcome, Request, main_name};
use crate::files::Files;
use hassle_rs::{DxcIncludeHandler, HassleError};
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};

/// A warning that every compile causes. hassle-rs makes a slice of a null pointer if the log is empty,
/// and offers no way to ask for its length first.
const FILLER: &str = "dxilc_keeps_this_log_from_being_empty";

pub(crate) struct Library {
    /// It is never unloaded: DXC leaves destructors behind for the threads that ran it.
    pub(super) dxc: ManuallyDrop<hassle_rs::Dxc>,
    pub(super) path: PathBuf,
}

/// Reads includes for DXC, so that they are decoded and listed as with any other front end.
struct Includes<'f, 'a> {
    files: &'f mut Files<'a>,
    failure: Option<String>,
}

impl DxcIncludeHandler for Includes<'_, '_> {
    fn load_source(&mut self, name: String) -> Option<String> {
        let opened = self.files.open(Path::new(&unescape(&name).replace('\\', "/")));
        let index = opened.map_err(|reason| self.failure = Some(reason)).ok()??;
        Some(escape(&self.files.text_to_include(index)))
    }
}

impl Library {
    pub(super) fn load(path: PathBuf) -> Result<Self, String> {
        let describe = |error| match error {
            HassleError::LoadLibraryError { inner, .. } => inner.to_string(),
            error => error.to_string(),
        };
        let dxc = ManuallyDrop::new(hassle_rs::Dxc::new(Some(path.clone())).map_err(describe)?);
        dxc.create_library().map_err(describe)?;
        Ok(Self { dxc, path })
    }

    pub(super) fn run(
        &self,
        request: &Request<'_>,
        files: &mut Files<'_>,
    ) -> Result<Outcome, HassleError> {
        let (compiler, blobs) = (self.dxc.create_compiler()?, self.dxc.create_library()?);
        let filler = if request.preprocess {
            String::new()
        } else {
            format!("#pragma message(\"{FILLER}\")\n")
        };
        let text = format!("{filler}{}\n", escape(request.text));
        let source = blobs.create_blob_with_encoding_from_str(&text)?;
        let name = escape(&main_name(files));
        let flags: Vec<String> = request.flags.iter().map(|flag| escape(flag)).collect();
        let mut flags: Vec<&str> = flags.iter().map(String::as_str).collect();
        let mut includes = Includes { files, failure: None };
        let result = if request.preprocess {
            flags.extend(["-T", request.profile]);
            compiler.preprocess(&source, &name, &flags, Some(&mut includes), &[])
        } else {
            compiler.compile(
                &source,
                &name,
                &escape(request.entry),
                request.profile,
                &flags,
                None,
                &[],
            )
        };
        let (product, result) = match result {
            Ok(result) => (Some(result.get_result()?.to_vec()), result),
            Err((result, _)) => (None, result),
        };
        let (product, printed) = match product {
            // Preprocessing prints nothing unless it fails.
            Some(text) if request.preprocess => {
                (Some(unescape(&String::from_utf8_lossy(&text)).into()), vec![])
            }
            product => (product, hassle_rs::DxcBlob::from(result.get_error_buffer()?).to_vec()),
        };
        let printed = unescape(&String::from_utf8_lossy(&printed)).replace('\0', "");
        let log =
            printed.lines().filter(|line| !line.contains(FILLER)).collect::<Vec<_>>().join("\n");
        Ok(match includes.failure {
            Some(reason) => (None, format!("error: {reason}\n{log}")),
            None => (product, log),
        })
    }
}
