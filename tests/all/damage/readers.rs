//! What each fuzz target does with an input, and what must hold of the result.

use std::cell::RefCell;
use std::collections::HashSet;

use dxilc::{Compiler, ErrorKind, Optimization, Options, Output};
use dxilc_container::root_signature::RootVersion;
use dxilc_container::{EntryPoint, RootSignature, Version, is_order_disputed};
use dxilc_harness::suite::DXC;
use dxilc_inspect::{CheckOptions, CompareOptions, Shader};
use dxilc_ops::{OpTable, Overload, Scalar};

/// Tells whether the input was taken, and panics on a finding.
pub type Reader = fn(&[u8]) -> bool;

pub fn named(target: &str) -> Reader {
    match target {
        "spirv" => spirv,
        "shader-ir" => ir,
        "container" => container,
        "listing" => listing,
        "op-file" => op_file,
        "root-signature" => root_signature,
        _ => panic!("there is no target `{target}`"),
    }
}

thread_local! {
    static COMPILER: RefCell<Compiler> = RefCell::default();
    /// The headers, with their digests, of the outputs that the validator took.
    static VALID: RefCell<HashSet<Vec<u8>>> = RefCell::default();
}

/// A compile ends in a refusal or in valid DXIL, with and without optimization.
fn compile(
    mut options: Options,
    work: impl Fn(&mut Compiler, &Options) -> dxilc::Result<Output>,
) -> bool {
    [Optimization::O2, Optimization::O0].into_iter().all(|level| {
        options.optimization = level;
        match COMPILER.with_borrow_mut(|compiler| work(compiler, &options)) {
            Ok(output) => {
                let _ = output.reflection();
                judge(output.bytes());
                true
            }
            Err(error) => {
                assert!(error.kind() != ErrorKind::Internal, "{error}");
                false
            }
        }
    })
}

/// DXC 1.8 knows no later validator, and only its own order where builds dispute one.
fn judge(container: &[u8]) {
    if !VALID.with_borrow(|valid| valid.contains(&container[..20])) {
        let shader = Shader::open(container).unwrap_or_else(|error| panic!("{error}"));
        let program = &shader.declared.program;
        let mut signatures = program.entry_points.iter().flat_map(EntryPoint::signatures);
        if program.validator <= Version::validator(8) && !signatures.any(is_order_disputed) {
            DXC.validate(container).unwrap_or_else(|error| panic!("{error}"));
        }
        VALID.with_borrow_mut(|valid| valid.insert(container[..20].into()));
    }
}

fn spirv(bytes: &[u8]) -> bool {
    let Ok(words) = dxilc::spirv_words(bytes) else { return false };
    compile(super::spirv::options(), |compiler, options| compiler.compile(&words, options))
}

fn ir(bytes: &[u8]) -> bool {
    // LLVM's reader of bitcode is not hardened, and the command keeps it in a child process.
    str::from_utf8(bytes).is_ok()
        && compile(Options::default(), |compiler, options| compiler.compile_ir(bytes, options))
}

fn container(bytes: &[u8]) -> bool {
    let (ops, mut bytes) = (OpTable::standard(), bytes.to_vec());
    // No change to bytes would get past the digest.
    let _ = dxilc_container::sign(&mut bytes);
    let faults = dxilc_inspect::check(&bytes, ops, CheckOptions::default());
    let _ = dxilc_inspect::listing(&bytes, ops);
    let _ = dxilc_inspect::reflect(&bytes).map(|it| (it.to_string(), it.to_json()));
    let _ = dxilc_inspect::compare(&bytes, &bytes, ops, CompareOptions::default());
    let _ = dxilc_inspect::link_mismatches(&bytes, &bytes);
    faults.iter().all(|fault| !fault.rule.is_fatal())
        && compile(Options::default(), |compiler, options| compiler.compile_dxil(&bytes, options))
}

fn listing(bytes: &[u8]) -> bool {
    let ops = OpTable::standard();
    let Ok(text) = str::from_utf8(bytes) else { return false };
    match dxilc_inspect::assemble_listing(text, ops) {
        Ok(assembly) if assembly.faults.is_empty() => {
            dxilc_inspect::listing(&assembly.bytes, ops).unwrap_or_else(|error| panic!("{error}"));
            judge(&assembly.bytes);
            true
        }
        Ok(_) => false,
        Err(error) => {
            assert!(error.kind() != ErrorKind::Internal, "{error}");
            false
        }
    }
}

fn op_file(bytes: &[u8]) -> bool {
    let Ok(text) = str::from_utf8(bytes) else { return false };
    let standard = OpTable::standard();
    let Ok(table) = standard.extended("new.td", text).map_err(|it| it.to_string()) else {
        return false;
    };
    for op in table.ops.iter().filter(|op| standard.op(op.opcode).is_none()) {
        let scalars = Scalar::ALL.into_iter();
        let overloads = scalars.flat_map(|it| [Overload::Scalar(it), Overload::Vector(it, 3)]);
        for overload in overloads.chain([Overload::None, Overload::Struct("S")]) {
            assert_eq!(table.declaration(op, overload, true).is_some(), op.has_overload(overload));
        }
    }
    for rule in table.rules.iter() {
        assert_eq!(table.op(rule.call.opcode).unwrap().operands.len(), rule.call.arguments.len());
        table.rule_model(rule, Overload::None);
    }
    true
}

/// The input is tried as a part and as text. What is read survives being written the same way.
fn root_signature(bytes: &[u8]) -> bool {
    let as_part = RootSignature::read(bytes).map(|signature| {
        let _ = (signature.faults(), signature.words(), signature.to_string());
        let part = signature.to_part();
        assert!(RootSignature::read(&part).unwrap().to_part() == part, "the part changes");
    });
    let as_text = [RootVersion::V1_0, RootVersion::V1_1].map(|version| {
        let signature = RootSignature::parse(str::from_utf8(bytes).ok()?, version).ok()?;
        let _ = (signature.faults(), signature.words());
        let again = RootSignature::parse(&signature.to_string(), version).unwrap();
        assert!(again.to_part() == signature.to_part(), "the text changes: {signature}");
        Some(())
    });
    as_part.is_ok() || as_text.iter().any(Option::is_some)
}
