//! The names of a container's parts.

use std::fmt;

/// The four characters that name a part.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PartName(pub [u8; 4]);

macro_rules! part_names {
    ($($constant:ident = $name:literal, $about:literal;)+) => {
        impl PartName {
            $(#[doc = $about] pub const $constant: Self = Self(*$name);)+

            /// Every part that a DXIL container may hold, with a line about each.
            pub const KNOWN: &[(Self, &str)] = &[$((Self::$constant, $about)),+];
        }
    };
}

part_names! {
    FEATURES = b"SFI0", "The optional features that a device must have.";
    INPUTS = b"ISG1", "The input signature.";
    OUTPUTS = b"OSG1", "The output signature.";
    PATCH_OR_PRIMITIVE = b"PSG1", "The patch-constant or per-primitive signature.";
    PIPELINE_STATE = b"PSV0", "What the runtime needs to validate a pipeline without reading the bitcode.";
    RUNTIME_DATA = b"RDAT", "A library's functions and resources.";
    ROOT_SIGNATURE = b"RTS0", "A serialized root signature.";
    HASH = b"HASH", "An MD5 hash that identifies the shader.";
    PROGRAM = b"DXIL", "The program header and the bitcode.";
    STATISTICS = b"STAT", "A second module that holds reflection metadata.";
    DEBUG_PROGRAM = b"ILDB", "The program with its debug information.";
    DEBUG_NAME = b"ILDN", "The name of the file with the debug information.";
    SOURCE = b"SRCI", "The source text and compiler arguments.";
    COMPILER_VERSION = b"VERS", "The version of the compiler that made a library.";
    RESOURCE_DEFINITIONS = b"RDEF", "Reflection in the format of older shader models.";
    PRIVATE = b"PRIV", "Any bytes that an application wants to keep.";
}

impl fmt::Display for PartName {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.escape_ascii().fmt(formatter)
    }
}

impl fmt::Debug for PartName {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}
