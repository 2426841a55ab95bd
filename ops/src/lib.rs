//! The table of DXIL operations, and a reader for op files.
