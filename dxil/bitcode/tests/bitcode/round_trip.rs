//! What DXC writes is read, listed as DXC lists it, written again and still accepted.

use dxilc_bitcode::read;
use dxilc_container::{Container, PartName, ProgramHeader, write_container};
use dxilc_harness::suite::{DXC, for_each};

use crate::SAMPLES;
use crate::annotated::{Annotated, text};
use crate::judge::{is_rewritten_as_it_was, modules, round_trip};

#[test]
fn every_stage_survives_with_and_without_debug_information() {
    for_each(&SAMPLES, |container| round_trip(&DXC, container).map(drop));
}

#[test]
fn the_program_that_dxc_ships_is_written_again_bit_for_bit() {
    for sample in SAMPLES.iter().filter(|sample| !sample.name.contains("-Od")) {
        assert!(is_rewritten_as_it_was(&sample.bytes).unwrap(), "{}", sample.name);
    }
}

#[test]
fn the_shaders_reach_the_rarer_parts_of_the_format() {
    let all = SAMPLES.iter().flat_map(|sample| modules(&sample.bytes).unwrap());
    let text: String = all.map(|bitcode| read(bitcode).unwrap().to_string()).collect();
    let wanted = "cmpxchg,atomicrmw,switch,unreachable,insertelement,extractelement,shufflevector,\
        getelementptr inbounds (,0xH,frem,nsw,!dx.precise,!llvm.loop,!dx.nonuniform,\
        @llvm.dbg.value,@llvm.dbg.declare,inlinedAt:,DW_OP_bit_piece,DIEnumerator,DINamespace,\
        DITemplateValueParameter,DIImportedEntity,fp32-denorm-mode,noalias,@llvm.global_ctors";
    let missing: Vec<_> = wanted.split(',').filter(|piece| !text.contains(piece)).collect();
    assert!(missing.is_empty(), "no shader has {missing:?}");
}

#[test]
fn a_module_that_the_validator_refuses_fails_the_round_trip() {
    let container = Container::read(&SAMPLES[0].bytes).unwrap();
    let program = container.required_part(PartName::PROGRAM).unwrap();
    let (header, bitcode) = ProgramHeader::read(program.data).unwrap();
    let mut module = read(bitcode).unwrap();
    module.triple = "x86_64".into();
    let mut changed = Vec::new();
    header.write(&dxilc_bitcode::write(&module).bytes, &mut changed);
    let parts =
        container.parts.iter().map(|p| (p.name, if *p == program { &changed } else { p.data }));
    let error = round_trip(&DXC, &write_container(parts).unwrap()).unwrap_err();
    assert!(error.to_string().contains("triple"), "{error}");
}

#[test]
fn the_records_that_only_mesa_writes_are_read_as_dxc_reads_them() {
    let bytes = Annotated::module(|out| {
        out.record(1, &[1], "version");
        let group = [1, u32::MAX.into(), 0, 18, 0, 12, 0, 18];
        out.block(10, "groups", |out| out.record(3, &group, "nounwind noduplicate nounwind"));
        out.block(9, "lists", |out| out.record(2, &[1], "that group"));
        out.block(17, "types", |out| {
            out.record(1, &[3], "count");
            out.record(7, &[32], "i32");
            out.record(8, &[0, 3], "its pointer");
            out.record(21, &[0, 0, 1, 0], "a function of both");
        });
        out.record(8, &[2, 0, 0, 0, 1, 0, 0, 0], "a definition");
        out.block(14, "symbols", |out| out.record(1, &text(&[0], "swap"), "its name"));
        out.block(12, "body", |out| {
            out.record(1, &[1], "one block");
            out.record(37, &[2, 1, 1, 0, 5, 1], "the short cmpxchg");
            out.record(10, &[1], "ret");
        });
    })
    .bytes();
    let (ours, theirs) = (read(&bytes).unwrap().to_string(), DXC.disassemble(&bytes).unwrap());
    for piece in ["acq_rel acquire\n  %4 = extractvalue", "ret i32 %4", "{ noduplicate nounwind }"]
    {
        assert!(ours.contains(piece) && theirs.contains(piece), "{piece}\n{ours}\n{theirs}");
    }
}
