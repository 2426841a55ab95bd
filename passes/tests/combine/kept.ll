; All of this is relaxed, and would give other results if it were shortened. Drivers' own algebra hides
; that from a test that runs.
; CHECK: %square = fmul contract float %root, %root
; CHECK: %power = call contract float @llvm.exp2.f32(float %scaled)
; CHECK: %moved = fsub contract float %power, 1.001
; CHECK: %mean = fadd contract half %left, %right
define void @main() {
entry:
  %id = call i32 @shader.thread.id(i32 0)
  %x = bitcast i32 %id to float
  %root = call contract float @llvm.sqrt.f32(float %x)
  %square = fmul contract float %root, %root
  %signed = fsub contract float %square, %x
  %log = call contract float @llvm.log2.f32(float %signed)
  %scaled = fmul contract float %log, 4.0
  %power = call contract float @llvm.exp2.f32(float %scaled)
  %moved = fsub contract float %power, 1001.0
  %tripled = fmul contract float %moved, 3.0
  %sum = fadd contract float %tripled, 0.25
  %a = fptrunc float %sum to half
  %b = fptrunc float %x to half
  %left = fmul contract half %a, 0.5
  %right = fmul contract half %b, 0.5
  %mean = fadd contract half %left, %right
  %wide = fpext half %mean to float
  call void @shader.buffer.store.f32(i32 0, i32 0, i1 false, i32 0, i32 undef, float %wide, float undef, float undef, float undef, i32 1)
  ret void
}
