; CHECK: [[LOW:%.*]] = and i32 %id, 7
; CHECK-NOT: call i32 @llvm.umin
; CHECK: [[SCALED:%.*]] = shl i32 [[LOW]], 4
; CHECK-NEXT: [[ADDRESS:%.*]] = add i32 [[SCALED]], 28
; CHECK-NEXT: [[DIFFERENT:%.*]] = icmp ne i32 %id, 1
; CHECK-NEXT: zext i1 [[DIFFERENT]] to i32
define void @main() {
entry:
  %id = call i32 @shader.thread.id(i32 0)
  %low = call i32 @shader.urem.i32(i32 %id, i32 8)
  %clamped = call i32 @llvm.umin.i32(i32 %low, i32 7)
  %next = add i32 %clamped, 1
  %scaled = mul i32 %next, 16
  %half = add i32 %scaled, 4
  %address = or disjoint i32 %half, 8
  %c = icmp eq i32 %id, 1
  %not = xor i1 %c, true
  %word = select i1 %not, i32 1, i32 0
  call void @shader.buffer.store.i32(i32 0, i32 0, i1 false, i32 0, i32 undef, i32 %address, i32 undef, i32 undef, i32 undef, i32 1)
  call void @shader.buffer.store.i32(i32 0, i32 0, i1 false, i32 0, i32 undef, i32 %word, i32 undef, i32 undef, i32 undef, i32 1)
  ret void
}
