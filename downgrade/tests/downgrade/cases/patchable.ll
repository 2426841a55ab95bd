; Stores a patchable 4 and a plain 4. Only the first may change with a patch.

; CHECK: @dx.op.bufferStore.i32(i32 69, %dx.types.Handle %1, i32 0, i32 undef, i32 4, i32 4,

%dx.types.Handle = type { ptr }

declare i32 @dxilc.patchable(i32, i32)
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1) nounwind memory(read)
declare void @dx.op.bufferStore.i32(i32, %dx.types.Handle, i32, i32, i32, i32, i32, i32, i8) nounwind

define void @main() {
  %buffer = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 0, i32 0, i1 false)
  %value = call i32 @dxilc.patchable(i32 0, i32 4)
  call void @dx.op.bufferStore.i32(i32 69, %dx.types.Handle %buffer, i32 0, i32 undef, i32 %value, i32 4, i32 undef, i32 undef, i8 3)
  ret void
}
