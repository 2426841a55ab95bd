; Blocks follow their dominators, dead ones go, and hints take the validator's shapes.

; CHECK: define i32 @main(i32)
define i32 @main(i32 %n) {
entry:
  ; CHECK-NEXT: br label %2
  br label %head

latch:
  %next = add i32 %doubled, 1
  %again = icmp ult i32 %next, %n
  br i1 %again, label %head, label %exit, !llvm.loop !0

dead:
  br label %exit

head:
  ; CHECK: <label>:2
  ; CHECK-NEXT: %3 = phi i32 [ 0, %1 ], [ %6, %5 ]
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  ; CHECK-NEXT: %4 = shl i32 %3, 1
  %doubled = shl i32 %i, 1
  ; CHECK-NEXT: switch i32 %3, label %5 [
  ; CHECK-NEXT: i32 -7, label %8
  ; CHECK-NEXT: i32 9, label %8
  ; CHECK-NEXT: ], !dx.controlflow.hints ![[BRANCH:[0-9]+]]{{$}}
  switch i32 %i, label %latch [ i32 -7, label %exit  i32 9, label %exit ], !dx.controlflow.hints !3, !prof !4

  ; CHECK: <label>:5
  ; CHECK-NEXT: %6 = add i32 %4, 1
  ; CHECK: br i1 %7, label %2, label %8, !llvm.loop ![[LOOP:[0-9]+]]

exit:
  ; CHECK: phi i32 [ %6, %5 ], [ 3, %2 ], [ 3, %2 ]{{$}}
  %result = phi i32 [ 77, %dead ], [ %next, %latch ], [ 3, %head ], [ 3, %head ]
  ret i32 %result
}

; CHECK: define void @no_hint_left()
define void @no_hint_left() {
  br label %loop
loop:
  ; CHECK: br i1 true, label %1, label %2{{$}}
  br i1 true, label %loop, label %exit, !llvm.loop !5
exit:
  ; CHECK: unreachable
  unreachable
}

; CHECK-NOT: !named
; CHECK: ![[BRANCH]] = distinct !{![[BRANCH]], !"dx.controlflow.hints", i32 1}
; CHECK-NEXT: ![[LOOP]] = distinct !{![[LOOP]], ![[COUNT:[0-9]+]]}
; CHECK-NEXT: ![[COUNT]] = !{!"llvm.loop.unroll.count", i32 4}
!named = !{!1}
!0 = distinct !{!0, !1, !2, !{!"llvm.loop.unroll.disable"}}
!1 = !{!"llvm.loop.mustprogress"}
!2 = !{!"llvm.loop.unroll.count", i32 4}
!3 = !{!"dx.controlflow.hints", i32 1}
!4 = !{!"branch_weights", i32 1, i32 2, i32 3}
!5 = distinct !{!5, !1}
