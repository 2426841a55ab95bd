; INTERFACE: {'entries': [{'name': 'main', 'stage': 'ray_generation'}, {'name': 'miss', 'stage': 'miss'}],
; INTERFACE:  'resources': [{'name': 'data', 'binding': {'descriptor': {'set': 0, 'binding': 0}}, 'count': 3, 'kind': 'buffer', 'access': 'read_write'}]}
; CHECK: model 6.3
; CHECK-COUNT-2: call %dx.types.Handle @dx.op.createHandleForLib.
%struct.Payload = type { i32, [2 x i32] }
define void @main() {
  call void @shader.buffer.store.i32(i32 0, i32 0, i1 false, i32 0, i32 undef, i32 1, i32 undef, i32 undef, i32 undef, i32 1)
  ret void
}
define void @miss(ptr noalias byref(%struct.Payload) %payload) {
  %field = getelementptr i8, ptr %payload, i32 8
  %index = load i32, ptr %field
  call void @shader.buffer.store.i32(i32 0, i32 %index, i1 true, i32 0, i32 undef, i32 1, i32 undef, i32 undef, i32 undef, i32 1)
  ret void
}
