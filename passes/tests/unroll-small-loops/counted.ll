; Three rounds, in which two phis swap. The second loop is too long, and the third asks to stay.
; CHECK: [[ID:%.*]] = phi i32 [ %id, %entry ]{{$}}
; CHECK: @shader.buffer.store.i32({{.*}}, i32 undef, i32 [[ID]], i32 undef
; CHECK: @shader.buffer.store.i32({{.*}}, i32 undef, i32 7, i32 undef
; CHECK: @shader.buffer.store.i32({{.*}}, i32 undef, i32 [[ID]], i32 undef
; CHECK-NOT: @shader.buffer.store
; CHECK: %j = phi i32 {{.*}}[ 7, %
; CHECK: %k = phi
define void @main() {
entry:
  %id = call i32 @shader.thread.id(i32 0)
  br label %header
header:
  %i = phi i32 [0, %entry], [%i.next, %body]
  %a = phi i32 [%id, %entry], [%b, %body]
  %b = phi i32 [7, %entry], [%a, %body]
  %done = icmp sgt i32 %i, 2
  br i1 %done, label %long, label %body
body:
  call void @shader.buffer.store.i32(i32 0, i32 0, i1 false, i32 0, i32 undef, i32 %a, i32 undef, i32 undef, i32 undef, i32 1)
  %i.next = add i32 %i, 1
  br label %header
long:
  %j = phi i32 [%a, %header], [%j.next, %long]
  call void @shader.buffer.store.i32(i32 0, i32 0, i1 false, i32 0, i32 undef, i32 %j, i32 undef, i32 undef, i32 undef, i32 1)
  %j.next = add i32 %j, 1
  %j.more = icmp ult i32 %j.next, 100
  br i1 %j.more, label %long, label %hinted
hinted:
  %k = phi i32 [0, %long], [%k.next, %hinted]
  call void @shader.buffer.store.i32(i32 0, i32 0, i1 false, i32 0, i32 undef, i32 %k, i32 undef, i32 undef, i32 undef, i32 1)
  %k.next = add i32 %k, 1
  %k.more = icmp ult i32 %k.next, 2
  br i1 %k.more, label %hinted, label %exit, !llvm.loop !0
exit:
  ret void
}
!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.disable"}
