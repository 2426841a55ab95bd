//! Well-formed LLVM that is no shader, and modules that are not well formed.

use dxilc::{Compiler, ErrorKind, Options};

const DATA: &str = r#"@data = external addrspace(1) global [0 x i32], section "binding=0"
@in = external addrspace(4) constant i32, section "thread_id""#;

/// What the message says, what the module declares, and what its entry point does after loading `%i`.
const CASES: &[(&str, &str, &str)] = &[
    ("recursive", "define void @f() { call void @f()\nret void }", "call void @f()"),
    ("links with no library", "declare void @puts()", "call void @puts()"),
    ("variable arguments", "declare void @printf(...)", "call void (...) @printf()"),
    ("no assembly", "", "call void asm \"nop\", \"\"()"),
    ("not called as one", "define void @f(i32) { ret void }", "call void @f()"),
    ("address of a function", "", "%f = freeze ptr @main"),
    ("computed jumps", "", "indirectbr ptr null, [label %next]\nnext:"),
    ("wider than", "", "%w = zext i32 %i to i128"),
    ("type that shaders lack", "", "%w = uitofp i32 %i to fp128"),
    ("type that shaders lack", "", "%w = freeze <vscale x 2 x i32> zeroinitializer"),
    ("no vector of", "", "%w = freeze <2 x ptr> zeroinitializer"),
    ("cannot be in memory", "", "store <8 x i1> zeroinitializer, ptr addrspace(1) @data"),
    ("more than", "", "%a = alloca [4000000000 x [4000000000 x i64]]"),
    ("more than", "", "store [1000000 x i32] zeroinitializer, ptr addrspace(1) @data"),
    ("takes no count", "", "%a = alloca i32, i32 %i"),
    ("no addresses", "", "%p = inttoptr i32 %i to ptr"),
    (
        "change its address space",
        "",
        "%v = load i32, ptr addrspacecast (ptr addrspace(1) @data to ptr)",
    ),
    (
        "address spaces 0 to 5",
        "@g = external addrspace(9) global i32",
        "store i32 0, ptr addrspace(9) @g",
    ),
    ("keep a pointer in memory", "", "store ptr addrspace(1) @data, ptr addrspace(1) @data"),
    ("holds a pointer", "@g = global ptr @g", "store i32 0, ptr @g"),
    ("defined nowhere", "@g = external global i32", "store i32 0, ptr @g"),
    ("starts undefined", "@g = addrspace(3) global i32 0", "store i32 0, ptr addrspace(3) @g"),
    ("must be `external`", "@g = addrspace(1) global i32 0", "store i32 0, ptr addrspace(1) @g"),
    (
        "needs `binding=N`",
        "@g = external addrspace(1) global i32",
        "store i32 0, ptr addrspace(1) @g",
    ),
    (
        "`sett=1`",
        "@g = external addrspace(1) global i32, section \"binding=1 sett=1\"",
        "store i32 0, ptr addrspace(1) @g",
    ),
    (
        "read-only",
        "@g = external addrspace(2) global i32, section \"binding=1\"",
        "store i32 0, ptr addrspace(2) @g",
    ),
    (
        "no built-in",
        "@g = external addrspace(5) global i32, section \"location=0\"",
        "store i32 0, ptr addrspace(5) @g",
    ),
    ("input cannot be written", "", "store i32 0, ptr addrspace(4) @in"),
    ("loop over `cmpxchg`", "", "%o = atomicrmw fadd ptr addrspace(1) @data, float 1.0 monotonic"),
    ("aligned 32- or 64-bit", "", "%o = atomicrmw add ptr addrspace(1) @data, i8 1 monotonic"),
    ("shader.barrier", "", "fence seq_cst"),
    ("must be `void (i32)`", "declare void @shader.barrier()", "call void @shader.barrier()"),
    (
        "must be a constant",
        "declare void @shader.barrier(i32)",
        "call void @shader.barrier(i32 %i)",
    ),
    (
        "needs one overload",
        "declare float @shader.fract(float)",
        "%f = call float @shader.fract(float 1.0)",
    ),
    ("no rule", "declare void @shader.nothing()", "call void @shader.nothing()"),
    ("no rule", "", "%t = call i64 @llvm.readcyclecounter()\nstore i64 %t, ptr addrspace(1) @data"),
    (
        "cannot use",
        "declare void @shader.discard(i1)",
        "%c = icmp eq i32 %i, 0\ncall void @shader.discard(i1 %c)",
    ),
    (
        "cannot be a resource of the kind Buffer",
        "declare void @shader.texel.store.i32(i32, i32, i1, i32, i32, i32, i32, i32)",
        "store i32 0, ptr addrspace(1) @data
         call void @shader.texel.store.i32(i32 0, i32 0, i1 0, i32 0, i32 0, i32 0, i32 0, i32 0)",
    ),
    (
        "laid out otherwise",
        "target datalayout = \"e-f64:32\"",
        "%p = getelementptr {i32, double}, ptr addrspace(1) @data, i32 %i\nstore i32 0, ptr addrspace(1) %p",
    ),
    (
        "cannot be `constant`",
        "@g = external addrspace(3) constant i32",
        "%v = load i32, ptr addrspace(3) @g",
    ),
    ("not in both", "declare void @shader.barrier(i32)", "call void @shader.barrier(i32 6)"),
    (
        "from 0 to 15",
        "declare void @shader.barrier.of.types(i32, i32)",
        "call void @shader.barrier.of.types(i32 16, i32 0)",
    ),
    (
        "only a ray generation shader",
        "declare void @shader.barrier.of.types(i32, i32)",
        "call void @shader.barrier.of.types(i32 1, i32 8)",
    ),
    (
        "is read-only",
        "@g = external addrspace(1) constant i32, section \"binding=1\"
    declare i32 @shader.atomic.add.i32(i32, i32, i1, i32, i32, i32, i32)",
        "%v = load i32, ptr addrspace(1) @g
    call i32 @shader.atomic.add.i32(i32 0, i32 0, i1 0, i32 0, i32 undef, i32 undef, i32 %v)",
    ),
    ("big-endian", "target datalayout = \"E\"", ""),
    ("version 2", "define void @f() section \"shader.2 vertex\" { ret void }", ""),
    (
        "does not dominate",
        "!llvm.module.flags = !{!0}\n!0 = !{i32 2, !\"Debug Info Version\", i32 3}",
        "%a = add i32 %b, 1\n%b = add i32 %a, 1",
    ),
];

