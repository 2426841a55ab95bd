; CHECK: switch i32 %choice, label %[[LATCH:[0-9]+]] [
; CHECK: [[LATCH]]:
; CHECK-NEXT: br label %loop
define void @main() {
entry:
  %choice = call i32 @shader.thread.id(i32 0)
  br label %loop
loop:
  switch i32 %choice, label %loop [ i32 10, label %exit
                                    i32 20, label %exit ]
exit:
  ret void
}
