; Arithmetic becomes a select. A wave operation must stay under its branch.
; CHECK: select i1 %c
; CHECK: br i1
; CHECK: @shader.wave.sum
define void @main() {
entry:
  %id = call i32 @shader.thread.id(i32 0)
  %c = icmp eq i32 %id, 1
  br i1 %c, label %more, label %join
more:
  %next = add i32 %id, 1
  br label %join
join:
  %v = phi i32 [%id, %entry], [%next, %more]
  %d = icmp ult i32 %v, 3
  br i1 %d, label %wave, label %exit
wave:
  %sum = call i32 @shader.wave.sum.i32(i32 %v)
  br label %exit
exit:
  %w = phi i32 [0, %join], [%sum, %wave]
  call void @shader.buffer.store.i32(i32 0, i32 0, i1 false, i32 0, i32 undef, i32 %w, i32 undef, i32 undef, i32 undef, i32 1)
  ret void
}
