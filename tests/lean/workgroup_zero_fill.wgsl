// operations: 23
// The threads share a loop that clears the memory.
var<workgroup> bins: array<u32, 8192>;
@group(0) @binding(0) var<storage, read_write> data: array<u32>;

@compute @workgroup_size(256)
fn main(@builtin(local_invocation_index) lane: u32) {
    bins[data[lane]] = lane;
    workgroupBarrier();
    data[lane] = bins[lane];
}
