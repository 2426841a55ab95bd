; Nothing here may change.
; CHECK: %up = fadd float %x, 1.0
; CHECK: %down = fsub contract float %up, 1.0
; CHECK: %third = fdiv float %down, 3.0
; CHECK: %zero = fmul float %third, 0.0
define void @main() {
entry:
  %id = call i32 @shader.thread.id(i32 0)
  %x = bitcast i32 %id to float
  %up = fadd float %x, 1.0
  %down = fsub contract float %up, 1.0
  %third = fdiv float %down, 3.0
  %zero = fmul float %third, 0.0
  call void @shader.buffer.store.f32(i32 0, i32 0, i1 false, i32 0, i32 undef, float %zero, float undef, float undef, float undef, i32 1)
  ret void
}
