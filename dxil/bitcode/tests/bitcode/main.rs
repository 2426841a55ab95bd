//! Tests of the reader, the writer and the printer, with DXC as the judge.

mod annotated;
mod damage;
mod judge;
mod round_trip;
mod shaders;
mod specification;
mod writer;
