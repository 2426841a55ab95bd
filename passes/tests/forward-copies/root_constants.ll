; The buffer may be bound as root constants.
; CHECK: %y = load i32
; INTERFACE: {'entries': [{'name': 'main', 'stage': 'compute', 'modes': {'workgroup_size': [4, 1, 1]}}], 'resources': [
; INTERFACE:   {'binding': {'descriptor': {'set': 0, 'binding': 0}}, 'kind': 'buffer', 'access': 'read_write'},
; INTERFACE:   {'binding': {'descriptor': {'set': 0, 'binding': 1}}, 'kind': {'uniforms': {'size': 256}}}]}
define void @main() {
  %copy = alloca [2 x i32]
  %row0 = call {i32, i32, i32, i32} @shader.uniform.row.i32(i32 1, i32 0, i1 false, i32 4)
  %y0 = extractvalue {i32, i32, i32, i32} %row0, 1
  %at0 = getelementptr [2 x i32], ptr %copy, i32 0, i32 0
  store i32 %y0, ptr %at0
  %row1 = call {i32, i32, i32, i32} @shader.uniform.row.i32(i32 1, i32 0, i1 false, i32 6)
  %y1 = extractvalue {i32, i32, i32, i32} %row1, 1
  %at1 = getelementptr [2 x i32], ptr %copy, i32 0, i32 1
  store i32 %y1, ptr %at1
  %i = call i32 @shader.thread.id(i32 0)
  %at = getelementptr [2 x i32], ptr %copy, i32 0, i32 %i
  %y = load i32, ptr %at
  call void @shader.buffer.store.i32(i32 0, i32 0, i1 false, i32 0, i32 undef, i32 %y, i32 undef, i32 undef, i32 undef, i32 1)
  ret void
}
