; CHECK: loop:
; CHECK-NEXT: %kept = phi
; CHECK-NEXT: @shader.buffer.store
define void @main() {
entry:
  %id = call i32 @shader.thread.id(i32 0)
  br label %loop
loop:
  %unused = phi i32 [0, %entry], [%unused.next, %loop]
  %kept = phi i32 [0, %entry], [%id, %loop]
  %unused.next = add i32 %unused, %kept
  call void @shader.buffer.store.i32(i32 0, i32 0, i1 false, i32 0, i32 undef, i32 %kept, i32 undef, i32 undef, i32 undef, i32 1)
  %again = call i1 @shader.wave.is.first()
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
