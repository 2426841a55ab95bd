; Two lanes share their scales, and a lone product keeps its order.
; CHECK: [[BOTH:%.*]] = fmul contract float %s, %t
; CHECK-NEXT: fmul contract float %x, [[BOTH]]
; CHECK-NEXT: fmul contract float %y, [[BOTH]]
; CHECK-NEXT: %lone = fmul contract float %x, %y
; CHECK-NEXT: %kept = fmul contract float %lone, %z
; The unit vector is never made.
; CHECK: %inverse = call
; CHECK-NEXT: [[DOT:%.*]] = call contract float @shader.dot3.f32(float %x, float %y, float %z, float %s, float %t, float %t)
; CHECK-NEXT: [[COSINE:%.*]] = fmul contract float [[DOT]], %inverse
; CHECK-NEXT: @shader.buffer.store.f32({{.*}}, float %kept, float [[COSINE]], i32 4)
define void @main() {
entry:
  %all = call { float, float, float, float, i32 } @shader.buffer.load.f32(i32 0, i32 0, i1 false, i32 0, i32 undef, i32 4)
  %x = extractvalue { float, float, float, float, i32 } %all, 0
  %y = extractvalue { float, float, float, float, i32 } %all, 1
  %z = extractvalue { float, float, float, float, i32 } %all, 2
  %s = extractvalue { float, float, float, float, i32 } %all, 3
  %id = call i32 @shader.thread.id(i32 0)
  %t = uitofp i32 %id to float
  %xs = fmul contract float %x, %s
  %ys = fmul contract float %y, %s
  %xst = fmul contract float %xs, %t
  %yst = fmul contract float %ys, %t
  %lone = fmul contract float %x, %y
  %kept = fmul contract float %lone, %z
  %square = call contract float @shader.dot3.f32(float %x, float %y, float %z, float %x, float %y, float %z)
  %inverse = call contract float @shader.rsqrt.f32(float %square)
  %a = fmul contract float %x, %inverse
  %b = fmul contract float %y, %inverse
  %c = fmul contract float %z, %inverse
  %cosine = call contract float @shader.dot3.f32(float %a, float %b, float %c, float %s, float %t, float %t)
  call void @shader.buffer.store.f32(i32 0, i32 0, i1 false, i32 0, i32 undef, float %xst, float %yst, float %kept, float %cosine, i32 4)
  ret void
}
