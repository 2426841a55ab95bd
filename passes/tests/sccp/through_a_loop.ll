; CHECK: @shader.buffer.store.i32({{.*}}, i32 undef, i32 3, i32 undef
define void @main() {
entry:
  %id = call i32 @shader.thread.id(i32 0)
  br label %loop
loop:
  %same = phi i32 [3, %entry], [%next, %loop]
  %next = and i32 %same, 7
  call void @shader.buffer.store.i32(i32 0, i32 0, i1 false, i32 0, i32 undef, i32 %next, i32 undef, i32 undef, i32 undef, i32 1)
  %again = call i1 @shader.wave.is.first()
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
