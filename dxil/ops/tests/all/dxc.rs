//! Our records against the declarations in DXIL that DXC compiled.

use dxilc_harness::suite::{DXC, compile_folder};
use dxilc_ops::{Op, OpTable, Overload, Scalar, ValueType};
use std::collections::BTreeSet;

/// The text between the first `open` and the next `close`.
fn between<'a>(text: &'a str, open: &str, close: &str) -> Option<&'a str> {
    Some(text.split_once(open)?.1.split_once(close)?.0)
}

fn spelled(types: &[ValueType]) -> String {
    types.iter().map(ValueType::to_string).collect::<Vec<_>>().join(", ")
}

fn check_call(op: &Op, function: &str, listing: &str) {
    let starting = |start: &str| listing.lines().find(|line| line.starts_with(start)).unwrap();
    let suffix = function.strip_prefix(&format!("dx.op.{}", op.class)).expect(function);
    let overload = match suffix.strip_prefix('.') {
        None => Overload::None,
        Some(name) => Scalar::from_name(name).map_or(Overload::Struct(name), Overload::Scalar),
    };
    let native_16_bit = listing.contains("-i16:16-");
    let ours = OpTable::standard().declaration(op, overload, native_16_bit).expect(function);

    let is_declaration =
        |line: &&str| line.starts_with("declare") && line.contains(&format!("@{function}("));
    let (theirs, group) = listing.lines().find(is_declaration).unwrap().rsplit_once(' ').unwrap();
    // A struct overload may be in groupshared memory or in a node record.
    let theirs = theirs.replace(" addrspace(3)", "").replace(" addrspace(6)", "");
    assert_eq!(
        format!("declare {} @{}({})", ours.result, ours.name, spelled(&ours.parameters)),
        theirs
    );

    let attributes = between(starting(&format!("attributes {group} ")), "{ ", " }").unwrap();
    let attributes: BTreeSet<&str> = attributes.split(' ').collect();
    let expected = op.attribute().map(|attribute| attribute.name()).into_iter().chain(["nounwind"]);
    assert_eq!(expected.collect::<BTreeSet<_>>(), attributes, "{}", op.name);

    for ty in ours.parameters.iter().chain([&ours.result]) {
        if let ValueType::Struct { name, fields } = ty {
            let start = format!("%{name} = ");
            assert_eq!(format!("{start}type {{ {} }}", spelled(fields)), starting(&start));
        }
    }
}

/// Checks every call in a listing, and adds the opcodes to `seen`.
fn check_listing(listing: &str, seen: &mut BTreeSet<u32>) {
    // Names with unusual characters are quoted.
    let listing = &listing.replace('"', "");
    let mut checked = BTreeSet::new();
    for line in listing.lines().filter(|line| line.contains("call ") && line.contains("@dx.op.")) {
        let function = between(line, " @", "(i32 ").unwrap();
        let opcode = line.split_once("(i32 ").unwrap().1.split([',', ')']).next().unwrap();
        let op = OpTable::standard().op(opcode.parse().unwrap()).expect(line);
        assert_eq!(between(line, "  ; ", "("), Some(&*op.name));
        if checked.insert((op.opcode, function)) {
            check_call(op, function, listing);
            seen.insert(op.opcode);
        }
    }
}

/// Ops of models up to 6.8 that no HLSL leads to.
fn is_out_of_reach(op: &Op) -> bool {
    const PREFIXES: &[&str] = &[
        "TempReg",
        "MinPrecXReg",
        "Bitcast",
        "LegacyDouble",
        "CycleCounter",
        "EmitThenCut",
        "IMul",
        "UMul",
        "UDiv",
        "USubb",
        "Ibfe",
        "Ubfe",
        "IsNormal",
    ];
    PREFIXES.iter().any(|prefix| op.name.starts_with(prefix)) || op.name == "CBufferLoad"
}

#[test]
fn records_agree_with_what_dxc_declares() {
    let mut seen = BTreeSet::new();
    for sample in compile_folder("tests/hlsl", &[""]) {
        check_listing(&DXC.disassemble(&sample.bytes).unwrap(), &mut seen);
    }
    let ops = OpTable::standard().ops.iter();
    let unseen = ops.filter(|op| {
        op.first_model().minor <= 8 && !is_out_of_reach(op) && !seen.contains(&op.opcode)
    });
    assert_eq!(unseen.map(|op| &*op.name).collect::<Vec<_>>(), [""; 0]);
    println!("{} ops compared", seen.len());
}
