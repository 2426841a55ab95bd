; CHECK: udiv i32 7, %id
; CHECK: fptosi float %x to i32
; CHECK: @shader.buffer.store.i32({{.*}}, i32 undef, i32 -1, i32 undef
; CHECK: @shader.buffer.store.i32({{.*}}, i32 undef, i32 2147483647, i32 undef
; CHECK-NOT: call void @llvm.assume
define void @main() {
entry:
  %id = call i32 @shader.thread.id(i32 0)
  %x = uitofp i32 %id to float
  %c = icmp eq i32 %id, 1
  %quotient = call i32 @shader.udiv.i32(i32 7, i32 %id)
  call void @shader.buffer.store.i32(i32 0, i32 0, i1 false, i32 0, i32 undef, i32 %quotient, i32 undef, i32 undef, i32 undef, i32 1)
  %whole = call i32 @llvm.fptosi.sat.i32.f32(float %x)
  call void @shader.buffer.store.i32(i32 0, i32 0, i1 false, i32 0, i32 undef, i32 %whole, i32 undef, i32 undef, i32 undef, i32 1)
  %by_zero = call i32 @shader.sdiv.i32(i32 %id, i32 0)
  call void @shader.buffer.store.i32(i32 0, i32 0, i1 false, i32 0, i32 undef, i32 %by_zero, i32 undef, i32 undef, i32 undef, i32 1)
  %huge = call i32 @llvm.fptosi.sat.i32.f32(float 0x7FF0000000000000)
  call void @shader.buffer.store.i32(i32 0, i32 0, i1 false, i32 0, i32 undef, i32 %huge, i32 undef, i32 undef, i32 undef, i32 1)
  call void @llvm.assume(i1 %c)
  ret void
}
