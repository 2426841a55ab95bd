//! Whether one stage may follow another, judged by their signature parts and PSV0.

use std::collections::BTreeSet;

use dxilc_container::{
    Container, PartName, PipelineState, ProgramHeader, ReadError, ShaderKind, SignatureRow,
    read_signature,
};

use super::Mismatch;
use crate::text::columns;

/// In the numbering of signature parts: primitive ID, front face, sample index, barycentrics and
/// shading rate. The rasterizer supplies them when no shader does.
const SUPPLIED_TO_PIXELS: [u32; 5] = [7, 9, 10, 23, 24];

const POSITION: u32 = 1;
/// The consumer is the second of the two containers.
const CONSUMER: usize = 1;

/// What keeps `consumer` from following `producer` in a pipeline; nothing if they link.
///
/// Each input needs an output with the same semantic, index, type and register, which covers its
/// columns and writes those that are read. After a mesh shader, registers need not agree. Stream 0 of
/// a geometry shader is used. A domain shader declares exactly what the hull shader does.
pub fn link_mismatches(producer: &[u8], consumer: &[u8]) -> Result<Vec<Mismatch>, ReadError> {
    use ShaderKind::{Amplification, Domain, Geometry, Hull, Mesh, Pixel, Vertex};
    let (producer, consumer) = (Container::read(producer)?, Container::read(consumer)?);
    let whole = |problem| Ok(vec![Mismatch::new(CONSUMER, problem)]);
    let stages = (kind(&producer)?, kind(&consumer)?);
    match stages {
        (Vertex, Hull | Geometry | Pixel)
        | (Hull, Domain)
        | (Domain, Geometry | Pixel)
        | (Geometry | Mesh, Pixel) => {}
        (Amplification, Mesh) => {
            let (sent, taken) = (stage_words(&producer)?[0], stage_words(&consumer)?[2]);
            return if taken != sent {
                whole(format!("the payload has {taken} bytes, and the task shader sends {sent}"))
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
    let inputs = rows(&consumer, PartName::INPUTS)?;
    let mut mismatches = unmatched(&outputs, &inputs, stages);
    let is_position = |row: &SignatureRow| (row.stream, row.system_value) == (0, POSITION);
    if stages.1 == Pixel && !outputs.iter().chain(&inputs).any(is_position) {
        mismatches
            .push(Mismatch::new(CONSUMER, "the stage before gives the rasterizer no position"));
    }
    if stages.0 == Hull {
        let constants = rows(&consumer, PartName::PATCH_OR_PRIMITIVE)?;
        mismatches.extend(unmatched(&third, &constants, stages));
        mismatches.extend(undeclared(&outputs, &inputs).chain(undeclared(&third, &constants)));
        let ([_, written, domain, _], [read, _, own, _]) =
            (stage_words(&producer)?, stage_words(&consumer)?);
        if written != read {
            mismatches.push(Mismatch::new(
                CONSUMER,
                format!("{read} control points are read, and {written} written"),
            ));
        }
        if domain != own {
            mismatches.push(Mismatch::new(CONSUMER, "the hull shader has another domain"));
        }
    }
    Ok(mismatches)
}

fn key(row: &SignatureRow) -> (String, u32) {
    (row.semantic.to_ascii_uppercase(), row.index)
}

fn about(row: &SignatureRow, problem: String) -> Mismatch {
    Mismatch {
        semantic: Some(format!("{}{}", row.semantic, row.index)),
        problem,
        container: CONSUMER,
    }
}

/// The outputs of a hull shader that the domain shader leaves out.
fn undeclared(outputs: &[SignatureRow], inputs: &[SignatureRow]) -> impl Iterator<Item = Mismatch> {
    let declared: BTreeSet<_> = inputs.iter().map(key).collect();
    let missing = outputs.iter().filter(move |row| !declared.contains(&key(row)));
    missing
        .map(|row| about(row, "is an output of the hull shader, and is not declared here".into()))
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
            Some(output) => disagreement(output, input, first),
        };
        Some(about(input, problem?))
    };
    inputs.iter().filter(|input| input.register.is_some()).filter_map(mismatch).collect()
}

fn disagreement(
    output: &SignatureRow,
    input: &SignatureRow,
    producer: ShaderKind,
) -> Option<String> {
    let by_name_alone = producer == ShaderKind::Mesh;
    let [(written, never_written), (read, always_read)] = [output, input].map(|row| {
        let start = if by_name_alone { row.mask.trailing_zeros() % 8 } else { 0 };
        (row.mask >> start, (row.access_mask & row.mask) >> start)
    });
    let register = |row: &SignatureRow| {
        row.register.map_or("no register".into(), |number| format!("register {number}"))
    };
    if output.register != input.register && !by_name_alone {
        Some(format!("is written to {} and read from {}", register(output), register(input)))
    } else if read & !written != 0 || producer == ShaderKind::Hull && read != written {
        Some(format!("is written as {} and read as {}", columns(written), columns(read)))
    } else if (output.component_type, output.min_precision)
        != (input.component_type, input.min_precision)
    {
        Some("is written and read as different types".into())
    } else if never_written & always_read != 0 {
        Some(format!("is read in {}, which is never written", columns(never_written & always_read)))
    } else {
        None
    }
}
