//! The ops that mesh and amplification shaders call once, and their payloads.

use dxilc_bitcode::{InstructionId, Op};
use dxilc_container::StageProperties;

use super::control_flow::Graph;
use super::{Code, Faults, Rule};
use crate::shader::called_op;

pub(super) fn check(code: Code, graph: &Graph, faults: &mut Faults) {
    let (declared, is_mesh) = match code.entry.map(|entry| &entry.stage) {
        Some(&StageProperties::Mesh { payload_size, .. }) => (payload_size, true),
        Some(&StageProperties::Amplification { payload_size, .. }) => (payload_size, false),
        _ => return,
    };
    let calls = |names: &[&str]| -> Vec<InstructionId> {
        let is_named = |op, operands| {
            called_op(code.module, code.ops, op, operands)
                .is_some_and(|op| names.contains(&&*op.name))
        };
        code.body
            .iter()
            .filter(|(_, it, operands)| is_named(it.op, operands))
            .map(|it| it.0)
            .collect()
    };
    let mut require = |holds: bool, rule, what: &str| {
        if !holds {
            faults.add(rule, format_args!("{} must {what}", code.function.name));
        }
    };
    let payload = if is_mesh {
        let (counts, payloads) = (calls(&["SetMeshOutputCounts"]), calls(&["GetMeshPayload"]));
        let stores = calls(&["StoreVertexOutput", "StorePrimitiveOutput", "EmitIndices"]);
        let is_counted = |order: fn(&Graph, _, _) -> bool| {
            stores.iter().all(|&store| matches!(counts[..], [call] if order(graph, call, store)))
        };
        let is_valid = counts.len() <= 1 && is_counted(Graph::block_precedes);
        let what = "set its output counts once, before every store";
        require(is_valid, Rule::OpOrder, what);
        // The validator does not look at the order within a block.
        require(!is_valid || is_counted(Graph::precedes), Rule::Runtime, what);
        require(payloads.len() <= 1, Rule::OpOrder, "get its payload once at most");
        payloads.first().map(|&call| code.body[call].ty)
    } else {
        let dispatches = calls(&["DispatchMesh"]);
        let mut exits =
            code.body.iter().filter(|(_, it, _)| matches!(it.op, Op::Return | Op::Unreachable));
        let is_once =
            matches!(dispatches[..], [call] if exits.all(|exit| graph.precedes(call, exit.0)));
        require(is_once, Rule::OpOrder, "dispatch once, on every path");
        // The validator takes the size of the pointer for that of the payload.
        require(declared >= 4, Rule::StageLimit, "declare a payload of at least 4 bytes");
        let operands = dispatches.first().map(|&call| code.body.operands(&code.body[call]));
        operands.and_then(<[_]>::last).map(|&payload| code.type_of(payload))
    };
    let size =
        payload.and_then(|ty| code.module.pointee(ty)).map_or(0, |it| code.facts.sizes.size(it.0));
    require(size <= declared.into(), Rule::StageLimit, "declare the whole size of its payload");
}
