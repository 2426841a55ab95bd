//! The rules of the op table: those that are built in, and those of a file that is added at run time.

use crate::shader::{finish, parse};
use dxilc_llvm_glue::Context;
use dxilc_ops::OpTable;
use dxilc_passes::{Job, Options};

const OP_FILE: &str = r#"
def Probe : Op<9000, "probe"> {
  let doc = "Reads something of a resource.";
  let result = T;
  let operands = (ins Handle:$resource, T:$value, imm8:$mode);
  let overloads = [f32, i32];
  let traits = [Experimental];
  let available = [Since<6, 4, [Compute]>];
}
def : Rule<"vendor.probe", (ins $resource, $x), (Probe $resource, (Saturate $x), 3)>;
"#;

fn lower(declaration: &str, call: &str) -> Result<(String, dxilc_passes::Emitted), String> {
    let table = OpTable::standard().extended("probe.td", OP_FILE).unwrap();
    let (context, options) = (Context::default(), Options::default());
    let (module, mut interface) = parse(
        &context,
        &format!("declare {declaration}\ndefine void @main() {{\ncall {call}\nret void\n}}"),
    );
    let emitted = finish(&mut Job::new(&module, &mut interface, &table, &options))
        .map_err(|error| error.to_string())?;
    Ok((module.to_string(), emitted))
}

#[test]
fn an_added_op_gets_its_handle_its_overload_and_its_model() {
    let (listing, emitted) = lower(
        "float @vendor.probe.f32(i32, i32, i1, float)",
        "float @vendor.probe.f32(i32 0, i32 0, i1 false, float 2.0)",
    )
    .unwrap();
    assert!(listing.contains("%2 = call float @dx.op.unary.f32(i32 7, float 2.0"), "{listing}");
    assert!(
        listing.contains("@dx.op.probe.f32(i32 9000, %dx.types.Handle %1, float %2, i8 3)"),
        "{listing}"
    );
    assert!(emitted.experimental);
    assert_eq!((emitted.program.shader_model.minor, emitted.program.resources.len()), (4, 1));
}

#[test]
fn a_call_that_does_not_fit_its_rule_is_refused() {
    let refusal = |declaration, call| lower(declaration, call).unwrap_err();
    assert_eq!(
        refusal("float @vendor.probe(float)", "float @vendor.probe(float 2.0)"),
        "`vendor.probe` has 1 operands, and its rule takes 4"
    );
    let overload = refusal(
        "double @vendor.probe(i32, i32, i1, double)",
        "double @vendor.probe(i32 0, i32 0, i1 false, double 2.0)",
    );
    assert_eq!(overload, "DXIL's Probe has no overload for `vendor.probe`");
    let resource = refusal(
        "float @vendor.probe(i32, i32, i1, float)",
        "float @vendor.probe(i32 5, i32 0, i1 false, float 2.0)",
    );
    assert!(resource.ends_with("names no resource of the interface"), "{resource}");
}

#[test]
fn each_built_in_rule_has_the_operands_of_its_intrinsic() {
    let table = OpTable::standard();
    // An intrinsic that takes a struct has a declaration for each, and is in no list.
    let is_listed = |rule: &&dxilc_ops::Rule| {
        ["llvm.", "shader."].iter().any(|prefix| rule.intrinsic.starts_with(prefix))
            && table.op(rule.call.opcode).unwrap().struct_overload.is_none()
    };
    for rule in table.rules.iter().filter(is_listed) {
        let intrinsic = (table.semantics.intrinsics.iter().find(|it| it.name == rule.intrinsic))
            .unwrap_or_else(|| panic!("{} is no intrinsic", rule.intrinsic));
        assert_eq!(rule.operands.len(), intrinsic.parameters.len(), "{}", rule.intrinsic);
    }
}
