//! Listings of what DXC compiles.

use dxilc_harness::suite::DXC;

use super::*;

const PIXEL: &str = "
    Texture2D<float4> maps[] : register(t3, space2);
    SamplerComparisonState shadows : register(s1);
    globallycoherent RWStructuredBuffer<uint2> hits : register(u4);
    float4 main(float4 at : SV_Position, nointerpolation uint2 pick : PICK3) : SV_Target1 {
        hits[pick.y] = WaveActiveSum(pick.y);
        return maps[pick.y].SampleCmp(shadows, at.xy, 0.5);
    }";

fn compiled(flags: &[&str]) -> Vec<u8> {
    DXC.compile(PIXEL, &[&["-T", "ps_6_6"], flags].concat()).unwrap()
}

fn assert_lists(bytes: &[u8], pieces: &[&str]) {
    let text = listing(bytes, OpTable::standard()).unwrap();
    let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
    for piece in pieces {
        assert!(words.contains(piece), "no `{piece}` in\n{text}");
    }
}

fn bitcode_of(container: &[u8]) -> &[u8] {
    let part = Container::read(container).unwrap().part(PartName::PROGRAM).unwrap();
    ProgramHeader::read(part.data).unwrap().1
}

#[test]
fn signatures_bindings_and_ops_are_named() {
    let pieces = [
        "; Profile: ps_6_6",
        "; Needs: WAVE",
        "; PICK 3 xy.. 1 - U32 .y.. Constant",
        "; SV_Target 1 xyzw 1 Target F32 xyzw -",
        "; shadows Sampler<comparison> 0 s1 0 1",
        "; maps Texture2D<F32> 0 t3 2 unbounded",
        "; hits globallycoherent RWStructuredBuffer<stride=8> 0 u4 0 1",
        "i8 1, i32 undef) ; LoadInput(element,row,column,vertex)",
        ") resource: Texture2D<F32>",
    ];
    assert_lists(&compiled(&[]), &pieces);
}

#[test]
fn ops_have_the_names_that_dxc_gives_them() {
    let names = |text: String| -> Vec<String> {
        let calls = text.lines().filter(|line| line.contains("call ") && line.contains("@dx.op."));
        calls.map(|line| line.split("  ; ").nth(1).unwrap().split('(').take(1).collect()).collect()
    };
    let container = compiled(&[]);
    let ours = names(listing(&container, OpTable::standard()).unwrap());
    assert!(ours.len() > 10);
    assert_eq!(ours, names(DXC.disassemble(&container).unwrap()));
}

#[test]
fn debug_information_gives_source_lines() {
    assert_lists(&compiled(&["-Zi", "-Qembed_debug"]), &["; line:7 col:16 ; SampleCmp("]);
}

#[test]
fn bare_bitcode_is_listed_even_if_its_metadata_is_wrong() {
    let mut module = dxilc_bitcode::read(bitcode_of(&compiled(&[]))).unwrap();
    assert_lists(&dxilc_bitcode::write(&module).bytes, &["; - Texture2D<F32> 0 t3"]);
    module.named_metadata.clear();
    let pieces = ["; The metadata cannot be summarized", "define void @main()"];
    assert_lists(&dxilc_bitcode::write(&module).bytes, &pieces);
}

#[test]
fn damaged_files_are_errors() {
    let container = compiled(&[]);
    let list = |bytes| listing(bytes, OpTable::standard());
    assert!(matches!(list(&container[..100]), Err(ListingError::Container(_))));
    assert!(matches!(list(&bitcode_of(&container)[..100]), Err(ListingError::Bitcode(_))));
}
