; ERROR: 32772 bytes of workgroup memory, and Direct3D allows 32768
@shared = addrspace(3) global [8193 x i32] undef
define void @main() {
entry:
  %id = call i32 @shader.thread.id(i32 0)
  store i32 %id, ptr addrspace(3) @shared
  ret void
}
