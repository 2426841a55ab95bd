//! What DXIL cannot express is an error that names it.

use dxilc_downgrade::DataLayout;

use crate::downgraded;

/// A few instructions, and what the error must say.
const CASES: &[(&str, &str)] = &[
    ("%r = fneg float %f", "the instruction fneg, in `%r = fneg float %f`"),
    ("%r = freeze i32 %i", "the instruction freeze"),
    ("fence seq_cst", "the instruction fence"),
    ("%r = ptrtoint ptr %a to i32", "the instruction ptrtoint"),
    ("%r = zext i32 %i to i33", "the type i33"),
    ("%r = fptrunc float %f to bfloat", "the type bfloat"),
    ("%r = call float @llvm.fabs.f32(float %f)", "the intrinsic llvm.fabs.f32"),
    ("%r = select i1 true, ptr %a, ptr %a", "a pointer whose target is not known"),
    ("%r = load i32, ptr null", "a pointer whose target is not known"),
    ("%r = icmp eq ptr %a, %a", "a comparison of pointers"),
    ("%r = load i64, ptr %a", "a type of another size"),
    ("%r = getelementptr i8, ptr %a, i32 4", "a type of another size"),
    ("%r = load atomic i32, ptr %a seq_cst, align 4", "an atomic load or store"),
    ("%r = atomicrmw fadd ptr %a, float %f seq_cst", "this atomic operation"),
    ("%r = atomicrmw xchg ptr %a, float %f seq_cst", "this atomic operation"),
    ("%r = alloca i32, i32 %i", "whose length is not a constant"),
    ("%r = add i32 %i, ptrtoint (ptr @table to i32)", "the constant i32 ptrtoint"),
    ("%r = load i32, ptr @holder", "a pointer inside a constant"),
    ("call void %a()", "an indirect call"),
    ("call void @takes_int(float %f)", "does not fit its function's type"),
    ("call void (...) @variadic(i32 %i)", "a variadic function"),
    ("%r = call ptr @gives_pointer()", "neither `byref` nor a `getelementptr`"),
    ("%r = call i32 @dxilc.patchable(i32 0, i32 %i)", "a patchable value"),
];

#[test]
fn each_is_refused_by_name() {
    for (instruction, expected) in CASES {
        let text = format!(
            "@table = internal global i32 0
             @holder = internal global {{ ptr }} {{ ptr @table }}
             declare void @takes_int(i32)
             declare void @variadic(...)
             declare ptr @gives_pointer()
             declare i32 @dxilc.patchable(i32, i32)
             define void @main(i32 %i, float %f) {{
               %a = alloca [4 x i32]
               {instruction}
               ret void
             }}"
        );
        let error = downgraded(&text, DataLayout::default()).expect_err(instruction).to_string();
        assert!(error.contains(expected), "{instruction}: {error}");
    }
}
