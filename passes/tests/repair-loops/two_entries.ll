; CHECK: irr.guard:
define void @main() {
entry:
  %id = call i32 @shader.thread.id(i32 0)
  %c = icmp eq i32 %id, 1
  br i1 %c, label %a, label %b
a:
  call void @shader.buffer.store.i32(i32 0, i32 0, i1 false, i32 0, i32 undef, i32 1, i32 undef, i32 undef, i32 undef, i32 1)
  br label %b
b:
  %again = call i1 @shader.wave.is.first()
  br i1 %again, label %a, label %exit
exit:
  ret void
}
