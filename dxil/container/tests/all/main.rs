//! The container against DXC: what it writes for the same shaders, and what its validator takes.

mod assembling;
mod regenerating;
mod root_signature_text;
mod root_signatures;
mod samples;
