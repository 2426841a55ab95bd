//! Modules built by hand: what DXC never writes, what is left out, and patchable constants.

use dxilc_bitcode::*;
use dxilc_harness::suite::DXC;

fn define(module: &mut Module, parameters: &[TypeId], body: Body) {
    let ty = module.function_type(TypeId::VOID, parameters);
    module.add_function(Function { body: Some(body), ..Function::new("main", ty) });
}

/// Checks that DXC and our reader both list the written module as it is.
fn assert_survives(module: &Module) {
    let (bytes, text) = (write(module).bytes, module.to_string());
    assert_eq!(read(&bytes).unwrap().to_string(), text);
    let listing = DXC.disassemble(&bytes).unwrap();
    for line in text.lines() {
        assert!(listing.lines().any(|theirs| theirs == line), "no `{line}` in\n{listing}");
    }
}

/// Stores each constant through its parameter.
fn storing(make: impl FnOnce(&mut Module) -> Vec<ConstantId>) -> Module {
    let mut module = Module::new(DataLayout::default());
    let mut body = Body::default();
    for constant in make(&mut module) {
        let store = Op::Store { align: Align::from_bytes(4), volatile: false, atomic: None };
        body.push(store, TypeId::VOID, &[Value::Argument(0), constant.into()]);
    }
    body.push(Op::Return, TypeId::VOID, &[]);
    let pointer = module.pointer_type(TypeId::I32, 0);
    define(&mut module, &[pointer], body);
    module
}

#[test]
fn a_patch_changes_its_constant_alone() {
    let with = |value| {
        storing(|m| vec![m.const_i32(5), m.const_patchable(7, value), m.const_patchable(9, 5)])
    };
    let Bitcode { mut bytes, patches } = write(&with(5));
    assert_eq!(patches.iter().map(|patch| patch.id).collect::<Vec<_>>(), [7, 9]);
    for value in [0, 1, 1 << 30, i32::MAX as u32, 1 << 31, u32::MAX, 0xDEAD_BEEF, 5] {
        patch(&mut bytes, patches[0].bit_offset, value).unwrap();
        assert_eq!(bytes, write(&with(value)).bytes);
        assert_survives(&with(value));
    }
}

#[test]
fn a_patch_at_the_wrong_place_is_refused() {
    let Bitcode { mut bytes, patches } = write(&storing(|m| vec![m.const_patchable(0, 0)]));
    let before = bytes.clone();
    for offset in [0, patches[0].bit_offset + 1, bytes.len() as u64 * 8 - 39, u64::MAX] {
        assert_eq!(patch(&mut bytes, offset, 1), Err(PatchError(offset)));
    }
    assert_eq!(bytes, before);
}

#[test]
fn what_nothing_uses_is_not_written() {
    let plain = storing(|module| vec![module.const_i32(1)]);
    let cluttered = storing(|module| {
        let unused = module.struct_type("unused", &[TypeId::DOUBLE]);
        module.const_undef(unused);
        module.const_patchable(1, 2);
        module.md_i32_tuple(&[3, 4]);
        module.function_attributes(vec![Attribute::NO_UNWIND]);
        vec![module.const_i32(1)]
    });
    assert_eq!(write(&cluttered), write(&plain));
}

#[test]
fn an_operand_may_be_made_in_a_later_block() {
    let mut module = Module::new(DataLayout::default());
    let pair = module.literal_struct_type(&[TypeId::I32, TypeId::I1]);
    let pointer = module.pointer_type(TypeId::I32, 0);
    let one = Value::from(module.const_i32(1));
    let [block_1, block_2] = [1, 2].map(|number| Value::Block(BlockId(number)));
    let [address, number, exchanged] = [8, 9, 10].map(|id| Value::from(InstructionId(id)));
    let (align, atomic) = (Align::from_bytes(4), Some(Ordering::SeqCst));
    let (success, failure) = (Ordering::AcqRel, Ordering::Monotonic);

    let mut body = Body::default();
    body.push(Op::Branch, TypeId::VOID, &[block_2]);
    body.push(Op::Binary(BinaryOp::SDiv, Flags::EXACT), TypeId::I32, &[number, number]);
    body.push(Op::Binary(BinaryOp::Xor, Flags::NONE), TypeId::I32, &[number, one]);
    body.push(Op::ExtractValue, TypeId::I1, &[exchanged, Value::Index(1)]);
    body.push(Op::InsertValue, pair, &[exchanged, number, Value::Index(0)]);
    body.push(Op::Store { align, volatile: true, atomic }, TypeId::VOID, &[address, number]);
    body.push(Op::Fence(Ordering::Release), TypeId::VOID, &[]);
    body.push(Op::Return, TypeId::VOID, &[]);
    body.push(Op::Alloca { align }, pointer, &[one]);
    body.push(Op::Load { align, volatile: false, atomic }, TypeId::I32, &[address]);
    let exchange = Op::CmpXchg { volatile: true, weak: true, success, failure };
    body.push(exchange, pair, &[address, number, one]);
    body.push(Op::Branch, TypeId::VOID, &[block_1]);
    define(&mut module, &[], body);
    assert_survives(&module);
}

#[test]
fn constant_expressions_and_odd_names_survive() {
    assert_survives(&storing(|module| {
        let text = module.array_type(TypeId::I8, 3);
        let initializer =
            Some(module.intern_constant(text, ConstantKind::Data([34, 200, 0].into())));
        let global = Global { initializer, unnamed_addr: true, ..Global::new("1 né", text) };
        let global = module.add_global(global);
        let address = module.global_address(global);
        let nine = module.const_i32(9);
        let mut make = |ty, kind| module.intern_constant(ty, kind);
        let number = make(TypeId::I32, ConstantKind::Cast(CastOp::PtrToInt, address));
        let add = ConstantKind::Binary(BinaryOp::Add, Flags::NO_SIGNED_WRAP, [number, nine]);
        let sum = make(TypeId::I32, add);
        let less = make(TypeId::I1, ConstantKind::Compare(Predicate::Slt, [sum, nine]));
        vec![make(TypeId::I32, ConstantKind::Select([less, sum, nine]))]
    }));
}

#[test]
fn a_long_chain_of_metadata_needs_no_deep_stack() {
    let mut module = Module::new(DataLayout::default());
    let first = module.md_i32_tuple(&[]);
    let last = (0..50_000).fold(first, |inner, _| module.md_tuple(&[inner]));
    module.add_named_metadata("chain", &[last]);
    assert!(read(&write(&module).bytes).unwrap().to_string().ends_with("!50000 = !{}\n"));
}
