//! `check`, `reflect`, `compare` and linking, on DXC's output and on damaged copies of it.

mod assembling;
mod comparing;
mod damage;
mod faults;
mod linking;
mod mutating;
mod mutator;
mod newest;
mod nodes;
mod reflecting;
#[path = "../../../container/tests/all/samples.rs"]
mod samples;
