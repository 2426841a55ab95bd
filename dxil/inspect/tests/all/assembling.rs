//! Listings of DXC's containers, assembled as they are, edited and damaged.

use dxilc_container::{PartName, ShaderFlags};
use dxilc_harness::suite::{self, DXC, compile};
use dxilc_inspect::{Assembly, Shader, assemble_listing, listing};
use dxilc_ops::OpTable;

use crate::samples::{SAMPLES, for_each, sample};

const PIXEL: &str = r#"
    cbuffer Tint : register(b1) { float tint; };
    [RootSignature("CBV(b1), StaticSampler(s0)")]
    float main(float2 uv : UV) : SV_Target { return sin(uv.x) * tint; }"#;

fn list(bytes: &[u8]) -> String {
    listing(bytes, OpTable::standard()).unwrap()
}

#[track_caller]
fn valid(text: &str) -> Assembly {
    let assembly = assemble_listing(text, OpTable::standard()).unwrap();
    assert_eq!(assembly.faults, []);
    DXC.validate(&assembly.bytes).unwrap();
    assembly
}

/// The listing of [`PIXEL`], with each of these replaced.
#[track_caller]
fn edited(changes: &[(&str, &str)]) -> String {
    changes.iter().fold(list(&compile(PIXEL, "-T ps_6_0")), |text, (old, new)| {
        assert!(text.contains(old), "no `{old}` in\n{text}");
        text.replace(old, new)
    })
}

fn line_of(text: &str, piece: &str) -> Option<u32> {
    (1..).zip(text.lines()).find(|(_, line)| line.contains(piece)).map(|(number, _)| number)
}

/// All but what tells the order of the bitcode's records, which the text does not.
fn without_hashes(bytes: &[u8]) -> Vec<String> {
    let is_hash = |line: &str| line.starts_with("; Digest:") || line.starts_with("; Shader hash:");
    list(bytes).lines().filter(|line| !is_hash(line)).map(String::from).collect()
}

#[test]
fn a_listing_gives_a_valid_container_with_the_same_listing() {
    for_each(|bytes| {
        assert_eq!(without_hashes(&valid(&list(bytes)).bytes), without_hashes(bytes));
        valid(&DXC.disassemble(bytes).unwrap());
        Ok(())
    });
    let original = compile(PIXEL, "-T ps_6_0");
    assert!(valid(&list(&original)).bytes == original);
}

#[test]
fn debug_information_goes_to_its_own_part() {
    let original = compile(PIXEL, "-T ps_6_0 -Od -Zi -Qembed_debug");
    for text in [list(&original), DXC.disassemble(&original).unwrap()] {
        let bytes = valid(&text).bytes;
        let shader = Shader::open(&bytes).unwrap();
        assert!(list(&bytes).contains("@llvm.dbg.") && !shader.module.to_string().contains("dbg"));
    }
}

#[test]
fn a_signature_keeps_the_order_that_its_validator_chose() {
    let hlsl =
        "float4 main(float a : F0, float2 b : F1, float c : F2, float4 d[18] : G) : SV_Target {
        return a + b.y + c + d[17];
    }";
    let text = list(&compile(hlsl, "-T ps_6_0"));
    assert!(text.contains("; Part ISG1:"));
    valid(&text);
}

#[test]
fn flags_columns_and_declarations_follow_the_code() {
    let text = edited(&[
        (
            "call float @dx.op.unary.f32(i32 13, float %2)",
            "fadd float %2, 0.5
         %y = call float @dx.op.loadInput.f32(i32 4, i32 0, i32 0, i8 1, i32 undef)
         %sum = call float @dx.op.waveActiveOp.f32(i32 119, float %y, i8 0, i8 0)",
        ),
        ("%5, %3", "%5, %sum"),
    ]);
    let assembly = valid(&text);
    assert_eq!(assembly.warnings, []);
    let Shader { container, module, declared, .. } = Shader::open(&assembly.bytes).unwrap();
    assert_eq!(declared.flags, ShaderFlags::WAVE_OPS);
    assert_eq!(declared.program.entry_points[0].inputs[0].usage_mask, 0b11);
    assert_eq!(declared.program.view_id_state.unwrap(), [2, 1, 0, 1], "the output depends on y");
    assert!(module.find_function("dx.op.unary.f32").is_none());
    assert!(container.part(PartName::STATISTICS).is_some());
}

#[test]
fn the_root_signature_is_edited_as_text() {
    let moved = [
        ("!\"\", i32 0, i32 1, i32 1", "!\"\", i32 0, i32 5, i32 1"),
        ("i32 0, i32 1, i1", "i32 0, i32 5, i1"),
    ];
    let unbound = assemble_listing(&edited(&moved), OpTable::standard()).unwrap();
    assert!(unbound.faults[0].message.contains("b5"), "{:?}", unbound.faults);

    let Assembly { bytes, warnings, .. } =
        valid(&edited(&[moved[0], moved[1], ("CBV(b1", "CBV(b5")]));
    assert!(list(&bytes).contains("CBV(b5"));
    assert!(warnings[0].message.contains("STAT part is left out"));

    let text = edited(&[("StaticSampler", "Sampling")]);
    let error = assemble_listing(&text, OpTable::standard()).unwrap_err();
    let place = &error.diagnostics()[0].location;
    assert_eq!((place.line, place.column), (line_of(&text, "Sampling"), Some(5)));
}

#[test]
fn a_fault_has_the_line_of_its_instruction() {
    let text = edited(&[("(i32 4, i32 0,", "(i32 4, i32 9,")]);
    let faults = assemble_listing(&text, OpTable::standard()).unwrap().faults;
    assert_eq!(faults[0].location.line, line_of(&text, "(i32 4, i32 9,"));
}

#[test]
fn what_dxcs_listing_lacks_is_named() {
    let text = DXC.disassemble(sample("-auto-binding-space 7")).unwrap();
    assert!(valid(&text).warnings[0].message.contains("its subobjects"));
}

#[test]
fn a_listing_with_a_wrong_line_or_number_never_panics() {
    let originals: Vec<_> = SAMPLES.iter().map(|sample| list(&sample.bytes)).collect();
    suite::mutate(300, |random| {
        let text = &originals[random.below(originals.len())];
        let separator = ["\n", "i32 ", "!", "%"][random.below(4)];
        let mut pieces: Vec<_> = text.split(separator).map(String::from).collect();
        let [at, other] = [(); 2].map(|()| random.below(pieces.len()));
        let rest = pieces[at].trim_start_matches(|it: char| it.is_ascii_digit());
        pieces[at] = match random.below(4) {
            _ if rest.len() < pieces[at].len() => format!("{}{rest}", random.below(24)),
            0 => String::new(),
            _ => pieces[other].clone(),
        };
        let assembly = assemble_listing(&pieces.join(separator), OpTable::standard());
        assembly.is_ok_and(|assembly| assembly.faults.is_empty())
    });
}
