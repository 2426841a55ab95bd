; CHECK: @main
; CHECK-NOT: br i1
; CHECK: ret void
; CHECK-NOT: ret void
define void @main() {
entry:
  %first = call i1 @shader.wave.is.first()
  br i1 %first, label %toward, label %exit
toward:
  %unused = call i32 @shader.thread.id(i32 0)
  br label %never
never:
  unreachable
exit:
  call void @shader.buffer.store.i32(i32 0, i32 0, i1 false, i32 0, i32 undef, i32 1, i32 undef, i32 undef, i32 undef, i32 1)
  ret void
}
