; CHECK: inner:
; CHECK: br i1 %done, label %[[GUARD:.*]], label %body
; CHECK: br i1 %again, label %inner, label %[[GUARD]]
define void @main() {
entry:
  %id = call i32 @shader.thread.id(i32 0)
  br label %outer
outer:
  br label %inner
inner:
  %done = icmp eq i32 %id, 1
  br i1 %done, label %exit, label %body
body:
  %again = icmp eq i32 %id, 2
  br i1 %again, label %inner, label %latch
latch:
  br label %outer
exit:
  ret void
}
