; A copy of the read would put its status behind a phi.
; CHECK-COUNT-1: = call { i32, i32, i32, i32, i32 } @shader.buffer.load
; CHECK-NOT: = call { i32, i32, i32, i32, i32 } @shader.buffer.load
define void @main() {
entry:
  br label %header
header:
  %i = phi i32 [0, %entry], [%next, %body]
  %read = call {i32, i32, i32, i32, i32} @shader.buffer.load.i32(i32 0, i32 0, i1 false, i32 %i, i32 undef, i32 1)
  %word = extractvalue {i32, i32, i32, i32, i32} %read, 0
  %more = icmp ne i32 %word, 0
  br i1 %more, label %body, label %exit
body:
  %status = extractvalue {i32, i32, i32, i32, i32} %read, 4
  %resident = call i1 @shader.is.resident(i32 %status)
  %next = select i1 %resident, i32 %word, i32 4
  br label %header
exit:
  call void @shader.buffer.store.i32(i32 0, i32 0, i1 false, i32 0, i32 undef, i32 %i, i32 undef, i32 undef, i32 undef, i32 1)
  ret void
}