fn problem(ir: &str, wanted: &str) -> Option<String> {
    match Compiler::new().compile_ir(ir.as_bytes(), &Options::default()) {
        Err(error) if error.kind() != ErrorKind::Internal && error.to_string().contains(wanted) => {
            None
        }
        Err(error) => Some(format!("`{wanted}`: {error}")),
        Ok(_) => Some(format!("`{wanted}`: it compiled")),
    }
}

fn module(declarations: &str, code: &str) -> String {
    format!(
        "{declarations}\n{DATA}\ndefine void @main() section \"shader.1 compute threads=1\" {{
         %i = load i32, ptr addrspace(4) @in\n{code}\nret void }}"
    )
}

#[test]
fn each_is_explained() {
    let problems = CASES.iter().filter_map(|case| problem(&module(case.1, case.2), case.0));
    assert_eq!(problems.collect::<Vec<_>>(), [""; 0]);
    assert_eq!(problem("", "no entry point"), None);
    let with_result = "define i32 @main() section \"shader.1 vertex\" { ret i32 0 }";
    assert_eq!(problem(with_result, "must return `void`"), None);
}

#[test]
fn calls_that_double_at_each_level_meet_a_limit() {
    let helper = |level| {
        let call = format!("call void @f{}()\n", level + 1);
        format!("define void @f{level}() {{ {call}{call}ret void }}\n")
    };
    let helpers = (0..60).map(helper).collect::<String>() + "define void @f60() { ret void }";
    assert_eq!(problem(&module(&helpers, "call void @f0()"), "instructions"), None);
}
