//! A map whose keys are addresses, and which keeps neighbours together.
//!
//! Instructions that follow each other mostly lie side by side in memory, and use each other. A hash that
//! scatters them misses the cache on every look-up once the shader is large.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

pub(crate) type AddressMap<K, V> = HashMap<K, V, BuildHasherDefault<AddressHasher>>;

/// No instruction is smaller.
const SPACING: u64 = 64;
/// Runs of this many bytes stay together. The runs themselves are scattered, so that none pile up.
const RUN: u64 = 4096;

#[derive(Default)]
pub(crate) struct AddressHasher(u64);

impl Hasher for AddressHasher {
    fn write(&mut self, _: &[u8]) {
        unreachable!("a key is one address");
    }

    #[inline]
    fn write_usize(&mut self, address: usize) {
        self.0 = address as u64;
    }

    /// The map takes a place from the low bits, and tells keys there apart by the highest.
    #[inline]
    fn finish(&self) -> u64 {
        let mix = |number: u64| number.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let place = (mix(self.0 / RUN) >> 32) + self.0 % RUN / SPACING;
        mix(self.0) & !0 << 57 | place
    }
}
