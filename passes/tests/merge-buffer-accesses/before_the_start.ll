; Where %id is 0 the first address wraps, so that load stays alone.
; CHECK: @shader.buffer.load.i32(i32 0, i32 0, i1 false, i32 %before, i32 undef, i32 1)
; CHECK: @shader.buffer.load.i32(i32 0, i32 0, i1 false, i32 %id, i32 undef, i32 2)
; CHECK-NOT: call {{.*}}@shader.buffer.load
define void @main() {
entry:
  %id = call i32 @shader.thread.id(i32 0)
  %before = add i32 %id, -4
  %a = call {i32, i32, i32, i32, i32} @shader.buffer.load.i32(i32 0, i32 0, i1 false, i32 %before, i32 undef, i32 1)
  %a0 = extractvalue {i32, i32, i32, i32, i32} %a, 0
  %b = call {i32, i32, i32, i32, i32} @shader.buffer.load.i32(i32 0, i32 0, i1 false, i32 %id, i32 undef, i32 1)
  %b0 = extractvalue {i32, i32, i32, i32, i32} %b, 0
  %after = add i32 %id, 4
  %c = call {i32, i32, i32, i32, i32} @shader.buffer.load.i32(i32 0, i32 0, i1 false, i32 %after, i32 undef, i32 1)
  %c0 = extractvalue {i32, i32, i32, i32, i32} %c, 0
  call void @shader.buffer.store.i32(i32 0, i32 0, i1 false, i32 0, i32 undef, i32 %a0, i32 %b0, i32 %c0, i32 undef, i32 3)
  ret void
}
