; CHECK: %all = call i32 @shader.wave.sum.i32(i32 %x)
; CHECK: [[COPY:%.*]] = phi i32 [ %x, %entry ]
; CHECK: %few = call i32 @shader.wave.sum.i32(i32 [[COPY]])
define void @main() {
entry:
  %x = call i32 @shader.thread.id(i32 0)
  %all = call i32 @shader.wave.sum.i32(i32 %x)
  %low = icmp ult i32 %x, %all
  br i1 %low, label %some, label %end
some:
  %few = call i32 @shader.wave.sum.i32(i32 %x)
  call void @shader.buffer.store.i32(i32 0, i32 0, i1 false, i32 0, i32 undef, i32 %few, i32 undef, i32 undef, i32 undef, i32 1)
  br label %end
end:
  ret void
}
