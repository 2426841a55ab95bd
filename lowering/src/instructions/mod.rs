//! A file for each family of instructions. `dispatch.rs` sends each instruction to its own.

mod arithmetic;
mod atomics;
mod barrier;
mod bits;
mod bound;
mod composite;
mod constants;
mod control;
mod convert;
mod declarations;
mod dispatch;
mod extended;
mod fragment;
mod image;
mod intel;
mod matrix;
mod memory;
mod printf;
mod ray;
mod scan;
mod subgroup;

pub use dispatch::allows_relaxing;

pub(crate) use ray::hit_object::is_hit_object;
