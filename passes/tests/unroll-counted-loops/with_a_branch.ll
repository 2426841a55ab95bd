; CHECK-COUNT-3: @shader.buffer.store
; CHECK-NOT: @shader.buffer.store
; CHECK: ret void
define void @main() {
entry:
  %id = call i32 @shader.thread.id(i32 0)
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %latch]
  %own = icmp eq i32 %i, %id
  br i1 %own, label %write, label %latch
write:
  call void @shader.buffer.store.i32(i32 0, i32 0, i1 false, i32 0, i32 undef, i32 %i, i32 undef, i32 undef, i32 undef, i32 1)
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
