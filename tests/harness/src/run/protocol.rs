//! What this library and `dxilc-run-worker` say to each other. It is no part of the public interface.
//!
//! A message is its length and its bytes. The library sends a plan with its code and gets a [`Reply`].

use std::io::{self, Read, Write};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub use super::compare::Contents;
pub use super::conventions::{Content, SHADER_RECORD_SPACE, runtime_data};
pub use super::format::{Format, Numbers};
pub use super::plan::*;
pub use super::reflect::{Image, Type, Variable, reflect};
use super::request::Compiled;
pub use super::values::Encoding;

/// The worker's one argument. It refuses another, since messages do not describe themselves.
pub const VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), "+1");

/// A plan's shaders, by pass.
#[derive(Serialize, Deserialize)]
pub enum Code {
    Spirv(Vec<Vec<Vec<u32>>>),
    Dxil(Vec<Vec<Compiled>>),
    /// Runs nothing; the reply is the SPIR-V that dxil-spirv makes of each shader.
    Translate(Vec<Vec<Compiled>>),
}

pub type Reply = Result<Contents, String>;

pub fn send(channel: &mut impl Write, message: &impl Serialize) -> io::Result<()> {
    let bytes = postcard::to_stdvec(message).map_err(io::Error::other)?;
    channel.write_all(&bytes.len().to_ne_bytes())?;
    channel.write_all(&bytes)
}

pub fn receive<T: DeserializeOwned>(channel: &mut impl Read) -> io::Result<T> {
    let mut length = [0; size_of::<usize>()];
    channel.read_exact(&mut length)?;
    let mut bytes = vec![0; usize::from_ne_bytes(length)];
    channel.read_exact(&mut bytes)?;
    postcard::from_bytes(&bytes).map_err(io::Error::other)
}
