; CHECK: entry:
; CHECK-NEXT: br label %next
; CHECK: next:
; CHECK-NEXT: @shader.atomic.add
define void @main() {
entry:
  %id = call i32 @shader.thread.id(i32 0)
  %a = add i32 %id, 1
  br label %next
next:
  %b = call {i32, i32, i32, i32, i32} @shader.buffer.load.i32(i32 0, i32 0, i1 false, i32 %a, i32 undef, i32 1)
  %kept = call i32 @shader.atomic.add.i32(i32 0, i32 0, i1 false, i32 0, i32 undef, i32 undef, i32 1)
  ret void
}
