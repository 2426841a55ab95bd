//! Specialization constants that are set in a finished container.

use dxilc::{ErrorKind, Output, PatchTable, SpecValue};

use crate::support::*;

const SHADER: &str = "#version 450
    layout(local_size_x_id = 0) in;
    layout(constant_id = 1) const uint MASK = 0;
    layout(constant_id = 2) const float SCALE = 1.0;
    layout(constant_id = 3) const bool NEGATE = false;
    layout(constant_id = 4) const int STEPS = 1;
    const ivec2 PAIR = ivec2(STEPS, STEPS * 3);
    layout(binding = 0) buffer Results { uint results[]; };
    void main() {
        uint sum = 0;
        for (int step = 0; step < STEPS; step++) sum += step;
        results[0] = MASK;
        results[1] = floatBitsToUint(NEGATE ? -SCALE : SCALE);
        results[2] = sum + PAIR.y;
    }";

fn patchable(change: impl FnOnce(&mut dxilc::Options)) -> Output {
    let mut options = options(change);
    options.patchable = true;
    compile_with(&glsl("comp", SHADER), &options)
}

#[test]
fn patching_gives_the_code_of_a_compile_with_those_values() {
    let values: [(u32, SpecValue); 4] =
        [(1, 0xc000_0001u32.into()), (2, 0.25.into()), (3, true.into()), (4, 9.into())];
    for embed_root_signature in [false, true] {
        let output = patchable(|options| options.embed_root_signature = embed_root_signature);
        let table = PatchTable::from_json(&output.patch_table().to_json()).unwrap();
        let mut container = output.into_bytes();
        table.apply(&mut container, &[(1, u32::MAX.into()), (99, 1.into())]).unwrap();
        table.apply(&mut container, &values).unwrap();
        judge(&container);
        let compiled = patchable(|options| {
            options.embed_root_signature = embed_root_signature;
            options.specializations = values.into();
        });
        assert_eq!(code(&container), code(compiled.bytes()));
    }
}

#[test]
fn a_constant_that_decides_a_size_is_not_patchable() {
    let output = patchable(|_| {});
    let constants = output.reflection().spec_constants;
    let fixed = constants.iter().filter(|constant| !constant.patchable).map(|constant| constant.id);
    assert_eq!(fixed.collect::<Vec<_>>(), [0]);

    let (table, mut container) = (output.patch_table(), output.bytes().to_vec());
    let error = table.apply(&mut container, &[(1, 5.into()), (0, 8.into())]).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Unsupported);
    table.apply(&mut container, &[(0, 1.into())]).unwrap();
    assert!(container == output.bytes());
}

#[test]
fn wrong_values_containers_and_tables_are_refused() {
    let output = patchable(|_| {});
    let (table, mut container) = (output.patch_table(), output.bytes().to_vec());
    for value in [(1, (-1).into()), (4, 1.5.into()), (2, 1e300.into()), (3, 2.into())] {
        assert_eq!(
            table.apply(&mut container, &[value]).unwrap_err().kind(),
            ErrorKind::InvalidOptions
        );
    }
    let mut other = compile(&example("scale.comp")).into_bytes();
    assert_eq!(
        table.apply(&mut other, &[(1, 1.into())]).unwrap_err().kind(),
        ErrorKind::InvalidInput
    );
    assert_eq!(
        PatchTable::from_json(r#"{"version": 2}"#).unwrap_err().kind(),
        ErrorKind::Unsupported
    );
    assert_eq!(PatchTable::from_json("[").unwrap_err().kind(), ErrorKind::InvalidInput);
}

/// The original SPIR-V runs with these constants too, and must agree.
#[test]
fn a_patched_shader_computes_what_a_specialized_one_does() {
    use dxilc_harness::run::{Compiled, Level, Request, Runner, Test};

    let test = format!(
        "dxilc-test 1\nshader compute glsl\n{SHADER}\nend\n\
         constant 1 u32 0xc0000001\nconstant 2 f32 0.25\nconstant 3 bool true\nconstant 4 i32 9\n\
         buffer results bind=0.0 size=12\ndispatch 1\nexpect results 0xc0000001 f32 -0.25 u32 63\n"
    );
    let mut runner = Runner::new().unwrap();
    for is_patched in [true, false] {
        let compile = |request: &Request| {
            let constants = request.constants.iter();
            let values: Vec<_> =
                constants.map(|given| (given.id, SpecValue::Bits(given.bits))).collect();
            let container = if is_patched {
                let output = patchable(|_| {});
                let mut container = output.bytes().to_vec();
                output.patch_table().apply(&mut container, &values).unwrap();
                container
            } else {
                let specialized = options(|options| options.specializations = values);
                compile_with(request.modules[0].1, &specialized).into_bytes()
            };
            Ok(vec![Compiled { container, placements: Vec::new() }])
        };
        let result = runner.run(&Test::parse(&test).unwrap(), &[Level::Default], &compile);
        result.unwrap_or_else(|error| panic!("{error}"));
    }
}
