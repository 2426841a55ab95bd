; CHECK: [[BIT:%.*]] = and i32 %id, 1
; CHECK-NEXT: [[ODD:%.*]] = icmp ne i32 [[BIT]], 0
; CHECK-NEXT: select i1 [[ODD]]
define void @main() {
entry:
  %id = call i32 @shader.thread.id(i32 0)
  %odd = trunc i32 %id to i1
  %word = select i1 %odd, i32 5, i32 9
  call void @shader.buffer.store.i32(i32 0, i32 0, i1 false, i32 0, i32 undef, i32 %word, i32 undef, i32 undef, i32 undef, i32 1)
  ret void
}
