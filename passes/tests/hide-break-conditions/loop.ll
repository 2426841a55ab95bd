; CHECK: @dx.break.cond = internal constant [1 x i32] zeroinitializer
; CHECK: [[TRUE:%.*]] = icmp eq i32 %{{.*}}, 0
; CHECK: br i1 [[TRUE]], label %exit, label %loop
define void @main() {
entry:
  %id = call i32 @shader.thread.id(i32 0)
  br label %loop
loop:
  %sum = call i32 @shader.wave.sum.i32(i32 %id)
  call void @shader.buffer.store.i32(i32 0, i32 0, i1 false, i32 0, i32 undef, i32 %sum, i32 undef, i32 undef, i32 undef, i32 1)
  %leave = call i1 @shader.opaque.true()
  br i1 %leave, label %exit, label %loop
exit:
  ret void
}
