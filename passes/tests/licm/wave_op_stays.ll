; CHECK: mul i32
; CHECK: loop:
; CHECK: @shader.wave.sum
define void @main() {
entry:
  %id = call i32 @shader.thread.id(i32 0)
  br label %loop
loop:
  %square = mul i32 %id, %id
  %sum = call i32 @shader.wave.sum.i32(i32 %square)
  call void @shader.buffer.store.i32(i32 0, i32 0, i1 false, i32 0, i32 undef, i32 %sum, i32 undef, i32 undef, i32 undef, i32 1)
  %again = call i1 @shader.wave.is.first()
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
