; CHECK: left:
; CHECK: br i1 %again, label %left, label %[[LEFT:[0-9]+]]
; CHECK: right:
; CHECK: br i1 %more, label %right, label %[[RIGHT:[0-9]+]]
; CHECK: exit:
; CHECK-NEXT: phi i32 [ %{{.*}}, %[[LEFT]] ], [ %{{.*}}, %[[RIGHT]] ]
define void @main() {
entry:
  %first = call i1 @shader.wave.is.first()
  br i1 %first, label %left, label %right
left:
  %again = call i1 @shader.wave.is.first()
  br i1 %again, label %left, label %exit
right:
  %more = call i1 @shader.wave.is.first()
  br i1 %more, label %right, label %exit
exit:
  %value = phi i32 [ 1, %left ], [ 2, %right ]
  call void @shader.buffer.store.i32(i32 0, i32 0, i1 false, i32 0, i32 undef, i32 %value, i32 undef, i32 undef, i32 undef, i32 1)
  ret void
}
