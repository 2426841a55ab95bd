; CHECK-NOT: store i32
; CHECK: @shader.buffer.store.i32(i32 0, i32 0, i1 false, i32 0, i32 undef, i32 0,
define void @main() {
entry:
  %id = call i32 @shader.thread.id(i32 0)
  %array = alloca [4 x i32]
  %past = getelementptr [4 x i32], ptr %array, i32 0, i32 4
  store i32 %id, ptr %past
  %v = load i32, ptr %past
  call void @shader.buffer.store.i32(i32 0, i32 0, i1 false, i32 0, i32 undef, i32 %v, i32 undef, i32 undef, i32 undef, i32 1)
  ret void
}
