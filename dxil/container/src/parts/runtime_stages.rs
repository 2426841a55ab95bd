//! What the RDAT part says about an entry point beyond its function's record: the tables for nodes,
//! and those for other stages that validator 1.9.2602 wants. Records are added in the validator's
//! order, since that decides their numbers.

use super::runtime_sections::{Pools, Section};
use crate::enums::{ComponentType, ShaderKind, SystemValue};
use crate::node::{Node, NodeId, Port};
use crate::program::{Element, EntryPoint, StageProperties};

const PROGRAM_ENTRY: u16 = 1;
const WRITES_POSITION: u16 = 2;
const WRITES_DEPTH: u16 = 4;
const PER_SAMPLE: u16 = 8;
pub(super) const USES_VIEW_ID: u16 = 16;

/// The flags in a function's record that follow from its entry point.
pub(super) fn stage_flags(entry: &EntryPoint) -> u16 {
    let flag = |flag, is_set| if is_set { flag } else { 0 };
    let writes =
        |test: fn(SystemValue) -> bool| entry.outputs.iter().any(|it| test(it.system_value));
    match &entry.stage {
        StageProperties::Node(node) => flag(PROGRAM_ENTRY, node.is_program_entry),
        StageProperties::Pixel { .. } => {
            flag(WRITES_DEPTH, writes(SystemValue::is_depth))
                | flag(PER_SAMPLE, entry.inputs.iter().any(Element::is_per_sample))
        }
        StageProperties::Hull { .. } => 0,
        _ => flag(WRITES_POSITION, writes(|value| value == SystemValue::Position)),
    }
}

impl<'a> Pools<'a> {
    /// The number of the entry point's record in the table of its stage. Ray tracing has none.
    pub(super) fn stage(&mut self, entry: &'a EntryPoint, group_shared_bytes: u32) -> Option<u32> {
        use ShaderKind::*;
        let signatures: &[&[Element]] = match entry.stage.kind() {
            Pixel | Vertex | Geometry => &[&entry.inputs, &entry.outputs],
            Hull | Domain => &entry.signatures(),
            Mesh => &[&entry.outputs, &entry.patch_or_primitive],
            _ => &[],
        };
        let mut record: Vec<u32> = signatures.iter().map(|list| self.signature(list)).collect();
        // Each mask of dependencies takes two words, which DXC leaves empty.
        let mut masks_and = |masks: usize, words: &[u32]| {
            record.extend(std::iter::repeat_n(0, 2 * masks).chain(words.iter().copied()));
        };
        let bytes = |values: [u32; 4]| u32::from_le_bytes(values.map(|value| value as u8));
        let section = match entry.stage {
            StageProperties::Node(ref node) => return Some(self.node(node, group_shared_bytes)),
            StageProperties::Pixel { .. } => Section::PixelShaders,
            StageProperties::Vertex => {
                masks_and(1, &[]);
                Section::VertexShaders
            }
            StageProperties::Hull {
                input_control_points: inputs,
                output_control_points: outputs,
                domain,
                output,
                ..
            } => {
                masks_and(4, &[bytes([inputs, outputs, domain as u32, output as u32])]);
                Section::HullShaders
            }
            StageProperties::Domain { domain, input_control_points } => {
                masks_and(3, &[bytes([input_control_points, domain as u32, 0, 0])]);
                Section::DomainShaders
            }
            StageProperties::Geometry { input, topology, max_vertices, stream_mask, .. } => {
                let streams = entry.outputs.iter().fold(0, |mask, it| mask | 1 << it.stream);
                let of_first = if stream_mask & 1 != 0 { topology as u32 } else { 0 };
                masks_and(2, &[bytes([input.number(), of_first, max_vertices, streams])]);
                Section::GeometryShaders
            }
            StageProperties::Compute { threads, .. } => {
                masks_and(0, &[self.list(threads.into()), group_shared_bytes]);
                Section::ComputeShaders
            }
            StageProperties::Mesh {
                threads,
                max_vertices,
                max_primitives,
                topology,
                payload_size,
            } => {
                let counts = max_vertices & 0xffff | max_primitives << 16;
                let threads = self.list(threads.into());
                masks_and(2, &[threads, group_shared_bytes, 0, payload_size, counts]);
                record.push(topology as u32);
                Section::MeshShaders
            }
            StageProperties::Amplification { threads, payload_size } => {
                masks_and(0, &[self.list(threads.into()), group_shared_bytes, payload_size]);
                Section::AmplificationShaders
            }
            _ => return None,
        };
        Some(self.record(section, &record))
    }

