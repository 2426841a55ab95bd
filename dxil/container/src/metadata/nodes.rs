//! The properties of a work graph's node, in both directions.

use dxilc_bitcode::{MetadataId, Module};

use super::field::Field;
use super::{entry_tag, port_tag, record_tag};
use crate::enums::ComponentType;
use crate::error::ReadError;
use crate::node::{GridField, Node, NodeId, NodeLaunch, Port, PortKind};
use crate::program::WaveSize;

/// Direct3D allows a node 1024 outputs.
const MOST_PORTS: usize = 4096;
/// The index that stands for none.
const ABSENT: u32 = u32::MAX;

pub(super) fn read_node(properties: Field, wave_size: Option<WaveSize>) -> Result<Node, ReadError> {
    let grid = |tag| {
        let grid = properties.tagged(tag)?.map(Field::words).transpose()?;
        Ok::<_, ReadError>(grid.filter(|&grid| grid != [0; 3]))
    };
    let ports = |tag, are_inputs| match properties.tagged(tag)? {
        Some(list) => list.short_list(MOST_PORTS)?.map(|it| read_port(it, are_inputs)).collect(),
        None => Ok(Vec::new()),
    };
    let launch = properties.required(entry_tag::NODE_LAUNCH)?;
    Ok(Node {
        id: read_id(properties, entry_tag::NODE_ID)?,
        launch: launch.member("a kind of launch", NodeLaunch::from_number)?,
        threads: properties.required(entry_tag::THREADS)?.words()?,
        wave_size,
        is_program_entry: properties.tagged_word(entry_tag::PROGRAM_ENTRY)? != 0,
        local_root_arguments: read_index(properties, entry_tag::LOCAL_ROOT_ARGUMENTS)?,
        shares_input_of: read_id(properties, entry_tag::SHARES_INPUT_OF)?,
        dispatch_grid: grid(entry_tag::DISPATCH_GRID)?,
        max_dispatch_grid: grid(entry_tag::MAX_DISPATCH_GRID)?,
        max_recursion_depth: properties.tagged_word(entry_tag::MAX_RECURSION_DEPTH)?,
        inputs: ports(entry_tag::NODE_INPUTS, true)?,
        outputs: ports(entry_tag::NODE_OUTPUTS, false)?,
    })
}

fn read_id(tags: Field, tag: u32) -> Result<Option<NodeId>, ReadError> {
    let Some([name, index]) = tags.tagged(tag)?.map(Field::fields).transpose()? else {
        return Ok(None);
    };
    Ok(Some(NodeId { name: name.text()?, index: index.word()? }))
}

/// The validator takes any negative number for none.
fn read_index(tags: Field, tag: u32) -> Result<Option<u32>, ReadError> {
    Ok(tags.tagged(tag)?.map(Field::word).transpose()?.filter(|&index| index as i32 >= 0))
}

fn read_port(tags: Field, is_input: bool) -> Result<Port, ReadError> {
    let flags = tags.tagged_word(port_tag::FLAGS)?;
    let kind = PortKind::from_number(flags & !(Port::TRACKS_SHARING | Port::GLOBALLY_COHERENT));
    let what =
        if is_input { "the flags of a node's input" } else { "the flags of a node's output" };
    let record = tags.tagged(port_tag::RECORD)?.unwrap_or(Field { node: None, ..tags });
    let grid_field = |field: Field| {
        let [offset, component_type, components] = field.fields()?;
        Ok::<_, ReadError>(GridField {
            offset: offset.word()?,
            component_type: component_type
                .member("a component type", ComponentType::from_number)?,
            components: components.word()?,
        })
    };
    Ok(Port {
        kind: kind.filter(|it| it.is_input() == is_input).ok_or_else(|| tags.expected(what))?,
        tracks_sharing: flags & Port::TRACKS_SHARING != 0,
        globally_coherent: flags & Port::GLOBALLY_COHERENT != 0,
        record_size: record.tagged_word(record_tag::SIZE)?,
        record_alignment: record.tagged_word(record_tag::ALIGNMENT)?,
        grid_field: record.tagged(record_tag::GRID_FIELD)?.map(grid_field).transpose()?,
        max_records: tags.tagged_word(port_tag::MAX_RECORDS)?,
        target: read_id(tags, port_tag::TARGET)?,
        shares_max_records_with: read_index(tags, port_tag::SHARES_MAX_RECORDS_WITH)?,
        array_size: tags.tagged_word(port_tag::ARRAY_SIZE)?,
        allows_sparse_nodes: tags.tagged_word(port_tag::ALLOWS_SPARSE_NODES)? != 0,
    })
}

