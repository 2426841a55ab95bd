//! Checks, lists and compares DXIL containers.
