; CHECK-NOT: alloca ptr
; CHECK: getelementptr [4 x i32], ptr addrspace(3) @shared, i32 0, i32 %id
@shared = addrspace(3) global [4 x i32] undef
define void @main() {
entry:
  %id = call i32 @shader.thread.id(i32 0)
  %slot = alloca ptr addrspace(3)
  %p = getelementptr i32, ptr addrspace(3) @shared, i32 %id
  store ptr addrspace(3) %p, ptr %slot
  %q = load ptr addrspace(3), ptr %slot
  store i32 1, ptr addrspace(3) %q
  ret void
}
