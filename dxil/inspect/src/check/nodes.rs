//! The nodes of a work graph: what each declares, and the ops on its records and outputs.

use dxilc_bitcode::Value;
use dxilc_container::{ComponentType, EntryPoint, Node, NodeLaunch, Port, StageProperties};

use super::calls::{Call, Report};
use super::facts::struct_name;
use super::{Faults, Rule};

/// An output's handle is made, annotated, indexed and annotated again, and then has records.
const LONGEST_CHAIN: usize = 8;
const LONGEST_GRID_SIDE: u32 = 0xffff;
const LARGEST_GRID: u64 = (1 << 24) - 1;

pub(super) fn check(entry: &EntryPoint, faults: &mut Faults) {
    let StageProperties::Node(node) = &entry.stage else { return };
    let suits_launch = |input: &Port| input.kind.launch().is_none_or(|it| it == node.launch);
    let problems = [
        (node.inputs.len() > 1, "has more than one input"),
        (!node.inputs.iter().all(suits_launch), "has an input of another kind of launch"),
        (entry.signatures().iter().any(|it| !it.is_empty()), "has a signature"),
    ];
    for (_, problem) in problems.into_iter().filter(|&(applies, _)| applies) {
        faults.add(Rule::Node, format_args!("{} {problem}", entry.name));
    }
    if let Some(problem) = runtime_problem(node) {
        faults.add(Rule::Runtime, format_args!("{} {problem}", entry.name));
    }
}

/// DXC's front end refuses these, and its validator does not look.
fn runtime_problem(node: &Node) -> Option<&'static str> {
    let grids = [node.dispatch_grid, node.max_dispatch_grid];
    let is_grid = |grid: &[u32; 3]| {
        grid.iter().all(|side| (1..=LONGEST_GRID_SIDE).contains(side))
            && grid.iter().map(|&side| u64::from(side)).product::<u64>() <= LARGEST_GRID
    };
    let has_sound_grid = |port: &Port| {
        port.grid_field.is_none_or(|field| {
            let bytes = match field.component_type {
                ComponentType::U16 => 2,
                ComponentType::U32 => 4,
                _ => return false,
            };
            (1..=3).contains(&field.components)
                && field.offset.saturating_add(bytes * field.components) <= port.record_size
        })
    };
    let shares_with_another = |(at, port): (usize, &Port)| {
        let other = port.shares_max_records_with.map(|other| other as usize);
        other.is_none_or(|other| other != at && other < node.outputs.len())
    };
    let problems = [
        (
            grids.iter().flatten().count() != usize::from(node.launch == NodeLaunch::Broadcasting),
            "needs one grid, fixed or greatest, if it broadcasts, and otherwise none",
        ),
        (!grids.iter().flatten().all(is_grid), "has a grid that is empty or too large"),
        (
            node.launch == NodeLaunch::Thread && node.threads != [1; 3],
            "is launched as one thread, and has a larger group",
        ),
        (
            !node.inputs.iter().chain(&node.outputs).all(has_sound_grid),
            "has a grid field that is not 1 to 3 unsigned integers within its record",
        ),
        (
            !node.outputs.iter().enumerate().all(shares_with_another),
            "shares an output's number of records with no other output",
        ),
    ];
    problems.into_iter().find_map(|(applies, problem)| applies.then_some(problem))
}

pub(super) fn check_call(call: Call, fault: Report) {
    let Some(StageProperties::Node(node)) = call.code.entry.map(|entry| &entry.stage) else {
        return;
    };
    if let Some(problem) = call_problem(call, node) {
        fault(Rule::Node, format!("{} {problem}", call.op.name));
    }
}

fn call_problem(call: Call, node: &Node) -> Option<&'static str> {
    let name = &*call.op.name;
    match name {
        "ThreadId" | "GroupId" => (node.launch != NodeLaunch::Broadcasting)
            .then_some("needs a node that is launched as a grid"),
        "ThreadIdInGroup" | "FlattenedThreadIdInGroup" => (node.launch == NodeLaunch::Thread)
            .then_some("needs a node that is launched as a group"),
        "CreateNodeOutputHandle" | "CreateNodeInputRecordHandle" => {
            port_of(call, node).is_none().then_some("names nothing that its node declares")
        }
        "AnnotateNodeHandle" | "AnnotateNodeRecordHandle" => {
            let ([flags, size], port) = (call.fields(1)?, port_of(call, node)?);
            let agrees = (flags & 1 != 0) == port.kind.is_input() && size == port.record_size;
            (!agrees).then_some("describes other records than its node declares")
        }
        _ if takes_a_constant_handle(call) => Some("is given a handle that no op has made"),
        "IndexNodeHandle" => {
            (!port_of(call, node)?.kind.is_array()).then_some("needs an array of outputs")
        }
        _ => None,
    }
}

fn takes_a_constant_handle(call: Call) -> bool {
    call.arguments.iter().any(|&argument| {
        let name = struct_name(call.code.module, call.code.type_of(argument));
        matches!(argument, Value::Constant(_))
            && matches!(name, Some("dx.types.NodeHandle" | "dx.types.NodeRecordHandle"))
    })
}

/// The input or output that a call makes the handle of, or that its first operand comes from.
fn port_of<'n>(call: Call, node: &'n Node) -> Option<&'n Port> {
    let mut makers = std::iter::successors(Some(call), |it| it.maker(0)).take(LONGEST_CHAIN);
    makers.find_map(|maker| match &*maker.op.name {
        "CreateNodeOutputHandle" => node.outputs.get(maker.int(0)? as usize),
        "CreateNodeInputRecordHandle" => node.inputs.get(maker.int(0)? as usize),
        _ => None,
    })
}