    fn signature(&mut self, elements: &'a [Element]) -> u32 {
        let records = elements.iter().map(|it| {
            let (row, column) = it.row.map_or((0xff, 3), |row| (row as u8, it.column));
            let kinds =
                [it.system_value as u8, it.component_type as u8, it.interpolation as u8, row];
            let columns = (it.columns - 1) | column << 2 | it.stream << 4;
            let masks = it.usage_mask & 0xf | it.dynamic_mask << 4;
            let record = [
                self.string(it.name()),
                self.list(it.records().map(|(index, _)| index).collect()),
                u32::from_le_bytes(kinds),
                u32::from_le_bytes([columns, masks, 0, 0]),
            ];
            self.record(Section::Elements, &record)
        });
        let records = records.collect();
        self.stored_list(records)
    }

    fn node(&mut self, node: &'a Node, group_shared_bytes: u32) -> u32 {
        let named = |id: &'a Option<NodeId>| id.as_ref().filter(|id| !id.name.is_empty());
        let depth = node.max_recursion_depth;
        let attributes = [
            (1, named(&node.id).map(|id| self.node_id(Some(id)))),
            (2, Some(self.list(node.threads.into()))),
            (6, node.local_root_arguments),
            (3, named(&node.shares_input_of).map(|id| self.node_id(Some(id)))),
            (4, node.dispatch_grid.map(|grid| self.list(grid.into()))),
            (5, (depth != 0).then_some(depth)),
            (7, node.max_dispatch_grid.map(|grid| self.list(grid.into()))),
        ];
        let attributes = self.attributes(Section::NodeAttributes, &attributes);
        let [inputs, outputs] = [&node.inputs, &node.outputs].map(|ports| {
            let records = ports.iter().map(|port| self.port(port)).collect();
            self.stored_list(records)
        });
        let record = [node.launch as u32, group_shared_bytes, attributes, outputs, inputs];
        self.record(Section::Nodes, &record)
    }

    fn port(&mut self, port: &'a Port) -> u32 {
        let (is_output, has_record) = (!port.kind.is_input(), port.record_size != 0);
        let unless_zero = |value: u32| (value != 0).then_some(value);
        let grid_field = port.grid_field.filter(|it| it.component_type != ComponentType::Invalid);
        let grid_field = grid_field.map(|it| {
            it.offset & 0xffff | (it.components & 3) << 16 | (it.component_type as u32) << 18
        });
        let attributes = [
            (1, is_output.then(|| self.node_id(port.target.as_ref()))),
            (6, is_output.then_some(port.array_size)),
            (2, unless_zero(port.max_records)),
            (3, port.shares_max_records_with.filter(|_| is_output && port.max_records == 0)),
            (7, (is_output && port.allows_sparse_nodes).then_some(1)),
            (4, unless_zero(port.record_size)),
            (5, grid_field.filter(|_| has_record)),
            (8, unless_zero(port.record_alignment).filter(|_| has_record)),
        ];
        let attributes = self.attributes(Section::PortAttributes, &attributes);
        self.record(Section::Ports, &[port.flags(), attributes])
    }

    fn node_id(&mut self, id: Option<&'a NodeId>) -> u32 {
        let (name, index) = id.map_or(("", 0), |id| (&id.name, id.index));
        let name = self.string(name);
        self.record(Section::NodeIds, &[name, index])
    }

    /// A list of records, each a kind and a value.
    fn attributes(&mut self, section: Section, items: &[(u32, Option<u32>)]) -> u32 {
        let records =
            items.iter().filter_map(|&(kind, it)| Some(self.record(section, &[kind, it?])));
        let records = records.collect();
        self.stored_list(records)
    }
}
