//! Whether Direct3D 12 would link two shaders, judged by their signature parts alone.

use std::fmt;

use dxilc_container::{
    Container, PartName, PipelineState, ProgramHeader, ReadError, ShaderKind, SignatureRow,
    read_signature,
};

use crate::text::{columns, escaped};

/// In the numbering of signature parts: primitive ID, front face, sample index, barycentrics and
/// shading rate. The rasterizer supplies them when no shader does.
const SUPPLIED_TO_PIXELS: [u32; 5] = [7, 9, 10, 23, 24];

/// One reason why two shaders do not link.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mismatch {
    /// The input at fault, such as `TEXCOORD2`; `None` when it is about the stages as a whole.
    pub semantic: Option<String>,
    pub problem: String,
}

impl fmt::Display for Mismatch {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match &self.semantic {
            Some(semantic) => write!(formatter, "{} {}", escaped(semantic), self.problem),
            None => formatter.write_str(&self.problem),
        }
    }
}

/// What keeps `consumer` from following `producer` in a pipeline; nothing if they link.
///
/// Each input needs an output with the same semantic, index, type and register, which covers its
/// columns. After a mesh shader, registers need not agree. Stream 0 of a geometry shader is used.
pub fn link_mismatches(producer: &[u8], consumer: &[u8]) -> Result<Vec<Mismatch>, ReadError> {
    use ShaderKind::{Amplification, Domain, Geometry, Hull, Mesh, Pixel, Vertex};
    let (producer, consumer) = (Container::read(producer)?, Container::read(consumer)?);
    let whole = |problem| Ok(vec![Mismatch { semantic: None, problem }]);
    let stages = (kind(&producer)?, kind(&consumer)?);
    match stages {
        (Vertex, Hull | Geometry | Pixel)
        | (Hull, Domain)
        | (Domain, Geometry | Pixel)
        | (Geometry | Mesh, Pixel) => {}
        (Amplification, Mesh) => {
            let (sent, taken) = (stage_words(&producer)?[0], stage_words(&consumer)?[2]);
            return if taken > sent {
                whole(format!("{taken} bytes of payload are read, and {sent} written"))
            } else {
                Ok(Vec::new())
            };
        }
        (first, second) => {
            return whole(format!("a {second} shader cannot follow a {first} shader"));
        }
    }

    let mut outputs = rows(&producer, PartName::OUTPUTS)?;
    let mut third = rows(&producer, PartName::PATCH_OR_PRIMITIVE)?;
    if stages.0 == Mesh {
        outputs.append(&mut third);
    }
    let mut mismatches = unmatched(&outputs, &rows(&consumer, PartName::INPUTS)?, stages);
    if stages.0 == Hull {
        mismatches.extend(unmatched(
            &third,
            &rows(&consumer, PartName::PATCH_OR_PRIMITIVE)?,
            stages,
        ));
    }
    Ok(mismatches)
}

fn kind(container: &Container) -> Result<ShaderKind, ReadError> {
    Ok(ProgramHeader::read(container.required_part(PartName::PROGRAM)?.data)?.0.kind)
}

fn stage_words(container: &Container) -> Result<[u32; 4], ReadError> {
    Ok(PipelineState::read(container.required_part(PartName::PIPELINE_STATE)?.data)?.stage_words)
}

fn rows<'a>(container: &Container<'a>, name: PartName) -> Result<Vec<SignatureRow<'a>>, ReadError> {
    match container.part(name) {
        None if name == PartName::PATCH_OR_PRIMITIVE => Ok(Vec::new()),
        _ => read_signature(container.required_part(name)?.data),
    }
}

fn unmatched(
    outputs: &[SignatureRow],
    inputs: &[SignatureRow],
    (first, second): (ShaderKind, ShaderKind),
) -> Vec<Mismatch> {
    let key = |row: &SignatureRow| (row.semantic.to_ascii_uppercase(), row.index);
    let outputs: std::collections::BTreeMap<_, _> =
        outputs.iter().filter(|row| row.stream == 0).map(|row| (key(row), row)).collect();
    let mismatch = |input: &SignatureRow| {
        let problem = match outputs.get(&key(input)) {
            None if second == ShaderKind::Pixel
                && SUPPLIED_TO_PIXELS.contains(&input.system_value) =>
            {
                None
            }
            None => Some("is not an output of the stage before".to_owned()),
            Some(output) => disagreement(output, input, first == ShaderKind::Mesh),
        };
        Some(Mismatch {
            semantic: Some(format!("{}{}", input.semantic, input.index)),
            problem: problem?,
        })
    };
    inputs.iter().filter(|input| input.register.is_some()).filter_map(mismatch).collect()
}

fn disagreement(
    output: &SignatureRow,
    input: &SignatureRow,
    by_name_alone: bool,
) -> Option<String> {
    let [written, read] = [output, input].map(|row| {
        if by_name_alone { row.mask >> (row.mask.trailing_zeros() % 8) } else { row.mask }
    });
    let register = |row: &SignatureRow| {
        row.register.map_or("no register".into(), |number| format!("register {number}"))
    };
    if output.register != input.register && !by_name_alone {
        Some(format!("is written to {} and read from {}", register(output), register(input)))
    } else if read & !written != 0 {
        Some(format!("is written as {} and read as {}", columns(written), columns(read)))
    } else if (output.component_type, output.min_precision)
        != (input.component_type, input.min_precision)
    {
        Some("is written and read as different types".into())
    } else {
        None
    }
}
