//! A node of a work graph: how it is launched, and the records that it takes and sends.

use serde::{Deserialize, Serialize};

use crate::enums::ComponentType;
use crate::wave_size::WaveSize;

dxilc_core::enumerations! {
    /// What runs for an input record: a grid of groups, a share of one group, or one thread.
    NodeLaunch {
        #[default]
        Broadcasting = 1,
        Coalescing = 2,
        Thread = 3,
    }

    /// The type of a node's parameter. An empty one has records that are only counted.
    PortKind {
        #[default]
        Output = 0x06,
        EmptyInput = 0x09,
        EmptyOutput = 0x0a,
        OutputArray = 0x16,
        EmptyOutputArray = 0x1a,
        ThreadInput = 0x21,
        WritableThreadInput = 0x25,
        GroupInput = 0x41,
        WritableGroupInput = 0x45,
        DispatchInput = 0x61,
        WritableDispatchInput = 0x65,
    }
}

impl PortKind {
    pub fn is_input(self) -> bool {
        self as u8 & 1 != 0
    }

    pub fn is_array(self) -> bool {
        matches!(self, Self::OutputArray | Self::EmptyOutputArray)
    }

    /// The launch of the nodes that can have this input. `None` for an empty one, and for outputs.
    pub fn launch(self) -> Option<NodeLaunch> {
        use NodeLaunch::{Broadcasting, Coalescing, Thread};
        [None, Some(Thread), Some(Coalescing), Some(Broadcasting)][self as usize >> 5]
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Node {
    pub id: Option<NodeId>,
    pub launch: NodeLaunch,
    pub threads: [u32; 3],
    pub wave_size: Option<WaveSize>,
    /// Whether the host may send it records.
    pub is_program_entry: bool,
    /// Its place in the table of local root arguments.
    pub local_root_arguments: Option<u32>,
    pub shares_input_of: Option<NodeId>,
    pub dispatch_grid: Option<[u32; 3]>,
    /// Where a field of the input record gives the grid.
    pub max_dispatch_grid: Option<[u32; 3]>,
    pub max_recursion_depth: u32,
    /// One at most.
    pub inputs: Vec<Port>,
    pub outputs: Vec<Port>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct NodeId {
    pub name: String,
    pub index: u32,
}

/// An input or output of a node.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Port {
    pub kind: PortKind,
    /// Whether groups can learn which of them is the last to finish with a record.
    pub tracks_sharing: bool,
    pub globally_coherent: bool,
    /// In bytes; 0 for empty records.
    pub record_size: u32,
    /// 0 when unknown.
    pub record_alignment: u32,
    pub grid_field: Option<GridField>,
    pub max_records: u32,
    /// The rest is for outputs. This is the node that gets the records, or the first of an array.
    pub target: Option<NodeId>,
    /// The index of the output whose `max_records` also bounds this one.
    pub shares_max_records_with: Option<u32>,
    /// 0 for no array, and all ones for an unbounded one.
    pub array_size: u32,
    /// Whether the graph may lack some of the nodes.
    pub allows_sparse_nodes: bool,
}

impl Port {
    pub(crate) const TRACKS_SHARING: u32 = 0x100;
    pub(crate) const GLOBALLY_COHERENT: u32 = 0x200;

    /// The word that metadata, the RDAT part and the annotation of a handle have.
    pub fn flags(&self) -> u32 {
        self.kind as u32
            | if self.tracks_sharing { Self::TRACKS_SHARING } else { 0 }
            | if self.globally_coherent { Self::GLOBALLY_COHERENT } else { 0 }
    }
}

/// The field of a record that is `SV_DispatchGrid`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GridField {
    /// In bytes.
    pub offset: u32,
    pub component_type: ComponentType,
    pub components: u32,
}
