; INTERFACE: {'entries': [{'name': 'main', 'stage': 'fragment'}]}
; CHECK: %a = call
; CHECK-NOT: %b = call
; CHECK: %elsewhere = call
define void @main() {
  %id = call i32 @shader.coverage()
  %x = uitofp i32 %id to float
  %a = call float @shader.ddx.fine.f32(float %x)
  %b = call float @shader.ddx.fine.f32(float %x)
  br label %next
next:
  %elsewhere = call float @shader.ddx.fine.f32(float %x)
  ret void
}
