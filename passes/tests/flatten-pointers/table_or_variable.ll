; CHECK: alloca [4 x i32]
; CHECK: store i32 5
; CHECK: store i32 6
@table = internal constant [2 x i32] [i32 5, i32 6]
define void @main() {
entry:
  %id = call i32 @shader.thread.id(i32 0)
  %array = alloca [2 x i32]
  store i32 %id, ptr %array
  %c = icmp eq i32 %id, 1
  %p = select i1 %c, ptr %array, ptr @table
  %v = load i32, ptr %p
  call void @shader.buffer.store.i32(i32 0, i32 0, i1 false, i32 0, i32 undef, i32 %v, i32 undef, i32 undef, i32 undef, i32 1)
  ret void
}
