//! Look-ups, declarations and the choice among rules.

use dxilc_ops::{Argument, Call, OpTable, Overload, Scalar, ShaderModel, Stage, Trait, ValueType};

const F16: Overload = Overload::Scalar(Scalar::F16);
const F32: Overload = Overload::Scalar(Scalar::F32);
const F64: Overload = Overload::Scalar(Scalar::F64);

fn extended() -> OpTable {
    OpTable::standard().extended("extension.td", crate::EXTENSION).unwrap()
}

#[test]
fn each_model_has_its_number_of_ops() {
    let ops = &OpTable::standard().ops;
    let added = |minor| ops.iter().filter(|op| op.first_model().minor == minor).count();
    assert_eq!((0..=9).map(added).collect::<Vec<_>>(), [137, 2, 2, 21, 3, 51, 6, 4, 20, 34]);
}

#[test]
fn every_op_is_described_and_can_be_found() {
    let table = OpTable::standard();
    for op in table.ops.iter() {
        assert!(op.doc.ends_with('.') && !op.has(Trait::Experimental), "{}", op.name);
        assert_eq!(table.op(op.opcode), Some(op));
        assert_eq!(table.op_named(&op.name), Some(op));
    }
    assert_eq!((table.op(226), table.op_named("sin")), (None, None));
    assert!(table.rules_for("llvm.si").is_empty() && table.rules_for("~").is_empty());
}

#[test]
fn vector_overloads_shape_the_result() {
    let table = OpTable::standard();
    let declare = |name| {
        let op = table.op_named(name).unwrap();
        table.declaration(op, Overload::Vector(Scalar::F32, 8), false).unwrap()
    };
    assert_eq!(declare("IsNaN").name, "dx.op.isSpecialFloat.v8f32");
    assert_eq!(declare("IsNaN").result.to_string(), "<8 x i1>");
    assert_eq!(declare("FDot").result.to_string(), "float");
    let fields = vec![ValueType::Vector(Scalar::F32, 8), ValueType::Scalar(Scalar::I32)];
    let name = "dx.types.ResRet.v8f32".to_owned();
    assert_eq!(declare("RawBufferVectorLoad").result, ValueType::Struct { name, fields });
}

#[test]
fn an_added_op_is_like_any_other() {
    let table = extended();
    let op = table.op(0x8000_1000).unwrap();
    assert!(op.has(Trait::Experimental));
    assert_eq!(table.flag_names(op).collect::<Vec<_>>(), ["WaveOps"]);
    let minors = [Stage::Compute, Stage::Pixel, Stage::Vertex]
        .map(|stage| op.least_model(stage).map(|model| model.minor));
    assert_eq!(minors, [Some(5), Some(7), None]);
    assert_eq!(
        [F32, F64, F16].map(|overload| op.overload_model(overload).map(|model| model.minor)),
        [Some(5), Some(8), None]
    );
    let declaration = table.declaration(op, F64, false).unwrap();
    assert_eq!(declaration.name, "dx.op.splitSum.f64");
    assert_eq!(declaration.result.to_string(), "%dx.types.Pair.f64");
    assert_eq!(
        crate::bindings(&table),
        [(Some("Test.Set"), 3, "test.split"), (None, 3, "test.double")]
    );
}

#[test]
fn rules_keep_their_arguments() {
    use Argument::{Const, Operand, Undef};
    let table = extended();
    let arguments = |intrinsic| table.rules_for(intrinsic)[0].call.arguments.to_vec();
    let call = |opcode, argument| Argument::Call(Call { opcode, arguments: vec![argument].into() });
    assert_eq!(arguments("test.split"), [Operand(0), Operand(1), Operand(2)]);
    assert_eq!(arguments("test.double"), [Operand(1), Operand(1), Const(3)]);
    assert_eq!(
        arguments("test.nested"),
        [call(13, Operand(0)), Const(-1), Undef, Const(2), call(0x8000_1001, Undef)]
    );
}

#[test]
fn the_first_rule_that_fits_wins() {
    let table = extended();
    let chosen = |intrinsic, overload, minor| {
        let fits = |least| least <= ShaderModel::new(6, minor);
        let mut rules = table.rules_for(intrinsic).iter();
        let rule = rules.find(|rule| table.rule_model(rule, overload).is_some_and(fits))?;
        Some(&*table.op(rule.call.opcode)?.name)
    };
    assert_eq!(chosen("test.choice", F32, 0), Some("IsNaN"));
    assert_eq!(chosen("test.choice", F16, 8), Some("Saturate"));
    assert_eq!(chosen("test.choice", F16, 9), Some("IsNaN"));
    assert_eq!(chosen("test.choice", Overload::Scalar(Scalar::I32), 0), Some("WaveGetLaneCount"));
    assert_eq!((chosen("test.late", F32, 3), chosen("test.late", F32, 4)), (None, Some("Sin")));
    // An added file's rule comes before the standard one.
    assert_eq!(chosen("llvm.sin", F32, 4), Some("FastSin"));
    assert_eq!(
        (chosen("llvm.sin", F32, 3), chosen("llvm.sin", F16, 4)),
        (Some("Sin"), Some("Sin"))
    );
}

#[test]
fn a_second_file_sees_the_first() {
    let text = "include \"dir/extension.td\"\ndef : Direct<\"second\", FastSin>;";
    let table = extended().extended("second.td", text).unwrap();
    assert_eq!((table.rules_for("second").len(), table.rules_for("test.choice").len()), (1, 3));
}
