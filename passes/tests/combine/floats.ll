; CHECK: [[SCALED:%.*]] = fmul contract float %x, 5.000000e-01
; CHECK-NEXT: fadd contract float [[SCALED]], 2.500000e-01
; CHECK: [[INVERSE:%.*]] = call contract float @shader.rsqrt.f32(float %x)
; CHECK-NEXT: [[UNIT:%.*]] = fmul contract float %x, [[INVERSE]]
; CHECK-NEXT: [[CLAMPED:%.*]] = call contract float @shader.saturate.f32(float [[UNIT]])
; CHECK-NEXT: [[SQUARE:%.*]] = fmul contract float [[CLAMPED]], [[CLAMPED]]
; CHECK-NEXT: [[DIFFERENCE:%.*]] = fsub contract float %x, [[SQUARE]]
; CHECK-NEXT: fadd contract float [[DIFFERENCE]], 2.000000e+00
; CHECK-NEXT: @shader.buffer.store
define void @main() {
entry:
  %id = call i32 @shader.thread.id(i32 0)
  %x = uitofp i32 %id to float
  %twice = fmul contract float %x, 2.0
  %shifted = fadd contract float %twice, 1.0
  %quarter = fdiv contract float %shifted, 4.0
  call void @shader.buffer.store.f32(i32 0, i32 0, i1 false, i32 0, i32 undef, float %quarter, float undef, float undef, float undef, i32 1)
  %root = call contract float @llvm.sqrt.f32(float %x)
  %unit = fdiv contract float %x, %root
  %low = call contract float @llvm.maxnum.f32(float %unit, float 0.0)
  %clamped = call contract float @llvm.minnum.f32(float %low, float 1.0)
  %log = call contract float @llvm.log2.f32(float %clamped)
  %scaled = fmul contract float %log, 2.0
  %square = call contract float @llvm.exp2.f32(float %scaled)
  %negated = fneg contract float %square
  %sum = fadd contract float %negated, %x
  %two = call contract float @llvm.log2.f32(float 4.0)
  %dot = call contract float @shader.dot3.f32(float %sum, float %x, float %two, float 1.0, float 0.0, float 1.0)
  call void @shader.buffer.store.f32(i32 0, i32 0, i1 false, i32 0, i32 undef, float %dot, float undef, float undef, float undef, i32 1)
  ret void
}
