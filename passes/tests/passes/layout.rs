//! The registers that resources and varyings get.

use crate::shader::compile;
use dxilc_container::ResourceClass;
use dxilc_passes::{
    Emitted, FlatRegisters, Options, Register, RegisterMapping, RegisterShift, Registers,
};

const IMAGE: &str =
    "'kind': {'image': {'shape': 'd2', 'texel': 'f32', 'channels': 4, 'range': 'any'}}";
const BUFFER: &str = "'kind': 'buffer'";

fn at(set: u32, binding: u32, rest: &str) -> String {
    format!("{{'binding': {{'descriptor': {{'set': {set}, 'binding': {binding}}}}}, {rest}}}")
}

/// The register of each resource, in a shader that reads them all, and the warnings.
fn registers(resources: &[String], registers: Registers<'_>) -> (Vec<String>, Vec<String>) {
    let read = |(number, resource): (usize, &String)| match resource.contains(IMAGE) {
        true => format!(
            "call {{float, float, float, float, i32}} @shader.image.load.f32(i32 {number}, i32 0, i1 false, i32 undef, i32 0, i32 0, i32 undef, i32 undef, i32 undef, i32 undef)\n"
        ),
        false => format!(
            "call {{i32, i32, i32, i32, i32}} @shader.buffer.load.i32(i32 {number}, i32 0, i1 false, i32 0, i32 undef, i32 1)\n"
        ),
    };
    let text = format!(
        "; INTERFACE: {{'entries': [{{'name': 'main', 'stage': 'fragment'}}], 'resources': [{}]}}\ndefine void @main() {{\n{}ret void\n}}",
        resources.join(", "),
        resources.iter().enumerate().map(read).collect::<String>()
    );
    let Emitted { program, resources, warnings, .. } =
        compile(&text, &Options { registers, ..Options::default() }).unwrap();
    let place = |index: Option<usize>| {
        let resource = &program.resources[index.unwrap()];
        format!("{}{} space{}", resource.class.letter(), resource.register, resource.space)
    };
    (
        resources.into_iter().map(place).collect(),
        warnings.into_iter().map(|it| it.message).collect(),
    )
}

#[test]
fn an_array_that_overlaps_moves_and_the_single_resource_stays() {
    let resources = [
        at(0, 0, &format!("'name': 'many', 'count': 3, {IMAGE}")),
        at(0, 2, IMAGE),
        at(1, 0, &format!("'count': null, {IMAGE}")),
        at(1, 5, BUFFER),
        at(2, 1, &format!("'count': null, {IMAGE}")),
    ];
    let (places, warnings) = registers(&resources, Registers::default());
    assert_eq!(places, ["t0 space32", "t2 space0", "t0 space33", "t5 space1", "t1 space2"]);
    assert_eq!(warnings.len(), 2);
    assert_eq!(
        warnings[0],
        "`many` at t0, space0 would overlap another resource, and moves to t0, space32"
    );
}

#[test]
fn aliases_share_a_declaration_if_they_are_alike() {
    let (places, warnings) =
        registers(&[at(0, 1, BUFFER), at(0, 1, BUFFER), at(0, 1, IMAGE)], Registers::default());
    assert_eq!(places, ["t1 space0", "t1 space0", "t0 space32"]);
    assert_eq!(warnings.len(), 1);
}

#[test]
fn unassigned_resources_fill_the_gaps_in_their_order() {
    let free = |order: u32, count: &str| {
        format!(
            "{{'binding': {{'unassigned': {{'set': 0, 'order': {order}}}}}, 'count': {count}, {BUFFER}}}"
        )
    };
    let resources = [free(0, "null"), free(3, "1"), free(1, "2"), at(0, 1, BUFFER), free(2, "1")];
    let (places, warnings) = registers(&resources, Registers::default());
    assert_eq!(places, ["t5 space0", "t4 space0", "t2 space0", "t1 space0", "t0 space0"]);
    assert!(warnings.is_empty());
}

#[test]
fn a_map_comes_before_strides_and_shifts() {
    let to = Register { space: 7, register: 9 };
    let options = Registers {
        map: &[
            RegisterMapping { set: 1, binding: 1, class: None, to },
            RegisterMapping { set: 1, binding: 2, class: Some(ResourceClass::Uav), to },
        ],
        flat: Some(FlatRegisters { space: 3, per_set: 100, per_binding: 10 }),
        shifts: &[RegisterShift { class: ResourceClass::Srv, set: Some(1), by: -1 }],
        ..Registers::default()
    };
    let (places, _) = registers(&[at(1, 1, BUFFER), at(1, 2, BUFFER), at(2, 2, BUFFER)], options);
    assert_eq!(places, ["t9 space7", "t119 space3", "t220 space3"]);
}

