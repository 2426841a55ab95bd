; CHECK: [[COUNT:%.*]] = phi i32 [ 0, %entry ], [ [[NEXT:%.*]], %[[LATCH:.*]] ]
; CHECK: [[NEXT]] = phi i32 [ %one, %loop ], [ %two, %rest ]
; CHECK-NEXT: br label %loop
define void @main() {
entry:
  br label %loop
loop:
  %count = phi i32 [ 0, %entry ], [ %one, %loop ], [ %two, %rest ]
  %one = add i32 %count, 1
  %again = call i1 @shader.wave.is.first()
  br i1 %again, label %loop, label %rest
rest:
  %two = add i32 %count, 2
  %more = icmp ult i32 %two, 9
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
