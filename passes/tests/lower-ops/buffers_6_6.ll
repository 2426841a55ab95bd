; MODEL: 6.6
; CHECK: @dx.op.createHandleFromBinding(i32 217, %dx.types.ResBind { i32 0, i32 0, i32 0, i8 1 }, i32 0, i1 false)
; CHECK-NEXT: @dx.op.annotateHandle(i32 216, {{.*}} { i32 4107, i32 0 })
; CHECK: @dx.op.rawBufferLoad.f16({{.*}}, i8 7, i32 2)
; CHECK: @dx.op.rawBufferStore.f16({{.*}}, i8 1, i32 2)
define void @main() {
entry:
  %id = call i32 @shader.thread.id(i32 0)
  %read = call {half, half, half, half, i32} @shader.buffer.load.f16(i32 0, i32 0, i1 false, i32 %id, i32 undef, i32 3)
  %z = extractvalue {half, half, half, half, i32} %read, 2
  call void @shader.buffer.store.f16(i32 0, i32 0, i1 false, i32 0, i32 undef, half %z, half undef, half undef, half undef, i32 1)
  ret void
}
