//! Tests of the `dxilc` program, each in a folder of its own.

mod build_systems;
mod comparing;
mod debugging;
mod emitting;
mod flags;
mod groups;
mod hlsl;
mod messages;
mod outputs;
mod packing;
mod reflecting;
mod sources;
mod stated;
mod subcommands;

use std::fs;

use dxilc_harness::tools;

use crate::folder::*;
use crate::support::{DXC, judge};
