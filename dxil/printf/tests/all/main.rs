//! Tests of formats, tables and buffers. Shaders that print are run by the root package's tests.

mod formats;
mod mutation;
mod stored;
