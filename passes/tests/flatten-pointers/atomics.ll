; An atomic makes the array one of integers.
; CHECK: @shared = addrspace(3) global [4 x i32] undef
; CHECK: ashr i32 %bytes, 2
@shared = addrspace(3) global [4 x float] undef
define void @main() {
entry:
  %id = call i32 @shader.thread.id(i32 0)
  store float 1.0, ptr addrspace(3) @shared
  %bytes = shl i32 %id, 2
  %p = getelementptr i8, ptr addrspace(3) @shared, i32 %bytes
  %pair = cmpxchg ptr addrspace(3) %p, i32 0, i32 1 seq_cst seq_cst
  %old = extractvalue {i32, i1} %pair, 0
  call void @shader.buffer.store.i32(i32 0, i32 0, i1 false, i32 0, i32 undef, i32 %old, i32 undef, i32 undef, i32 undef, i32 1)
  ret void
}
