; A load is forwarded from a store, but not across a barrier.
; CHECK-NOT: load i32
; CHECK: @shader.barrier
; CHECK: load i32
@shared = addrspace(3) global i32 undef
define void @main() {
entry:
  %id = call i32 @shader.thread.id(i32 0)
  store i32 %id, ptr addrspace(3) @shared
  %before = load i32, ptr addrspace(3) @shared
  call void @shader.buffer.store.i32(i32 0, i32 0, i1 false, i32 0, i32 undef, i32 %before, i32 undef, i32 undef, i32 undef, i32 1)
  call void @shader.barrier(i32 9)
  %after = load i32, ptr addrspace(3) @shared
  call void @shader.buffer.store.i32(i32 0, i32 0, i1 false, i32 0, i32 undef, i32 %after, i32 undef, i32 undef, i32 undef, i32 1)
  ret void
}
