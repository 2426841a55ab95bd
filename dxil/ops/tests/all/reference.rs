//! Writes `docs/ops.md` from the table, and checks that the page is current.

use dxilc_ops::{Op, OpTable, Operand, Since, StructOverload, Type};
use std::fs;

const INTRODUCTION: &str = "\
# DXIL operations

This page is generated from [`dxil-ops.td`](../dxil-ops.td) by
`DXILC_BLESS=1 cargo test -p dxilc-ops reference`. `dxilc grammar` prints the same facts as JSON, and
[op-files.md](op-files.md) explains how to add an op.

An op is a call to `dx.op.<class>.<overload>`, or to `dx.op.<class>` if it has no overloads. The first
argument is the opcode, a constant `i32`. Every declaration is `nounwind`, and has the attribute listed.

| Notation | Meaning |
|---|---|
| `T` | The overload |
| `Element` | The element of a vector overload |
| `Lanes<X>` | `X`, or a vector of `X` as long as a vector overload |
| `const` | The operand must be a constant |
| `Handle`, `ResRet`, ... | One of the [structs](#structs) |
| vectors of ... | Overloads such as `v4f32`, from shader model 6.9 on |
";

fn join<T>(items: impl IntoIterator<Item = T>, show: impl Fn(T) -> String) -> String {
    items.into_iter().map(show).collect::<Vec<_>>().join(", ")
}

fn short(ty: &Type) -> String {
    ty.to_string().replace("dx.types.", "")
}

fn operand(operand: &Operand) -> String {
    let constant = if operand.constant { "const " } else { "" };
    format!("{constant}{} {}", short(&operand.ty), operand.name)
}

fn overloads(op: &Op) -> String {
    let scalars = join(op.overloads.iter(), |&scalar| {
        match op.later_overloads.iter().find(|later| later.0 == scalar) {
            Some((_, model)) => format!("{} (from {model})", scalar.name()),
            None => scalar.name().into(),
        }
    });
    let vectors = match &op.vector_overloads {
        vectors if vectors.is_empty() => String::new(),
        vectors if *vectors == op.overloads => "vectors of these".into(),
        vectors => format!("vectors of {}", join(vectors.iter(), |scalar| scalar.name().into())),
    };
    let user = match op.struct_overload {
        Some(StructOverload::Pointer) => "a pointer to a struct",
        Some(StructOverload::Value) => "a struct",
        Some(StructOverload::Matrix) => "a matrix",
        None => "",
    };
    join([&scalars, &vectors, user].into_iter().filter(|part| !part.is_empty()), String::from)
}

fn since(since: &Since) -> String {
    let stages = join(since.stages.iter(), |stage| stage.name().into());
    format!("{} in {}", since.model, if stages.is_empty() { "every stage" } else { &stages })
}

fn entry(table: &OpTable, op: &Op) -> String {
    let mut text = format!("\n### {} {}\n\n{}\n\n", op.opcode, op.name, op.doc);
    text +=
        &format!("`{} {}({})`\n\n", short(&op.result), op.class, join(op.operands.iter(), operand));
    for (label, facts) in [
        ("Overloads", overloads(op)),
        ("Attribute", join(op.attribute(), |attribute| attribute.name().into())),
        ("Traits", join(op.traits.iter(), |found| found.name().into())),
        ("Flags", join(table.flag_names(op), String::from)),
        ("From", op.available.iter().map(since).collect::<Vec<_>>().join("; ")),
    ] {
        if !facts.is_empty() {
            text += &format!("- {label}: {facts}\n");
        }
    }
    text
}

fn page(table: &OpTable) -> String {
    let mut page = INTRODUCTION.to_owned();
    page += "\n## Structs\n\n| Name | Fields | Use |\n|---|---|---|\n";
    for found in table.structs.iter() {
        let suffix =
            if found.is_overloaded() { format!("{}<T>", found.separator) } else { String::new() };
        let fields = join(found.fields.iter(), operand);
        page += &format!("| `dx.types.{}{suffix}` | `{fields}` | {} |\n", found.name, found.doc);
    }
    page += "\n## Shader flags\n\n| Bit | `SFI0` bit | Name | Meaning |\n|---|---|---|---|\n";
    for flag in table.flags.iter() {
        let feature = join(flag.feature_bit, |bit| bit.to_string());
        page += &format!("| {} | {feature} | {} | {} |\n", flag.bit, flag.name, flag.doc);
    }
    let mut model = None;
    for op in table.ops.iter() {
        if model.replace(op.first_model()) != Some(op.first_model()) {
            page += &format!("\n## Shader model {}\n", op.first_model());
        }
        page += &entry(table, op);
    }
    page
}

#[test]
fn the_page_is_current() {
    dxilc_harness::suite::expect_page("../../docs/ops.md", &page(OpTable::standard()));
}

#[test]
fn the_examples_of_the_manual_are_valid() {
    let manual = fs::read_to_string("../../docs/op-files.md").unwrap();
    let examples =
        manual.split("```tablegen").skip(1).map(|rest| rest.split("```").next().unwrap());
    let table = OpTable::standard().extended("manual.td", &examples.collect::<String>()).unwrap();
    assert_eq!(crate::bindings(&table), [(Some("Example.Math"), 1, "example.cbrt")]);
    assert_eq!(table.rules_for("my.length").len(), 1);
}