/// Tags with their values, in DXC's order.
pub(super) fn node_properties(module: &mut Module, node: &Node) -> Vec<MetadataId> {
    let mut ports = |ports: &[Port]| {
        let ports: Vec<_> = ports.iter().map(|port| port_tuple(module, port)).collect();
        (!ports.is_empty()).then(|| module.md_tuple(&ports))
    };
    let [inputs, outputs] = [&node.inputs, &node.outputs].map(|list| ports(list));
    let wave_size = node.wave_size.map(|size| [size.min, size.max, size.preferred]);
    let [wave_size, grid, max_grid, threads] =
        [wave_size, node.dispatch_grid, node.max_dispatch_grid, Some(node.threads)]
            .map(|words| Some(module.md_i32_tuple(&words?)));
    let arguments = node.local_root_arguments.unwrap_or(ABSENT);
    let items = [
        (entry_tag::NODE_LAUNCH, Some(module.md_i32(node.launch as u32))),
        (entry_tag::WAVE_SIZE_RANGE, wave_size),
        (entry_tag::PROGRAM_ENTRY, node.is_program_entry.then(|| module.md_bool(true))),
        (entry_tag::NODE_ID, id_tuple(module, &node.id)),
        (entry_tag::LOCAL_ROOT_ARGUMENTS, Some(module.md_i32(arguments))),
        (entry_tag::SHARES_INPUT_OF, id_tuple(module, &node.shares_input_of)),
        (entry_tag::DISPATCH_GRID, grid),
        (entry_tag::MAX_DISPATCH_GRID, max_grid),
        (entry_tag::MAX_RECURSION_DEPTH, unless_zero(module, node.max_recursion_depth)),
        (entry_tag::NODE_INPUTS, inputs),
        (entry_tag::NODE_OUTPUTS, outputs),
        (entry_tag::THREADS, threads),
    ];
    tag_list(module, &items)
}

fn port_tuple(module: &mut Module, port: &Port) -> MetadataId {
    let record = (port.record_size != 0).then(|| {
        let grid_field = port
            .grid_field
            .map(|it| module.md_i32_tuple(&[it.offset, it.component_type as u32, it.components]));
        let items = [
            (record_tag::SIZE, Some(module.md_i32(port.record_size))),
            (record_tag::GRID_FIELD, grid_field),
            (record_tag::ALIGNMENT, unless_zero(module, port.record_alignment)),
        ];
        let list = tag_list(module, &items);
        module.md_tuple(&list)
    });
    let has_most = port.max_records != 0 || !port.kind.is_input();
    let sharer = port.shares_max_records_with;
    let items = [
        (port_tag::FLAGS, Some(module.md_i32(port.flags()))),
        (port_tag::RECORD, record),
        (port_tag::MAX_RECORDS, has_most.then(|| module.md_i32(port.max_records))),
        (port_tag::ARRAY_SIZE, unless_zero(module, port.array_size)),
        (port_tag::SHARES_MAX_RECORDS_WITH, sharer.map(|index| module.md_i32(index))),
        (port_tag::ALLOWS_SPARSE_NODES, port.allows_sparse_nodes.then(|| module.md_bool(true))),
        (port_tag::TARGET, id_tuple(module, &port.target)),
    ];
    let list = tag_list(module, &items);
    module.md_tuple(&list)
}

fn id_tuple(module: &mut Module, id: &Option<NodeId>) -> Option<MetadataId> {
    let id = id.as_ref()?;
    let fields = [module.md_string(&id.name), module.md_i32(id.index)];
    Some(module.md_tuple(&fields))
}

fn unless_zero(module: &mut Module, value: u32) -> Option<MetadataId> {
    (value != 0).then(|| module.md_i32(value))
}

fn tag_list(module: &mut Module, items: &[(u32, Option<MetadataId>)]) -> Vec<MetadataId> {
    let present = items.iter().filter_map(|&(tag, value)| Some((tag, value?)));
    present.flat_map(|(tag, value)| [module.md_i32(tag), value]).collect()
}
