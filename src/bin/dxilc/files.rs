//! Reads inputs and writes outputs. `-` is standard input or output. A file is written whole or not at all.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;
use walkdir::WalkDir;

use crate::failure::{Failure, Result};
pub use crate::failure::{is_standard_stream, name_of};

/// Far above any shader, and low enough that a device or a wrong file does not fill the memory.
const LARGEST_INPUT: u64 = 256 << 20;

pub fn read(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let result = match is_standard_stream(path) {
        true => io::stdin().take(LARGEST_INPUT + 1).read_to_end(&mut bytes),
        false => File::open(path).and_then(|file| {
            bytes.reserve(file.metadata()?.len().min(LARGEST_INPUT) as usize + 1);
            file.take(LARGEST_INPUT + 1).read_to_end(&mut bytes)
        }),
    };
    match result {
        Ok(length) if length as u64 <= LARGEST_INPUT => Ok(bytes),
        Ok(_) => Err(Failure::refused("this is larger than 256 MiB").in_file(path)),
        Err(error) => Err(Failure::io("read", path, error)),
    }
}

pub fn read_text(path: &Path) -> Result<String> {
    dxilc_frontends::decode(&read(path)?).map_err(|error| Failure::from(error).in_file(path))
}

/// Writes to standard output. A reader that has seen enough, such as `head`, is no failure.
pub fn print(bytes: impl AsRef<[u8]>) -> Result<()> {
    let mut stream = io::stdout().lock();
    match stream.write_all(bytes.as_ref()).and_then(|()| stream.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::io("write", Path::new("<stdout>"), error))
        }
        _ => Ok(()),
    }
}

pub fn write(path: &Path, bytes: impl Into<Vec<u8>>) -> Result<()> {
    write_all(&[(path, bytes.into())])
}

/// Writes files that belong together. None replaces its old version until all are on disk.
pub fn write_all(outputs: &[(&Path, Vec<u8>)]) -> Result<()> {
    let mut drafts = Vec::new();
    for (path, bytes) in outputs {
        drafts.push(Draft::new(path, bytes).map_err(|error| Failure::io("write", path, error))?);
    }
    for (draft, (path, bytes)) in drafts.into_iter().zip(outputs) {
        match draft {
            Some(Draft { file, destination }) => file.persist(destination).map_err(Into::into),
            None if is_standard_stream(path) => Ok(print(bytes)?),
            None => fs::write(path, bytes),
        }
        .map_err(|error| Failure::io("write", path, error))?;
    }
    Ok(())
}

/// A finished file beside its destination. It is removed unless it is renamed.
struct Draft {
    file: TempPath,
    destination: PathBuf,
}

impl Draft {
    /// `None` for what cannot be replaced by renaming: standard output, a pipe, `/dev/null`.
    fn new(path: &Path, bytes: &[u8]) -> io::Result<Option<Self>> {
        if is_standard_stream(path) {
            return Ok(None);
        }
        let old = fs::metadata(path).ok();
        let destination = match &old {
            Some(old) if old.is_dir() => return Err(io::ErrorKind::IsADirectory.into()),
            Some(old) if !old.is_file() => return Ok(None),
            // A symbolic link stays one.
            Some(_) => fs::canonicalize(path)?,
            None => path.to_owned(),
        };
        let folder = destination.parent().unwrap_or(Path::new(""));
        fs::create_dir_all(folder)?;
        // Made as any other file is, and so not for its owner alone.
        let mut file = tempfile::Builder::new()
            .prefix(".dxilc-")
            .make_in(folder, |at| File::create_new(at))?;
        if let Some(old) = old {
            file.as_file().set_permissions(old.permissions())?;
        }
        file.as_file_mut().write_all(bytes)?;
        Ok(Some(Self { file: file.into_temp_path(), destination }))
    }
}

/// The files under a folder that `wanted` takes, in the order of their names, relative to it.
/// Hidden entries and links to folders are passed over.
fn walk(folder: &Path, wanted: impl Fn(&Path) -> bool) -> Result<Vec<PathBuf>> {
    let entries = WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
    let mut found = Vec::new();
    for entry in entries.filter_entry(|it| !it.file_name().as_encoded_bytes().starts_with(b".")) {
        let entry = entry.map_err(|error| Failure::io("read", folder, error.into()))?;
        if !entry.file_type().is_dir() && wanted(entry.path()) {
            found.extend(entry.path().strip_prefix(folder).map(PathBuf::from));
        }
    }
    Ok(found)
}

/// Each file that is named or lies in a named folder, with its path from there on.
pub fn expand_folders(
    paths: &[PathBuf],
    wanted: impl Fn(&Path) -> bool,
) -> Result<Vec<(PathBuf, PathBuf)>> {
    let mut found = Vec::new();
    for path in paths {
        if is_standard_stream(path) {
            found.push((path.clone(), "stdin".into()));
        } else if path.is_dir() {
            let names = walk(path, &wanted)?;
            if names.is_empty() {
                return Err(Failure::refused("this folder holds nothing to work on").in_file(path));
            }
            found.extend(names.into_iter().map(|name| (path.join(&name), name)));
        } else {
            found.push((path.clone(), path.file_name().unwrap_or_default().into()));
        }
    }
    Ok(found)
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension()
        .is_some_and(|own| extensions.iter().any(|known| own.eq_ignore_ascii_case(known)))
}

/// Whether a file that is found in a folder is taken for a container.
pub fn is_container(path: &Path) -> bool {
    let has_magic = |mut file: File| {
        let mut start = [0; 4];
        file.read_exact(&mut start).is_ok() && start == *b"DXBC"
    };
    has_extension(path, &["dxil", "cso"]) || path.is_file() && File::open(path).is_ok_and(has_magic)
}

/// `a.vert` and `dxil` give `a.vert.dxil`.
pub fn with_suffix(path: &Path, extension: &str) -> PathBuf {
    let mut name = OsString::from(path);
    name.push(".");
    name.push(extension);
    name.into()
}

/// No output may replace an input or another output.
pub fn refuse_clashes<'a>(
    inputs: impl IntoIterator<Item = &'a Path>,
    outputs: impl IntoIterator<Item = &'a Path>,
) -> Result<()> {
    let inputs = inputs.into_iter().filter_map(|input| Some((identity(input)?, "an input")));
    let mut taken: HashMap<_, _> = inputs.collect();
    for path in outputs {
        if let Some(other) = identity(path).and_then(|file| taken.insert(file, "another output")) {
            return Err(Failure::wrong_call(format_args!("this output would replace {other}"))
                .in_file(path));
        }
    }
    Ok(())
}

/// One spelling for all paths of a file, whether or not it exists yet. `None` for a stream or device.
pub fn identity(path: &Path) -> Option<PathBuf> {
    if is_standard_stream(path) {
        return None;
    }
    match fs::canonicalize(path) {
        Ok(real) => real.is_file().then_some(real),
        Err(_) => std::path::absolute(path).ok(),
    }
}
