; A store may change what a buffer holds, so only the second load goes.
; CHECK: %a = call
; CHECK-NOT: %b = call
; CHECK: %d = call
define void @main() {
entry:
  %id = call i32 @shader.thread.id(i32 0)
  %a = call {i32, i32, i32, i32, i32} @shader.buffer.load.i32(i32 0, i32 0, i1 false, i32 0, i32 undef, i32 1)
  %a0 = extractvalue {i32, i32, i32, i32, i32} %a, 0
  %b = call {i32, i32, i32, i32, i32} @shader.buffer.load.i32(i32 0, i32 0, i1 false, i32 0, i32 undef, i32 1)
  %b0 = extractvalue {i32, i32, i32, i32, i32} %b, 0
  %sum = add i32 %a0, %b0
  call void @shader.buffer.store.i32(i32 0, i32 0, i1 false, i32 0, i32 undef, i32 %sum, i32 undef, i32 undef, i32 undef, i32 1)
  %d = call {i32, i32, i32, i32, i32} @shader.buffer.load.i32(i32 0, i32 0, i1 false, i32 0, i32 undef, i32 1)
  %d0 = extractvalue {i32, i32, i32, i32, i32} %d, 0
  call void @shader.buffer.store.i32(i32 0, i32 0, i1 false, i32 0, i32 undef, i32 %d0, i32 undef, i32 undef, i32 undef, i32 1)
  ret void
}
