; CHECK: load i32, ptr addrspace(3)
; CHECK: loop:
; CHECK: @shader.wave.sum
@shared = addrspace(3) global [1 x i32] undef
define void @main() {
entry:
  br label %loop
loop:
  %value = load i32, ptr addrspace(3) @shared
  %sum = call i32 @shader.wave.sum.i32(i32 %value)
  call void @shader.buffer.store.i32(i32 0, i32 0, i1 false, i32 0, i32 undef, i32 %sum, i32 undef, i32 undef, i32 undef, i32 1)
  %again = call i1 @shader.wave.is.first()
  br i1 %again, label %loop, label %exit
exit:
  ret void
}
