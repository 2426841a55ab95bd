; CHECK: @shader.thread.id.in.group(i32 0), !range [[FOUR:![0-9]+]]
; CHECK-NOT: @shader.thread.id.in.group
; CHECK: add i32 %x, 0
; CHECK: [[FOUR]] = !{i32 0, i32 4}
define void @main() {
  %x = call i32 @shader.thread.id.in.group(i32 0)
  %y = call i32 @shader.thread.id.in.group(i32 1)
  %sum = add i32 %x, %y
  call void @shader.buffer.store.i32(i32 0, i32 0, i1 false, i32 0, i32 undef, i32 %sum, i32 undef, i32 undef, i32 undef, i32 1)
  ret void
}
