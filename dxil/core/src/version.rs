//! Shader models and validator versions.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The numbers of any shader model (6.x) or validator version (1.x), as files state them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Version {
    pub major: u8,
    pub minor: u8,
}

impl Version {
    /// The first model with vector overloads.
    pub const VECTORS: Self = Self::model(9);

    pub const fn new(major: u8, minor: u8) -> Self {
        Self { major, minor }
    }

    /// Shader model 6.`minor`.
    pub const fn model(minor: u8) -> Self {
        Self::new(6, minor)
    }

    /// Validator version 1.`minor`.
    pub const fn validator(minor: u8) -> Self {
        Self::new(1, minor)
    }
}

impl fmt::Display for Version {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}.{}", self.major, self.minor)
    }
}

macro_rules! version {
    ($(#[$doc:meta])* $name:ident, $major:literal, $($constant:ident = $minor:literal)+) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(#[doc(hidden)] pub u8);

        impl $name {
            $(
                #[doc = concat!("Version ", $major, ".", $minor, ".")]
                pub const $constant: Self = Self($minor);
            )+

            /// The number before the point.
            pub fn major(self) -> u32 {
                $major
            }

            /// The number after the point.
            pub fn minor(self) -> u32 {
                self.0.into()
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{}.{}", $major, self.0)
            }
        }

        impl Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }
    };
}

version! {
    /// A shader model that dxilc can write, 6.0 to 6.9, and the preview of 6.10.
    ShaderModel, 6,
    V6_0 = 0 V6_1 = 1 V6_2 = 2 V6_3 = 3 V6_4 = 4 V6_5 = 5 V6_6 = 6 V6_7 = 7 V6_8 = 8 V6_9 = 9 V6_10 = 10
}

version! {
    /// The version of Microsoft's validator whose rules and layouts a container follows, 1.4 to 1.9.
    /// 1.10 goes with the preview of model 6.10.
    ValidatorVersion, 1,
    V1_4 = 4 V1_5 = 5 V1_6 = 6 V1_7 = 7 V1_8 = 8 V1_9 = 9 V1_10 = 10
}

impl Default for ValidatorVersion {
    fn default() -> Self {
        Self::V1_8
    }
}
