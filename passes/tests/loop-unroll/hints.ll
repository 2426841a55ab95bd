; The first loop asks to be unrolled. The second is short enough, but asks to stay.
; CHECK-COUNT-40: @shader.buffer.store
; CHECK: %j = phi
define void @main() {
entry:
  %id = call i32 @shader.thread.id(i32 0)
  br label %first
first:
  %i = phi i32 [0, %entry], [%i.next, %first]
  call void @shader.buffer.store.i32(i32 0, i32 0, i1 false, i32 0, i32 undef, i32 %i, i32 undef, i32 undef, i32 undef, i32 1)
  %i.next = add i32 %i, 1
  %i.more = icmp ult i32 %i.next, 40
  br i1 %i.more, label %first, label %second, !llvm.loop !0
second:
  %j = phi i32 [0, %first], [%j.next, %second]
  call void @shader.buffer.store.i32(i32 0, i32 0, i1 false, i32 0, i32 undef, i32 %j, i32 undef, i32 undef, i32 undef, i32 1)
  %j.next = add i32 %j, 1
  %j.more = icmp ult i32 %j.next, 2
  br i1 %j.more, label %second, label %exit, !llvm.loop !2
exit:
  ret void
}
!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.full"}
!2 = distinct !{!2, !3}
!3 = !{!"llvm.loop.unroll.disable"}
