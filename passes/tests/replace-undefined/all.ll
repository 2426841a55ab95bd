; CHECK: %sum = add i32 %id, 0
; CHECK: fsub contract float -0.000000e+00, %x
; CHECK: @shader.buffer.store.i32({{.*}}, i32 undef, i32 -1, i32 undef
; CHECK: @shader.buffer.store.f32({{.*}}, float 0x7FF0000000000000
; CHECK: @shader.barrier(i32 10)
define void @main() {
entry:
  %id = call i32 @shader.thread.id(i32 0)
  %x = uitofp i32 %id to float
  %frozen = freeze i32 %id
  %sum = add i32 %frozen, undef
  %negated = fneg contract float %x
  call void @shader.buffer.store.f32(i32 0, i32 0, i1 false, i32 0, i32 undef, float %negated, float undef, float undef, float undef, i32 1)
  %quotient = udiv i32 %sum, poison
  call void @shader.buffer.store.i32(i32 0, i32 0, i1 false, i32 0, i32 undef, i32 %quotient, i32 undef, i32 undef, i32 undef, i32 1)
  %log = call float @llvm.log2.f32(float 0x7FF0000000000000)
  call void @shader.buffer.store.f32(i32 0, i32 0, i1 false, i32 0, i32 undef, float %log, float undef, float undef, float undef, i32 1)
  fence seq_cst
  ret void
}
