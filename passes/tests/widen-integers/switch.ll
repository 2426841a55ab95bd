; CHECK: [[BYTE:%.*]] = phi i32 [ %id, %entry ]
; CHECK: [[CLEAN:%.*]] = and i32 [[BYTE]], 255
; CHECK: switch i32 [[CLEAN]], label %loop [
; CHECK-NEXT: i32 255, label %exit
; CHECK: @shader.wave.xor.i32
; CHECK-NOT: i16
define void @main() {
entry:
  %id = call i32 @shader.thread.id(i32 0)
  %first = trunc i32 %id to i8
  br label %loop
loop:
  %byte = phi i8 [%first, %entry], [%next, %loop]
  %next = add i8 %byte, 3
  switch i8 %byte, label %loop [i8 -1, label %exit]
exit:
  %c = icmp eq i32 %id, 1
  %odd = call i1 @shader.wave.xor.i1(i1 %c)
  %short = sext i1 %odd to i16
  %word = zext i16 %short to i32
  call void @shader.buffer.store.i32(i32 0, i32 0, i1 false, i32 0, i32 undef, i32 %word, i32 undef, i32 undef, i32 undef, i32 1)
  ret void
}
