; CHECK-NOT: alloca
; CHECK: @shader.buffer.store.i32({{.*}}, i32 %id,
define void @main() {
entry:
  %id = call i32 @shader.thread.id(i32 0)
  %array = alloca [4 x i32]
  %p = getelementptr [4 x i32], ptr %array, i32 0, i32 2
  store i32 %id, ptr %p
  %v = load i32, ptr %p
  call void @shader.buffer.store.i32(i32 0, i32 0, i1 false, i32 0, i32 undef, i32 %v, i32 undef, i32 undef, i32 undef, i32 1)
  ret void
}
