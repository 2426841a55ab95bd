; The inner loop's exits lead to different wave operations, so it gets one.
; CHECK: inner:
; CHECK: br i1 %done, label %[[GUARD:.*]], label %body
; CHECK: br i1 %again, label %inner, label %[[GUARD]]
define void @main() {
entry:
  br label %outer
outer:
  br label %inner
inner:
  %done = call i1 @shader.wave.is.first()
  br i1 %done, label %exit, label %body
body:
  %again = call i1 @shader.wave.is.first()
  br i1 %again, label %inner, label %latch
latch:
  br label %outer
exit:
  ret void
}
