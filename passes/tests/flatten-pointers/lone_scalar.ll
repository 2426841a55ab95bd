; CHECK: [[ARRAY:%.*]] = alloca [1 x i32]
; CHECK: [[ELEMENT:%.*]] = getelementptr [1 x i32], ptr [[ARRAY]], i32 0, i32 0
; CHECK: store i32 %id, ptr [[ELEMENT]]
define void @main() {
  %variable = alloca i32
  %id = call i32 @shader.thread.id(i32 0)
  store i32 %id, ptr %variable
  %word = load i32, ptr %variable
  call void @shader.buffer.store.i32(i32 0, i32 0, i1 false, i32 0, i32 undef, i32 %word, i32 undef, i32 undef, i32 undef, i32 1)
  ret void
}
