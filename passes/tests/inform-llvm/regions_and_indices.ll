; INTERFACE: {'entries': [{'name': 'main', 'stage': 'compute', 'modes': {'workgroup_size': [4, 1, 1]}}], 'resources': [
; INTERFACE:   {'binding': {'descriptor': {'set': 0, 'binding': 0}}, 'kind': 'buffer', 'access': 'read_write', 'restrict': true},
; INTERFACE:   {'binding': {'descriptor': {'set': 1, 'binding': 0}}, 'kind': 'buffer', 'access': 'read_write', 'count': 8}]}

; CHECK: %chosen.all = call {{.*}} [[ATTRIBUTES:#[0-9]+]], !tbaa [[COMMON:![0-9]+]]
; CHECK: @shader.buffer.store{{.*}} !tbaa
; CHECK-NOT: [[COMMON]]
; CHECK: ret void
; CHECK: attributes [[ATTRIBUTES]] = { convergent }
define void @main() {
  %group = call i32 @shader.group.id(i32 0)
  %chosen.all = call {i32, i32, i32, i32, i32} @shader.buffer.load.i32(i32 1, i32 %group, i1 false, i32 0, i32 undef, i32 1)
  %chosen = extractvalue {i32, i32, i32, i32, i32} %chosen.all, 0
  call void @shader.buffer.store.i32(i32 0, i32 0, i1 false, i32 0, i32 undef, i32 %chosen, i32 undef, i32 undef, i32 undef, i32 1)
  ret void
}
