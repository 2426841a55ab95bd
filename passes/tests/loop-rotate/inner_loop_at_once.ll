; The test leads straight to an inner loop. The two stay two, and the inner one keeps its phi.
; CHECK: %i{{.*}} = phi i32
; CHECK: inner:
; CHECK-NEXT: %sum = phi i32
define void @main() {
entry:
  %id = call i32 @shader.thread.id(i32 0)
  br label %outer
outer:
  %i = phi i32 [0, %entry], [%next, %latch]
  %more = icmp ult i32 %i, %id
  br i1 %more, label %inner, label %exit
inner:
  %sum = phi i32 [%i, %outer], [%twice, %inner]
  %twice = call i32 @shader.wave.sum.i32(i32 %sum)
  %small = icmp ult i32 %twice, 100
  br i1 %small, label %inner, label %latch
latch:
  %next = add i32 %i, %twice
  br label %outer
exit:
  ret void
}
