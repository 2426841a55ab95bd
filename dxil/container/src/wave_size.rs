//! The numbers of lanes that a shader can run with.

use serde::{Deserialize, Serialize};

/// The wave sizes that a compute shader or a node accepts. One size needs model 6.6, a range 6.8.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct WaveSize {
    pub min: u32,
    /// 0 when `min` is the only size.
    pub max: u32,
    /// 0 for no preference.
    pub preferred: u32,
}
