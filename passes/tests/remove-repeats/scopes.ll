; The sum is reused, and so becomes precise. The products lie on different paths.
; CHECK: %first = fadd float %x, 1.0
; CHECK-NOT: %second =
; CHECK: %left = fmul contract float %first, %x
; CHECK: %right = fmul contract float %first, %x
define void @main() {
entry:
  %id = call i32 @shader.thread.id(i32 0)
  %x = uitofp i32 %id to float
  %c = icmp eq i32 %id, 1
  %first = fadd contract float %x, 1.0
  br i1 %c, label %yes, label %no
yes:
  %second = fadd float 1.0, %x
  %left = fmul contract float %second, %x
  call void @shader.buffer.store.f32(i32 0, i32 0, i1 false, i32 0, i32 undef, float %left, float undef, float undef, float undef, i32 1)
  ret void
no:
  %right = fmul contract float %first, %x
  call void @shader.buffer.store.f32(i32 0, i32 0, i1 false, i32 0, i32 undef, float %right, float undef, float undef, float undef, i32 1)
  ret void
}
