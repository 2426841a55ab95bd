; CHECK-NOT: phi
; CHECK-COUNT-4: @shader.buffer.store
; CHECK-NOT: @shader.buffer.store
; CHECK: ret void
define void @main() {
entry:
  %id = call i32 @shader.thread.id(i32 0)
  br label %loop
loop:
  %x = phi float [1.0, %entry], [%next, %loop]
  call void @shader.buffer.store.f32(i32 0, i32 0, i1 false, i32 0, i32 undef, float %x, float undef, float undef, float undef, i32 1)
  %next = fmul float %x, 0.5
  %more = fcmp ogt float %next, 0.0625
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
