; CHECK: body:
; CHECK: br i1 %{{.*}}, label %body, label %exit
define void @main() {
entry:
  %id = call i32 @shader.thread.id(i32 0)
  br label %header
header:
  %i = phi i32 [0, %entry], [%next, %body]
  %more = icmp ult i32 %i, 100
  br i1 %more, label %body, label %exit
body:
  call void @shader.buffer.store.i32(i32 0, i32 0, i1 false, i32 0, i32 undef, i32 %i, i32 undef, i32 undef, i32 undef, i32 1)
  %next = add i32 %i, 1
  br label %header
exit:
  ret void
}
