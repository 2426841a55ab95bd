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
use crate::interrupts::Hold;

/// Far above any shader, and low enough that a wrong file does not fill the memory.
const LARGEST_FILE: u64 = 256 << 20;
/// A pipe or a device shows its length only by being read.
const LARGEST_STREAM: u64 = 128 << 20;
/// As on Linux.
const MOST_LINKS: usize = 40;

pub fn read(path: &Path) -> Result<Vec<u8>> {
    read_at_most(path, LARGEST_FILE)
}

/// `most` is a number of MiB, in bytes.
pub fn read_at_most(path: &Path, most: u64) -> Result<Vec<u8>> {
    let failure = |error| Failure::io("read", path, error);
    let (source, length): (Box<dyn Read>, _) = if is_standard_stream(path) {
        (Box::new(io::stdin()), None)
    } else {
        let file = File::open(path).map_err(failure)?;
        let length = file.metadata().ok().filter(fs::Metadata::is_file).map(|it| it.len());
        (Box::new(file), length)
    };
    let (most, length) = length.map_or((most.min(LARGEST_STREAM), 0), |length| (most, length));
    if length <= most {
        let mut bytes = Vec::with_capacity(length as usize + 1);
        if source.take(most + 1).read_to_end(&mut bytes).map_err(failure)? as u64 <= most {
            return Ok(bytes);
        }
    }
    Err(Failure::refused(format_args!("this is larger than {} MiB", most >> 20)).in_file(path))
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
    let mut files = Vec::new();
    // Streams come first, since they may block for ever.
    for (path, bytes) in outputs {
        match Destination::of(path).map_err(|error| Failure::io("write", path, error))? {
            Destination::File(real) => {
                files.push((path, real, bytes));
                Ok(())
            }
            Destination::StandardOutput => Ok(print(bytes)?),
            Destination::StandardError => io::stderr().write_all(bytes),
            Destination::Stream => {
                File::options().append(true).open(path).and_then(|mut it| it.write_all(bytes))
            }
        }
        .map_err(|error| Failure::io("write", path, error))?;
    }
    let _hold = Hold::new();
    let mut drafts = Vec::new();
    for (path, real, bytes) in &files {
        drafts.push(draft(real, bytes).map_err(|error| Failure::io("write", path, error))?);
    }
    for (draft, (path, real, _)) in drafts.into_iter().zip(files) {
        draft.persist(real).map_err(|error| Failure::io("write", path, error.into()))?;
    }
    Ok(())
}

/// What a path leads to.
enum Destination {
    /// One that may not exist yet, behind all symbolic links, so that those stay.
    File(PathBuf),
    StandardOutput,
    StandardError,
    /// A pipe, a device, or a file that the caller has opened for us. It is added to.
    Stream,
}

impl Destination {
    fn of(path: &Path) -> io::Result<Self> {
        if is_standard_stream(path) {
            return Ok(Self::StandardOutput);
        }
        if path.to_string_lossy().ends_with(std::path::is_separator) {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        let mut path = std::path::absolute(path)?;
        for _ in 0..=MOST_LINKS {
            let folder = path.parent().unwrap_or(&path);
            let folder = fs::canonicalize(folder).unwrap_or_else(|_| folder.into());
            let name = path.file_name().unwrap_or_default();
            // `/dev/stdout` is a link to one of these, which on Linux is a link to the open file.
            if folder == Path::new("/dev/fd")
                || folder == Path::new(&format!("/proc/{}/fd", std::process::id()))
            {
                return Ok(match name.to_str() {
                    Some("1") => Self::StandardOutput,
                    Some("2") => Self::StandardError,
                    _ => Self::Stream,
                });
            }
            match fs::symlink_metadata(&path) {
                Ok(old) if old.is_symlink() => path = folder.join(fs::read_link(&path)?),
                Ok(old) if old.is_dir() => return Err(io::ErrorKind::IsADirectory.into()),
                Ok(old) if !old.is_file() => return Ok(Self::Stream),
                Ok(_) => return fs::canonicalize(path).map(Self::File),
                // Windows' devices, such as `NUL`, have no metadata.
                Err(_) if path.as_os_str().as_encoded_bytes().starts_with(br"\\.\") => {
                    return Ok(Self::Stream);
                }
                Err(_) => return Ok(Self::File(folder.join(name))),
            }
        }
        Err(io::Error::other("its symbolic links form a circle"))
    }
}

/// A finished file beside its destination. It is removed unless it is renamed.
fn draft(destination: &Path, bytes: &[u8]) -> io::Result<TempPath> {
    let folder = destination.parent().unwrap_or(Path::new(""));
    fs::create_dir_all(folder)?;
    // Made as any other file is, and so not for its owner alone.
    let mut file =
        tempfile::Builder::new().prefix(".dxilc-").make_in(folder, |at| File::create_new(at))?;
    if let Ok(old) = fs::metadata(destination) {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.as_file_mut().write_all(bytes)?;
    Ok(file.into_temp_path())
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
    match Destination::of(path) {
        Ok(Destination::File(real)) => Some(real),
        _ => None,
    }
}
