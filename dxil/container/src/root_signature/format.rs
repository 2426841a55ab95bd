//! The bytes of an RTS0 part. Offsets count from the start of the part.

use super::*;
use crate::bytes::{Cursor, Put};

const HEADER_SIZE: u32 = 24;
const PARAMETER_SIZE: u32 = 12;
const SAMPLER_SIZE: u32 = 52;
const TABLE: u32 = 0;
const CONSTANTS: u32 = 1;
const CBV: u32 = 2;
const SRV: u32 = 3;
const UAV: u32 = 4;
/// For an unbounded count, and for an offset that follows on.
const UNSTATED: u32 = u32::MAX;

impl RootSignature {
    /// Appends the contents of an RTS0 part.
    pub(crate) fn write(&self, out: &mut Vec<u8>) {
        let start = out.len();
        let (parameters, samplers) = (self.parameters.len(), self.static_samplers.len());
        out.put_words(&[
            self.version as u32,
            parameters as u32,
            HEADER_SIZE,
            samplers as u32,
            0,
            self.flags.bits(),
        ]);
        let records = out.len();
        out.resize(records + PARAMETER_SIZE as usize * parameters, 0);
        for (index, parameter) in self.parameters.iter().enumerate() {
            let offset = (out.len() - start) as u32;
            let kind = write_binding(&parameter.binding, offset, self.version, out);
            for (field, word) in [kind, parameter.visibility as u32, offset].into_iter().enumerate()
            {
                out.set_word(records + PARAMETER_SIZE as usize * index + 4 * field, word);
            }
        }
        out.set_word(start + 16, (out.len() - start) as u32);
        for sampler in &self.static_samplers {
            out.put_words(&sampler.state);
            out.put_words(&[sampler.register, sampler.space, sampler.visibility as u32]);
        }
    }

    /// Reads an RTS0 part. What version 1.0 implies comes back as flags.
    pub fn read(part: &[u8]) -> Result<Self, ReadError> {
        let whole = Cursor::new(part, "the root signature");
        let [version, parameter_count, parameters_at, sampler_count, samplers_at, flags] =
            { whole }.words()?;
        let version = match version {
            1 => RootVersion::V1_0,
            2 => RootVersion::V1_1,
            _ => {
                return Err(ReadError::Unsupported(format!(
                    "root signature version number {version}"
                )));
            }
        };
        let visibility_of = |number| whole.member(number, "visibility", Visibility::from_number);
        // Tables could all point at the same ranges; a sound part has bytes of its own for each.
        let mut ranges_left = part.len() / 20;
        let parameters =
            whole.at(parameters_at)?.records(parameter_count, PARAMETER_SIZE)?.map(|mut record| {
                let [kind, visibility, offset] = record.words()?;
                let binding = read_binding(whole, kind, offset, version, &mut ranges_left)?;
                Ok(RootParameter { visibility: visibility_of(visibility)?, binding })
            });
        let samplers =
            whole.at(samplers_at)?.records(sampler_count, SAMPLER_SIZE)?.map(|mut record| {
                let (state, [register, space, visibility]) = (record.words()?, record.words()?);
                Ok(StaticSampler { state, space, register, visibility: visibility_of(visibility)? })
            });
        Ok(Self {
            version,
            flags: RootFlags::from_bits_retain(flags),
            parameters: parameters.collect::<Result<_, ReadError>>()?,
            static_samplers: samplers.collect::<Result<_, ReadError>>()?,
        })
    }
}

/// Appends what a parameter points to, which lies at `offset`, and gives the parameter's type.
fn write_binding(
    binding: &RootBinding,
    offset: u32,
    version: RootVersion,
    out: &mut Vec<u8>,
) -> u32 {
    let put_flags = |out: &mut Vec<u8>, flags: DescriptorFlags| {
        if version != RootVersion::V1_0 {
            out.put_words(&[flags.bits()]);
        }
    };
    match *binding {
        RootBinding::Table(ref ranges) => {
            out.put_words(&[ranges.len() as u32, offset + 8]);
            for &DescriptorRange { class, space, register, count, flags, offset } in ranges {
                let (count, offset) = (count.unwrap_or(UNSTATED), offset.unwrap_or(UNSTATED));
                out.put_words(&[class as u32, count, register, space]);
                put_flags(out, flags);
                out.put_words(&[offset]);
            }
            TABLE
        }
        RootBinding::Constants { space, register, count } => {
            out.put_words(&[register, space, count]);
            CONSTANTS
        }
        RootBinding::Descriptor { class, space, register, flags } => {
            out.put_words(&[register, space]);
            put_flags(out, flags);
            match class {
                ResourceClass::Cbv => CBV,
                ResourceClass::Uav => UAV,
                ResourceClass::Srv | ResourceClass::Sampler => SRV,
            }
        }
    }
}

fn read_binding(
    whole: Cursor,
    kind: u32,
    offset: u32,
    version: RootVersion,
    ranges_left: &mut usize,
) -> Result<RootBinding, ReadError> {
    let has_flags = version != RootVersion::V1_0;
    let flags_or = |cursor: &mut Cursor, implied: DescriptorFlags| {
        if has_flags { cursor.word().map(DescriptorFlags::from_bits_retain) } else { Ok(implied) }
    };
    let stated = |word: u32| (word != UNSTATED).then_some(word);
    let mut payload = whole.at(offset)?;
    let class = match kind {
        TABLE => {
            let [count, ranges_at] = payload.words()?;
            *ranges_left = ranges_left
                .checked_sub(count as usize)
                .ok_or_else(|| whole.malformed("it has too many ranges"))?;
            let ranges = whole.at(ranges_at)?.records(count, if has_flags { 24 } else { 20 })?.map(
                |mut record| {
                    let [class, count, register, space] = record.words()?;
                    let class = whole.member(class, "range type", ResourceClass::from_number)?;
                    let flags = flags_or(&mut record, DescriptorFlags::volatile(class))?;
                    Ok(DescriptorRange {
                        class,
                        space,
                        register,
                        count: stated(count),
                        flags,
                        offset: stated(record.word()?),
                    })
                },
            );
            return ranges.collect::<Result<_, _>>().map(RootBinding::Table);
        }
        CONSTANTS => {
            let [register, space, count] = payload.words()?;
            return Ok(RootBinding::Constants { space, register, count });
        }
        CBV => ResourceClass::Cbv,
        SRV => ResourceClass::Srv,
        UAV => ResourceClass::Uav,
        _ => return Err(whole.malformed(format!("{kind} is no parameter type"))),
    };
    let [register, space] = payload.words()?;
    Ok(RootBinding::Descriptor {
        class,
        space,
        register,
        flags: flags_or(&mut payload, DescriptorFlags::DATA_VOLATILE)?,
    })
}
