; INTERFACE: {'entries': [{'name': 'main', 'stage': 'compute', 'modes': {'workgroup_size': [4, 1, 1]}}],
; INTERFACE:  'resources': [{'binding': 'heap', 'count': null, 'kind': 'buffer', 'access': 'read_write'}]}
; CHECK: model 6.6
; CHECK: @dx.op.createHandleFromHeap(i32 218, i32 %{{.*}}, i1 false, i1 true)
define void @main() {
entry:
  %id = call i32 @shader.thread.id(i32 0)
  call void @shader.buffer.store.i32(i32 0, i32 %id, i1 true, i32 0, i32 undef, i32 1, i32 undef, i32 undef, i32 undef, i32 1)
  ret void
}
