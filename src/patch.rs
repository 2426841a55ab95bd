//! Sets specialization constants in a finished container, and signs it again. LLVM is not involved.

use dxilc_core::with_default_floats;
use serde::{Deserialize, Serialize};

use crate::{Error, Result, Scalar, SpecConstant, SpecValue};

/// The `version` of [`PatchTable::to_json`]. It also stands for the encoding of a field.
const JSON_VERSION: u32 = 1;

/// Where the specialization constants of one container lie. It comes from
/// [`Output::patch_table`](crate::Output::patch_table), and can be stored beside the container.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PatchTable(Stored);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Stored {
    version: u32,
    container_size: usize,
    constants: Vec<Entry>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Entry {
    #[serde(flatten, with = "StoredConstant")]
    constant: SpecConstant,
    /// From the start of the container. Empty for a constant that no code reads.
    bit_offsets: Vec<u64>,
}

/// The stored fields are spelled out here, so that one added to the reflection does not become a
/// field that earlier tables lack.
#[derive(Serialize, Deserialize)]
#[serde(remote = "SpecConstant")]
struct StoredConstant {
    id: u32,
    name: String,
    scalar: Scalar,
    bits: u32,
    value: u64,
    patchable: bool,
}

impl PatchTable {
    pub(crate) fn new(
        container_size: usize,
        constants: impl Iterator<Item = (SpecConstant, Vec<u64>)>,
    ) -> Self {
        let constants = constants.map(|(constant, bit_offsets)| Entry { constant, bit_offsets });
        Self(Stored { version: JSON_VERSION, container_size, constants: constants.collect() })
    }

    /// Sets constants by their ids, and renews the digest. Others keep their values, and ids that
    /// the module lacks are ignored. A container can be patched any number of times.
    ///
    /// # Errors
    /// If the container has another size or no constant where the table says, a value does not fit its
    /// constant, or a constant that is not patchable would change. The container is then as it was.
    pub fn apply(&self, container: &mut [u8], values: &[(u32, SpecValue)]) -> Result<()> {
        let foreign = || Error::invalid("the patch table was made for another container");
        if container.len() != self.0.container_size {
            return Err(foreign());
        }
        let mut patched = container.to_vec();
        for &(id, value) in values {
            for Entry { constant, bit_offsets } in
                self.0.constants.iter().filter(|entry| entry.constant.id == id)
            {
                let Some(bits) = with_default_floats(|| bit_pattern(constant, value)) else {
                    let message = format!("{value:?} does not fit specialization constant {id}");
                    return Err(Error::options(message));
                };
                if !constant.patchable && bits != constant.value {
                    return Err(Error::unsupported(format_args!(
                        "specialization constant {id} is not patchable: compile again with its value"
                    )));
                }
                for &offset in bit_offsets {
                    dxilc_bitcode::patch(&mut patched, offset, bits as u32)
                        .map_err(|_| foreign())?;
                }
            }
        }
        dxilc_container::sign(&mut patched).map_err(Error::invalid)?;
        container.copy_from_slice(&patched);
        Ok(())
    }

    /// Each constant, with the places of its fields in bits from the start of the container.
    pub fn constants(&self) -> impl Iterator<Item = (&SpecConstant, &[u64])> {
        self.0.constants.iter().map(|entry| (&entry.constant, &*entry.bit_offsets))
    }

    /// The stored form, which `docs/library.md` describes. Later releases read it too.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(&self.0).expect("a patch table has only string keys") + "\n"
    }

    /// Reads what [`to_json`](Self::to_json) wrote.
    pub fn from_json(json: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Header {
            version: u32,
        }
        let json = json.trim_start_matches('\u{feff}');
        let malformed = |error| Error::invalid(format_args!("this is not a patch table: {error}"));
        match serde_json::from_str::<Header>(json).map_err(malformed)?.version {
            JSON_VERSION => serde_json::from_str(json).map(Self).map_err(malformed),
            version => Err(Error::unsupported(format_args!(
                "this patch table has version {version}, and this dxilc reads {JSON_VERSION}"
            ))),
        }
    }
}

/// `value` in the constant's type, if it fits.
fn bit_pattern(constant: &SpecConstant, value: SpecValue) -> Option<u64> {
    let bits = Some(constant.bits).filter(|bits| (1..=64).contains(bits))?;
    let mask = u64::MAX >> (64 - bits);
    let float = |number: f64| {
        let (pattern, is_finite) = match bits {
            16 => (
                half::f16::from_f64(number).to_bits().into(),
                half::f16::from_f64(number).is_finite(),
            ),
            32 => ((number as f32).to_bits().into(), (number as f32).is_finite()),
            _ => (number.to_bits(), number.is_finite()),
        };
        (is_finite == number.is_finite()).then_some(pattern)
    };
    let half_range = 1i128 << (bits - 1);
    match (constant.scalar, value) {
        (Scalar::Bool, SpecValue::Bits(pattern)) => Some((pattern as u32 != 0).into()),
        (_, SpecValue::Bits(pattern)) => Some(pattern & mask),
        (Scalar::Bool, SpecValue::Bool(value)) => Some(value.into()),
        (Scalar::Bool, SpecValue::Int(number @ 0..=1)) => Some(number as u64),
        (Scalar::Int, SpecValue::Int(number)) => {
            (-half_range..half_range).contains(&number).then_some(number as u64 & mask)
        }
        (Scalar::Uint, SpecValue::Int(number)) => {
            u64::try_from(number).ok().filter(|&number| number <= mask)
        }
        (Scalar::Float, SpecValue::Int(number)) => float(number as f64),
        (Scalar::Float, SpecValue::Float(number)) => float(number),
        _ => None,
    }
}
