//! HLSL for the stage beside a shader. It fits that shader's own registers, and treats each value
//! by its semantic, so that two shaders are treated alike however they are packed.

use std::collections::{BTreeMap, BTreeSet};

use dxilc_container::{ComponentType, Element, Interpolation, SystemValue};

/// Where the geometry shader of [`recorder`] writes.
pub(super) const RECORD_SPACE: u32 = 1000;

/// A semantic in upper case, and its index.
pub(super) type Semantic = (String, u32);

/// Each row of a signature, with its register.
pub(super) fn rows(signature: &[Element]) -> impl Iterator<Item = (Semantic, u32, &Element)> {
    signature.iter().flat_map(|element| {
        let registers = (0..).map(|n| element.row.unwrap_or(0).saturating_add(n));
        let semantic = |&index: &u32| (element.name().to_ascii_uppercase(), index);
        element.indices.iter().map(semantic).zip(registers).map(move |(a, b)| (a, b, element))
    })
}

pub(super) fn rank(all: &BTreeSet<Semantic>, semantic: &Semantic) -> usize {
    all.range(..semantic).count()
}

/// What holds one component of an element. Whatever is not interpolated goes as bits.
fn carrier(element: &Element, native_16_bit: bool) -> &'static str {
    let is_flat = element.interpolation == Interpolation::Constant;
    match (native_16_bit && element.component_type.is_16_bit(), is_flat) {
        (false, false) => "float",
        (false, true) => "uint",
        (true, false) => "float16_t",
        (true, true) => "uint16_t",
    }
}

/// Parameters that DXC puts in the registers of the signature's own values, a whole one each.
fn registers(signature: &[Element], native_16_bit: bool) -> String {
    let own = rows(signature).filter(|(.., it)| it.system_value == SystemValue::Arbitrary);
    let types: BTreeMap<_, _> = own.map(|(_, row, it)| (row, carrier(it, native_16_bit))).collect();
    let count = types.keys().last().map_or(0, |last| last.saturating_add(1).min(32));
    let member = |row| format!("{}4 r{row} : R{row}; ", types.get(&row).unwrap_or(&"float"));
    (0..count).map(member).collect()
}

/// A vertex shader that covers the picture with one triangle in perspective. Each varying is its
/// own slope across it, or for integers a small number below `limit`.
pub(super) fn feeder(
    inputs: &[Element],
    all: &BTreeSet<Semantic>,
    native_16_bit: bool,
    limit: u32,
) -> String {
    let mut stores = String::new();
    for (semantic, row, element) in
        rows(inputs).filter(|it| it.2.system_value == SystemValue::Arbitrary)
    {
        let (n, carrier) = (rank(all, &semantic), carrier(element, native_16_bit));
        for lane in 0..element.columns {
            let slope = format!("slope(uv, {n})[{lane}]");
            let value = match (element.component_type.is_float(), carrier) {
                (false, _) => format!("{}", (n as u32 + u32::from(lane) + 1) % limit),
                (true, "uint") => format!("asuint({slope})"),
                (true, "uint16_t") => format!("f32tof16({slope})"),
                (true, _) => slope,
            };
            stores += &format!("v.r{row}[{}] = ({carrier}){value}; ", element.column + lane);
        }
    }
    let registers = registers(inputs, native_16_bit);
    format!(
        "struct Vertex {{ {registers} float4 position : SV_Position; }};
        float4 slope(float2 uv, float n) {{
            float4 corner = float4(uv, 0.875 - 0.3125 * uv.x, 0.6875 + 0.1875 * uv.y);
            return corner * (249 - 11 * n) / 256 + (n + 1) * 3 / 256;
        }}
        Vertex main(uint index : SV_VertexID) {{
            float2 uv = float2(index & 1, index >> 1) * 2;
            Vertex v = (Vertex)0;
            {stores}
            v.position = float4(uv * 2 - 1, 0.3125 + 0.125 * uv.x, 1) * (1 + 0.125 * uv.y);
            return v;
        }}"
    )
}

/// A geometry shader that appends each vertex to a buffer, after a count of 16 bytes. A vertex has
/// 16 bytes for each of `all`. The point that it must emit is clipped.
pub(super) fn recorder(
    outputs: &[Element],
    all: &BTreeSet<Semantic>,
    native_16_bit: bool,
) -> String {
    let (mut members, mut stores) = (registers(outputs, native_16_bit), String::new());
    for (semantic, row, element) in rows(outputs) {
        let (name, index) = &semantic;
        let (member, column) = if element.system_value == SystemValue::Arbitrary {
            (format!("r{row}"), element.column)
        } else {
            members += &format!("float{} {name}{index} : {name}{index}; ", element.columns);
            (format!("{name}{index}"), 0)
        };
        for lane in 0..element.columns {
            let value = format!("v[0].{member}[{}]", column + lane);
            let bits = match (carrier(element, native_16_bit), element.component_type) {
                ("uint16_t", ComponentType::F16) => format!("asuint(f16tof32({value}))"),
                ("float16_t", _) => format!("asuint((float){value})"),
                ("uint16_t", _) => value,
                _ => format!("asuint({value})"),
            };
            let offset = rank(all, &semantic) * 16 + usize::from(lane) * 4;
            stores += &format!("record.Store(at + {offset}, {bits}); ");
        }
    }
    let size = all.len() * 16;
    format!(
        "struct Vertex {{ {members} }};
        struct Point {{ float4 position : SV_Position; }};
        RWByteAddressBuffer record : register(u0, space{RECORD_SPACE});
        [maxvertexcount(1)]
        void main(point Vertex v[1], inout PointStream<Point> points) {{
            uint at;
            record.InterlockedAdd(0, 1, at);
            at = 16 + at * {size};
            {stores}
            points.Append((Point)-1);
        }}"
    )
}
