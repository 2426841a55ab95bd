; CHECK: br i1 true
; CHECK: ret void
define void @main() {
entry:
  %id = call i32 @shader.thread.id(i32 0)
  br label %loop
loop:
  call void @shader.buffer.store.i32(i32 0, i32 0, i1 false, i32 0, i32 undef, i32 %id, i32 undef, i32 undef, i32 undef, i32 1)
  br label %loop
}
