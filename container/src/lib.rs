//! The DXIL container, its parts and its digest.
