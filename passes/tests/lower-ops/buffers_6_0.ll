; CHECK: model 6.0
; CHECK: @dx.op.bufferLoad.i32(i32 68, %dx.types.Handle %0, i32 %{{.*}}, i32 undef)
; CHECK: @dx.op.bufferStore.i32({{.*}}, i32 0, i32 undef, i32 undef, i8 3)
; CHECK: @dx.op.atomicBinOp.i32(i32 78, %dx.types.Handle %0, i32 7, i32 8, i32 undef, i32 undef
; CHECK: @dx.op.unaryBits.i64(i32 31
; CHECK: @dxilc.patchable(i32 3, i32 9)
define void @main() {
entry:
  %id = call i32 @shader.thread.id(i32 0)
  %read = call {i32, i32, i32, i32, i32} @shader.buffer.load.i32(i32 0, i32 0, i1 false, i32 %id, i32 undef, i32 3)
  %z = extractvalue {i32, i32, i32, i32, i32} %read, 2
  call void @shader.buffer.store.i32(i32 0, i32 0, i1 false, i32 0, i32 undef, i32 %z, i32 undef, i32 undef, i32 undef, i32 2)
  %old = call i32 @shader.atomic.umax.i32(i32 0, i32 0, i1 false, i32 8, i32 undef, i32 undef, i32 %z)
  %wide = sext i32 %old to i64
  %count = call i64 @llvm.ctpop.i64(i64 %wide)
  %low = trunc i64 %count to i32
  %spec = call i32 @shader.spec.constant(i32 3, i32 9)
  %sum = add i32 %low, %spec
  call void @shader.buffer.store.i32(i32 0, i32 0, i1 false, i32 0, i32 undef, i32 %sum, i32 undef, i32 undef, i32 undef, i32 1)
  ret void
}
