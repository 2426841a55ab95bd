; CHECK: br i1 %skip, label %early, label %header
; CHECK: br i1 %stop, label %[[OWN:[0-9]+]], label %latch
; CHECK: [[OWN]]:
; CHECK-NEXT: br label %early
define void @main() {
entry:
  %skip = call i1 @shader.wave.is.first()
  br i1 %skip, label %early, label %header
header:
  %stop = call i1 @shader.wave.is.first()
  br i1 %stop, label %early, label %latch
latch:
  %again = call i1 @shader.wave.is.first()
  br i1 %again, label %header, label %exit
early:
  call void @shader.buffer.store.i32(i32 0, i32 0, i1 false, i32 0, i32 undef, i32 1, i32 undef, i32 undef, i32 undef, i32 1)
  br label %exit
exit:
  ret void
}
