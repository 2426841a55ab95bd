; CHECK: [[DIFFERENT:%.*]] = xor i1 %a, %b
; CHECK-NEXT: [[SAME:%.*]] = xor i1 [[DIFFERENT]], true
; CHECK-NEXT: select i1 [[SAME]]
define void @main() {
entry:
  %id = call i32 @shader.thread.id(i32 0)
  %a = icmp ult i32 %id, 7
  %b = icmp ugt i32 %id, 2
  %different = icmp ne i1 %a, %b
  %same = icmp eq i1 false, %different
  %word = select i1 %same, i32 5, i32 9
  call void @shader.buffer.store.i32(i32 0, i32 0, i1 false, i32 0, i32 undef, i32 %word, i32 undef, i32 undef, i32 undef, i32 1)
  ret void
}
