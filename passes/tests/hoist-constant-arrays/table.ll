; The second array gets two values in one element, and stays.
; CHECK: @table = internal constant [3 x i32] [i32 5, i32 0, i32 7]
; CHECK-NOT: %table = alloca
; CHECK: %changing = alloca
; CHECK: getelementptr [3 x i32], ptr @table, i32 0, i32 %id
define void @main() {
entry:
  %id = call i32 @shader.thread.id(i32 0)
  %table = alloca [3 x i32]
  %changing = alloca [3 x i32]
  store i32 5, ptr %table
  %last = getelementptr [3 x i32], ptr %table, i32 0, i32 2
  store i32 7, ptr %last
  store i32 1, ptr %changing
  %p = getelementptr [3 x i32], ptr %table, i32 0, i32 %id
  %index = load i32, ptr %p
  %q = getelementptr [3 x i32], ptr %changing, i32 0, i32 %index
  %v = load i32, ptr %q
  store i32 2, ptr %changing
  call void @shader.buffer.store.i32(i32 0, i32 0, i1 false, i32 0, i32 undef, i32 %v, i32 undef, i32 undef, i32 undef, i32 1)
  ret void
}