#[test]
fn what_is_only_read_becomes_an_srv_on_request() {
    let resources = [
        at(0, 0, &format!("'access': 'read_only_storage', {IMAGE}")),
        at(0, 1, &format!("'access': 'read_write', {BUFFER}")),
        at(0, 2, &format!("'access': 'read_write', 'coherent': true, {BUFFER}")),
    ];
    let classes = |declared_read_only_images_as_srvs, inferred_read_only_as_srvs| {
        let options = Registers {
            declared_read_only_images_as_srvs,
            inferred_read_only_as_srvs,
            ..Registers::default()
        };
        registers(&resources, options).0.iter().map(|place| &place[..1]).collect::<String>()
    };
    assert_eq!(
        [classes(false, false), classes(true, false), classes(false, true)],
        ["uuu", "tuu", "ttu"]
    );
}

/// The elements of a fragment shader that reads these varyings, each as `NAME ROW.COLUMN`.
fn inputs(varyings: &[(&str, u8)]) -> (Vec<String>, usize) {
    let is_float =
        |meaning: &str| ["location", "position", "distance"].iter().any(|it| meaning.contains(it));
    let describe = |&(meaning, components): &(&str, u8)| {
        let scalar = if is_float(meaning) { "f32" } else { "u32" };
        format!(
            "{{'direction': 'input', 'meaning': {meaning}, 'scalar': '{scalar}', 'components': {components}}}"
        )
    };
    let read = |(number, &(meaning, _)): (usize, &(&str, u8))| {
        let call =
            if is_float(meaning) { "float @shader.input.f32" } else { "i32 @shader.input.i32" };
        format!("call {call}(i32 {number}, i32 0, i32 undef)\n")
    };
    let text = format!(
        "; INTERFACE: {{'entries': [{{'name': 'main', 'stage': 'fragment', 'varyings': [{}]}}]}}\ndefine void @main() {{\n{}ret void\n}}",
        varyings.iter().map(describe).collect::<Vec<_>>().join(", "),
        varyings.iter().enumerate().map(read).collect::<String>()
    );
    let emitted = compile(&text, &Options::default()).unwrap();
    let elements = emitted.program.entry_points[0].inputs.iter();
    let places = elements
        .map(|it| format!("{}{} {}.{}", it.semantic, it.indices[0], it.row.unwrap(), it.column));
    (places.collect(), emitted.warnings.len())
}

#[test]
fn a_varying_has_its_register_whatever_else_is_there() {
    let all = [
        ("'position'", 4),
        ("{'location': 5}", 2),
        ("'clip_distance'", 2),
        ("'cull_distance'", 2),
        ("'layer'", 1),
        ("'viewport'", 1),
        ("'primitive_id'", 1),
        ("'front_facing'", 1),
    ];
    let expected = [
        "SV_Position0 0.0",
        "TEXCOORD5 6.0",
        "SV_ClipDistance0 30.0",
        "SV_CullDistance0 31.0",
        "SV_RenderTargetArrayIndex0 29.0",
        "SV_ViewportArrayIndex0 29.1",
        "SV_PrimitiveID0 28.0",
        "SV_IsFrontFace0 28.1",
    ];
    assert_eq!(inputs(&all), (expected.map(String::from).to_vec(), 0));
    for (varying, expected) in all.into_iter().zip(expected) {
        assert_eq!(inputs(&[varying]).0, [expected]);
    }
}

#[test]
fn eight_distances_share_two_rows() {
    let (places, _) = inputs(&[("'clip_distance'", 3), ("'cull_distance'", 5)]);
    assert_eq!(places, ["SV_ClipDistance0 30.0", "SV_CullDistance0 31.0", "SV_CullDistance1 30.3"]);
}

#[test]
fn a_location_without_a_row_moves_with_a_warning() {
    let (places, warnings) = inputs(&[
        ("'position'", 4),
        ("{'location': 27}", 1),
        ("{'location': 40}", 1),
        ("'front_facing'", 1),
    ]);
    assert_eq!(
        places,
        ["SV_Position0 0.0", "TEXCOORD27 28.0", "TEXCOORD40 1.0", "SV_IsFrontFace0 31.1"]
    );
    assert_eq!(warnings, 1);
}
