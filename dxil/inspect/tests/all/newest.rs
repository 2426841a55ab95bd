//! Model 6.9 as Microsoft's compiler writes it, judged by Microsoft's validator.

use std::sync::LazyLock;

use dxilc_container::*;
use dxilc_harness::suite::{self, MICROSOFT_DXC, Sample, WINE};
use dxilc_inspect::{CheckOptions, Rule, Shader, assemble_listing, check, listing, reflect};
use dxilc_ops::OpTable;

use crate::damage::{Edit, edit, expect_faults, rebuilt, with_part};

static SAMPLES: LazyLock<Vec<Sample>> =
    LazyLock::new(|| suite::compile_folder("../container/tests/shaders-6.9", &[""]));

fn sample(piece: &str) -> &'static [u8] {
    &SAMPLES.iter().find(|sample| sample.name.contains(piece)).expect(piece).bytes
}

fn rules(bytes: &[u8]) -> Vec<Rule> {
    check(bytes, OpTable::standard(), CheckOptions::default()).iter().map(|it| it.rule).collect()
}

/// The lines of the module, without comments.
fn module_lines(listing: &str) -> Vec<&str> {
    let lines = listing.lines().map(|line| line.split("; ").next().unwrap_or_default().trim_end());
    lines.filter(|line| !line.is_empty() && !line.starts_with(';')).collect()
}

#[test]
fn each_is_checked_listed_as_by_dxc_and_assembled_again() {
    suite::for_each(&SAMPLES, |bytes| -> Result<(), Box<dyn std::error::Error>> {
        assert_eq!(check(bytes, OpTable::standard(), CheckOptions::default()), []);
        let text = listing(bytes, OpTable::standard())?;
        if Shader::open(bytes)?.declared.program.subobjects.is_empty() {
            assert_eq!(module_lines(&text), module_lines(&MICROSOFT_DXC.disassemble(bytes)?));
        }
        WINE.validate(&assemble_listing(&text, OpTable::standard())?.bytes)?;
        Ok(WINE.validate(&rebuilt(bytes, |_, _| ()))?)
    });
    let resources = reflect(sample("reordering")).unwrap().resources;
    let coherent = resources.iter().filter(|it| it.properties.contains_key("reorder_coherent"));
    assert_eq!(Vec::from_iter(coherent.map(|it| &it.name)), ["notes", "image"]);
}

#[test]
fn the_tables_of_stages_may_be_absent_and_must_not_be_wrong() {
    let bytes = sample("stages");
    let Shader { module, declared: Declared { program, .. }, .. } = Shader::open(bytes).unwrap();
    let earlier =
        Program { shader_model: Version::model(8), validator: Version::validator(8), ..program };
    let without = derived_parts(&module, &earlier, OpTable::standard()).unwrap();
    let without = Container::read(&without).unwrap().part(PartName::RUNTIME_DATA).unwrap().data;
    assert_eq!(rules(&with_part(bytes, PartName::RUNTIME_DATA, |part| *part = without.into())), []);

    // The last word is the size of an amplification shader's payload.
    let wrong = with_part(bytes, PartName::RUNTIME_DATA, |part| *part.last_mut().unwrap() = 1);
    assert_eq!(rules(&wrong), [Rule::PartMismatch]);
    assert!(WINE.validate(&wrong).is_err());
}

#[test]
fn bytes_that_mean_nothing_must_be_the_validators() {
    // The padding of the first element, and the flags of the first binding.
    for (name, at) in [(PartName::INPUTS, 34), (PartName::PIPELINE_STATE, 85)] {
        let bytes = with_part(sample("brief"), name, |part| part[at] = 1);
        assert_eq!(rules(&bytes), [Rule::PartMismatch], "{name}");
        assert!(WINE.validate(&bytes).is_err(), "{name}");
    }
}

#[test]
fn faults_in_reordering_are_found() {
    const EDITS: &[Edit] = &[
        edit(
            Rule::HitObject,
            "is undef",
            "269, %dx.types.HitObject %14",
            "269, %dx.types.HitObject undef",
        ),
        edit(Rule::HitObject, "is undef", "i32 %34, i32 3)", "i32 undef, i32 3)"),
        edit(Rule::HitObject, "is undef", "(i32 265, i32 0,", "(i32 265, i32 undef,"),
        edit(Rule::HitObject, "above 2", "%36, i32 2)", "%36, i32 3)"),
        edit(Rule::HitObject, "above 3", "%36, i32 1, i32 3)", "%36, i32 1, i32 4)"),
        edit(Rule::HitObject, "multiple of 4", "%28, i32 8)", "%28, i32 6)"),
        edit(Rule::OperandRange, "micromaps", "i32 1024, i32 1)", "i32 1024, i32 0)"),
        edit(Rule::OpStage, "MaybeReorderThread", "i32 8, i32 7,", "i32 8, i32 8,"),
        edit(
            Rule::ResourceShape,
            "is coherent",
            "i32 12, i1 false, i1 false,",
            "i32 12, i1 false, i1 true,",
        ),
    ];
    expect_faults(sample("reordering"), EDITS, |bytes| WINE.validate(bytes).is_err());
}

#[test]
fn faults_in_vectors_are_found() {
    const EDITS: &[Edit] = &[
        edit(Rule::StoreMask, "no value", "<7 x float> %23, i32 4)", "<7 x float> undef, i32 4)"),
        edit(Rule::Coordinates, "too many", "%7, i32 %6, i32 undef", "%7, i32 %6, i32 0"),
        edit(
            Rule::OperandConstant,
            "alignment",
            "%25, i32 %4, i32 4, i32 4)",
            "%25, i32 %4, i32 4, i32 %4)",
        ),
        edit(
            Rule::ResourceUse,
            "cannot work on",
            "304, %dx.types.Handle %24",
            "304, %dx.types.Handle %7",
        ),
        edit(
            Rule::ValueType,
            "one number",
            "  %6 = mul",
            "  %one = alloca <1 x float>\n  %6 = mul",
        ),
        edit(
            Rule::Barrier,
            "reordering",
            "barrier(i32 80, i32 9)",
            "barrierByMemoryType(i32 244, i32 1, i32 8)",
        ),
    ];
    expect_faults(sample("lengthy"), EDITS, |bytes| WINE.validate(bytes).is_err());
}

#[test]
fn a_library_has_group_shared_memory_for_each_entry_point() {
    let with = |words: u32| {
        listing(sample("stages"), OpTable::standard())
            .unwrap()
            .replace("[6 x i32]", &format!("[{words} x i32]"))
    };
    // Another entry point has four bytes.
    let cases =
        [(8191, &[][..]), (8192, &[Rule::Runtime]), (8193, &[Rule::Runtime, Rule::GroupShared])];
    for (words, expected) in cases {
        let bytes = assemble_listing(&with(words), OpTable::standard()).unwrap().bytes;
        assert_eq!(rules(&bytes), expected);
        assert_eq!(WINE.validate(&bytes).is_ok(), expected.is_empty());
    }
}

#[test]
fn reorder_coherence_needs_model_6_9() {
    let source = "RWBuffer<float> notes; [numthreads(1, 1, 1)] void main() { notes[0] = 1; }";
    const EDITS: &[Edit] = &[
        edit(Rule::Handle, "needs shader model 6.9", "{ i32 4106,", "{ i32 69642,"),
        edit(
            Rule::Metadata,
            "tags of its model",
            "!{i32 0, i32 9}",
            "!{i32 0, i32 9, i32 4, i1 true}",
        ),
    ];
    expect_faults(&suite::compile(source, "-T cs_6_8"), EDITS, |it| WINE.validate(it).is_err());
}
