//! Reads DXC's output, makes everything again from the description, and compares.

use dxilc_bitcode::Module;
use dxilc_container::*;
use dxilc_harness::Wine;
use dxilc_harness::suite::{DXC, compile};
use dxilc_ops::OpTable;

use crate::samples::for_each;

pub fn open(bytes: &[u8]) -> (Module, Declared) {
    let container = Container::read(bytes).unwrap();
    let part = container.required_part(PartName::PROGRAM).unwrap();
    let module = dxilc_bitcode::read(ProgramHeader::read(part.data).unwrap().1).unwrap();
    let declared = read_declared(&container, &module).unwrap();
    (module, declared)
}

/// The same code, with all metadata and parts made by us, as the compiler would have it.
fn reassembled(bytes: &[u8]) -> (Program, Vec<u8>) {
    let (mut module, Declared { mut program, .. }) = open(bytes);
    module.named_metadata.clear();
    program.view_id_state = None;
    program.resources.iter_mut().for_each(|resource| resource.atomic64_use = false);
    let assembled =
        assemble(&mut module, &program, OpTable::standard(), AssembleOptions::default()).unwrap();
    (program, assembled.bytes)
}

fn same<T: PartialEq + std::fmt::Debug>(
    what: impl std::fmt::Display,
    ours: T,
    theirs: T,
) -> Result<(), String> {
    if ours == theirs {
        Ok(())
    } else {
        Err(format!("{what}\n  ours   {ours:x?}\n  theirs {theirs:x?}"))
    }
}

#[test]
fn flags_are_dxcs() {
    for_each(|bytes| {
        let (module, declared) = open(bytes);
        same("flags", shader_flags(&module, &declared.program, OpTable::standard()), declared.flags)
    });
}

#[test]
fn parts_are_dxcs_byte_for_byte() {
    for_each(|bytes| {
        let (module, declared) = open(bytes);
        let ours = derived_parts(&module, &declared.program, OpTable::standard()).unwrap();
        let (ours, theirs) = (Container::read(&ours).unwrap(), Container::read(bytes).unwrap());
        for name in
            [b"SFI0", b"ISG1", b"OSG1", b"PSG1", b"PSV0", b"RDAT"].map(|name| PartName(*name))
        {
            let [ours, theirs] =
                [&ours, &theirs].map(|container| container.part(name).map(|part| part.data));
            if let (PartName::RUNTIME_DATA, Some(ours), Some(theirs)) = (name, ours, theirs) {
                same(name, RuntimeData::read(ours), RuntimeData::read(theirs))?;
            }
            same(name, ours, theirs)?;
        }
        let original = theirs.required_part(PartName::PROGRAM).unwrap().data;
        let mut written = Vec::new();
        ProgramHeader::of(&declared.program)
            .write(ProgramHeader::read(original).unwrap().1, &mut written);
        same("the DXIL part", &*written, original)
    });
}

#[test]
fn the_hash_is_dxcs() {
    let bytes = DXC.compile("void main() {}", &["-T", "vs_6_0"]).unwrap();
    let container = Container::read(&bytes).unwrap();
    let (_, bitcode) =
        ProgramHeader::read(container.part(PartName::PROGRAM).unwrap().data).unwrap();
    assert_eq!(container.part(PartName::HASH).unwrap().data[4..], shader_hash(bitcode));
}

#[test]
fn our_metadata_reads_back() {
    for_each(|bytes| {
        let (original, ours) = (open(bytes).1, open(&reassembled(bytes).1).1);
        let stateless = |declared: Declared| Declared {
            program: Program { view_id_state: None, ..declared.program },
            ..declared
        };
        same("metadata", stateless(ours), stateless(original))
    });
}

/// Ours for the same code, and DXC's.
fn view_id_states(bytes: &[u8]) -> [Vec<u32>; 2] {
    [&*reassembled(bytes).1, bytes].map(|bytes| open(bytes).1.program.view_id_state.unwrap())
}

#[test]
fn our_dependency_tables_are_dxcs() {
    for_each(|bytes| {
        let [mut ours, mut theirs] = view_id_states(bytes);
        let declared = open(bytes).1;
        // DXC 1.8 overlooks the outputs for primitives, whose mask is the last word.
        if declared.program.kind == ShaderKind::Mesh
            && declared.flags.contains(ShaderFlags::VIEW_ID)
        {
            _ = (ours.pop(), theirs.pop());
        }
        same("dx.viewIdState", ours, theirs)
    });
    let [mesh, _] = view_id_states(crate::samples::sample("ms_6_5 -E mesh"));
    assert_eq!(mesh.last(), Some(&0b10), "the layer is the view");
}

#[test]
fn dependence_follows_loops_branches_and_memory() {
    let source = "RWBuffer<float> log;
        void main(float4 a : A, int4 n : N, float2 rows[3] : R, uint view : SV_ViewID, out float4 o[3] : O) {
            float4 ring = a;
            [loop] for (int i = 0; i < n.x; i++) ring.xyz = ring.yzx;
            float kept[4] = { 1, 2, 3, 4 };
            [branch] if (view == 1) kept[n.y] = a.w;
            float chosen = 0;
            [branch] switch (n.z) {
                case 1: log[0] = 1; chosen = 3; break;
                case 2: [branch] if (a.x > 0) { log[1] = a.y; chosen = log[2]; } break;
            }
            o[0] = ring;
            o[1] = float4(kept[n.w], chosen, rows[n.x].y, 1);
            o[2] = 0;
        }";
    let [ours, theirs] = view_id_states(&compile(source, "-T vs_6_1"));
    assert_eq!(ours, theirs);
    assert_eq!(ours[2], 0b1_0000, "only what is loaded from the array depends on the view");
}

#[test]
fn dxc_validates_what_we_assemble() {
    for_each(|bytes| DXC.validate(&reassembled(bytes).1).map_err(|error| error.to_string()));
}

#[test]
fn microsofts_validator_takes_what_we_assemble_and_writes_our_digest() {
    let wine = Wine::new().unwrap();
    for_each(|bytes| {
        let (mut program, ours) = reassembled(bytes);
        wine.validate(&ours).map_err(|error| error.to_string())?;
        program.validator = Version::validator(9);
        match assemble(
            &mut open(bytes).0,
            &program,
            OpTable::standard(),
            AssembleOptions::default(),
        ) {
            Ok(newest) => {
                wine.validate(&newest.bytes).map_err(|error| format!("for validator 1.9: {error}"))
            }
            Err(error) if error.to_string().contains("other than ray-tracing") => Ok(()),
            Err(error) => Err(error.to_string()),
        }
    });

    // A private part of each length reaches both ways in which the digest can end.
    let shader = crate::samples::sample("-E empty");
    for length in 0..64 {
        let filler = vec![0xa5; length];
        let parts =
            Container::read(shader).unwrap().parts.into_iter().map(|part| (part.name, part.data));
        let mut bytes = write_container(parts.chain([(PartName::PRIVATE, &*filler)])).unwrap();
        sign(&mut bytes).unwrap();
        wine.validate(&bytes).unwrap();
    }
}
