//! DXC as a shared library in this process.

use super::{Outcome, Request, main_name};
use crate::files::Files;
use hassle_rs::{DxcIncludeHandler, HassleError};
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};

/// It is never unloaded: DXC leaves destructors behind for the threads that ran it.
pub(crate) struct Library(ManuallyDrop<hassle_rs::Dxc>);

/// Reads includes for DXC, so that they are decoded and listed as with any other front end.
struct Includes<'f, 'a> {
    files: &'f mut Files<'a>,
    failure: Option<String>,
}

impl DxcIncludeHandler for Includes<'_, '_> {
    fn load_source(&mut self, name: String) -> Option<String> {
        let opened = self.files.open(Path::new(&name.replace('\\', "/")));
        let index = opened.map_err(|reason| self.failure = Some(reason)).ok()??;
        // DXC takes an empty text for a missing one.
        Some(format!("{}\n", self.files.all[index].text))
    }
}

impl Library {
    pub(super) fn load(path: PathBuf) -> Result<Self, String> {
        let describe = |error| match error {
            HassleError::LoadLibraryError { inner, .. } => inner.to_string(),
            error => error.to_string(),
        };
        let library = Self(ManuallyDrop::new(hassle_rs::Dxc::new(Some(path)).map_err(describe)?));
        library.0.create_library().map_err(describe)?;
        Ok(library)
    }

    pub(super) fn run(
        &self,
        request: &Request<'_>,
        files: &mut Files<'_>,
    ) -> Result<Outcome, HassleError> {
        let (compiler, blobs) = (self.0.create_compiler()?, self.0.create_library()?);
        let text = format!("{}\n", request.text);
        let source = blobs.create_blob_with_encoding_from_str(&text)?;
        let name = main_name(files);
        let mut flags: Vec<&str> = request.flags.iter().map(String::as_str).collect();
        let mut includes = Includes { files, failure: None };
        let result = if request.preprocess {
            flags.extend(["-T", request.profile]);
            compiler.preprocess(&source, &name, &flags, Some(&mut includes), &[])
        } else {
            compiler.compile(&source, &name, request.entry, request.profile, &flags, None, &[])
        };
        let (product, result) = match result {
            Ok(result) => (Some(result.get_result()?.to_vec()), result),
            Err((result, _)) => (None, result),
        };
        let printed: Vec<u8> = hassle_rs::DxcBlob::from(result.get_error_buffer()?).to_vec();
        let log = String::from_utf8_lossy(&printed).replace('\0', "");
        Ok(match includes.failure {
            Some(reason) => (None, format!("error: {reason}\n{log}")),
            None => (product, log),
        })
    }
}
