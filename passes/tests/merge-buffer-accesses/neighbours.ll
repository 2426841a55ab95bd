; Three loads become one with a gap. A load stays behind the stores, cut to the values that are used.
; CHECK: @shader.buffer.load.i32(i32 0, i32 0, i1 false, i32 %id, i32 undef, i32 4)
; CHECK-NOT: @shader.buffer.load
; CHECK: @shader.buffer.store.i32(i32 0, i32 0, i1 false, i32 16, i32 undef, i32 %{{[0-9]+}}, i32 %{{[0-9]+}}, i32 undef, i32 undef, i32 2)
; CHECK-NEXT: @shader.buffer.load.i32(i32 0, i32 0, i1 false, i32 %id, i32 undef, i32 2)
define void @main() {
entry:
  %id = call i32 @shader.thread.id(i32 0)
  %at12 = add i32 %id, 12
  %a = call {i32, i32, i32, i32, i32} @shader.buffer.load.i32(i32 0, i32 0, i1 false, i32 %at12, i32 undef, i32 1)
  %a0 = extractvalue {i32, i32, i32, i32, i32} %a, 0
  %b = call {i32, i32, i32, i32, i32} @shader.buffer.load.i32(i32 0, i32 0, i1 false, i32 %id, i32 undef, i32 1)
  %b0 = extractvalue {i32, i32, i32, i32, i32} %b, 0
  %at4 = add i32 %id, 4
  %f = call {float, float, float, float, i32} @shader.buffer.load.f32(i32 0, i32 0, i1 false, i32 %at4, i32 undef, i32 1)
  %f0 = extractvalue {float, float, float, float, i32} %f, 0
  call void @shader.buffer.store.i32(i32 0, i32 0, i1 false, i32 20, i32 undef, i32 7, i32 undef, i32 undef, i32 undef, i32 1)
  call void @shader.buffer.store.i32(i32 0, i32 0, i1 false, i32 16, i32 undef, i32 %b0, i32 undef, i32 undef, i32 undef, i32 1)
  call void @shader.buffer.store.i32(i32 0, i32 0, i1 false, i32 20, i32 undef, i32 %a0, i32 undef, i32 undef, i32 undef, i32 1)
  %d = call {i32, i32, i32, i32, i32} @shader.buffer.load.i32(i32 0, i32 0, i1 false, i32 %id, i32 undef, i32 4)
  %d1 = extractvalue {i32, i32, i32, i32, i32} %d, 1
  call void @shader.buffer.store.i32(i32 0, i32 0, i1 false, i32 0, i32 undef, i32 %d1, i32 undef, i32 undef, i32 undef, i32 1)
  call void @shader.barrier(i32 2)
  call void @shader.buffer.store.f32(i32 0, i32 0, i1 false, i32 0, i32 undef, float %f0, float undef, float undef, float undef, i32 1)
  ret void
}
