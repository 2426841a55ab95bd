//! Versions from a caller's numbers or text, which may be none that dxilc can write.

use std::fmt;
use std::str::FromStr;

use crate::{Error, Result, ShaderModel, ValidatorVersion};

macro_rules! parse {
    ($name:ident, $what:literal, $major:literal, $range:expr) => {
        impl $name {
            /// The version with these numbers, if dxilc can write it.
            pub fn new(major: u32, minor: u32) -> Result<Self> {
                match u8::try_from(minor) {
                    Ok(minor) if major == $major && $range.contains(&minor) => Ok(Self(minor)),
                    _ => Err(Self::unknown(format_args!("{major}.{minor}"))),
                }
            }

            fn unknown(text: impl fmt::Display) -> Error {
                let (major, first, last) = ($major, *$range.start(), *$range.end());
                Error::options(format_args!(
                    "{} {text} is not one of {major}.{first} to {major}.{last}",
                    $what
                ))
            }
        }

        /// Reads two numbers with a point or an underscore between them.
        impl FromStr for $name {
            type Err = Error;

            fn from_str(text: &str) -> Result<Self> {
                match text
                    .split_once(['.', '_'])
                    .map(|(major, minor)| (major.parse(), minor.parse()))
                {
                    Some((Ok(major), Ok(minor))) => Self::new(major, minor),
                    _ => Err(Self::unknown(text)),
                }
            }
        }
    };
}

parse!(ShaderModel, "shader model", 6, 0..=10u8);
parse!(ValidatorVersion, "validator version", 1, 4..=10u8);
