; CHECK: @a = addrspace(3) global [16 x float] undef
; CHECK: [[BASE:%.*]] = select i1 %c, i32 0, i32 8
; CHECK: [[INDEX:%.*]] = add i32 [[BASE]], 1
; CHECK: [[ADDRESS:%.*]] = getelementptr [16 x float], ptr addrspace(3) @a, i32 0, i32 [[INDEX]]
; CHECK: [[FLOAT:%.*]] = load float, ptr addrspace(3) [[ADDRESS]]
; CHECK: bitcast float [[FLOAT]] to i32
@a = addrspace(3) global [8 x float] undef
@b = addrspace(3) global [8 x float] undef
define void @main() {
entry:
  %id = call i32 @shader.thread.id(i32 0)
  %c = icmp eq i32 %id, 1
  %p = select i1 %c, ptr addrspace(3) @a, ptr addrspace(3) @b
  %q = getelementptr i8, ptr addrspace(3) %p, i32 4
  %v = load i32, ptr addrspace(3) %q
  call void @shader.buffer.store.i32(i32 0, i32 0, i1 false, i32 0, i32 undef, i32 %v, i32 undef, i32 undef, i32 undef, i32 1)
  ret void
}
