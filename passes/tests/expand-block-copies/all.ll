; CHECK-COUNT-2: store i32 16843009
; CHECK: phi i32
; CHECK: icmp ult i32 %{{.*}}, 32
; CHECK: load i32
; CHECK: icmp ugt ptr
; CHECK-NOT: call void @llvm.mem
define void @main() {
entry:
  %id = call i32 @shader.thread.id(i32 0)
  %a = alloca [32 x float]
  %b = alloca [32 x float]
  call void @llvm.memset.p0.i32(ptr align 4 %a, i8 1, i32 8, i1 false)
  call void @llvm.memcpy.p0.p0.i32(ptr align 4 %b, ptr align 4 %a, i32 128, i1 false)
  %p = getelementptr float, ptr %b, i32 %id
  call void @llvm.memmove.p0.p0.i32(ptr align 4 %p, ptr align 4 %b, i32 100, i1 false)
  %v = load float, ptr %p
  call void @shader.buffer.store.f32(i32 0, i32 0, i1 false, i32 0, i32 undef, float %v, float undef, float undef, float undef, i32 1)
  ret void
}
