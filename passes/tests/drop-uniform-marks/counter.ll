; INTERFACE: {'entries': [{'name': 'main', 'stage': 'compute', 'modes': {'workgroup_size': [4, 1, 1]}}], 'resources': [
; INTERFACE:   {'binding': {'descriptor': {'set': 0, 'binding': 0}}, 'kind': 'buffer', 'access': 'read_write'},
; INTERFACE:   {'binding': {'descriptor': {'set': 1, 'binding': 0}}, 'kind': 'buffer', 'access': 'read_write', 'count': 8}]}

; The lanes in a round have one counter, and leave the loop with different ones.
; CHECK: %inside.all = {{.*}}(i32 1, i32 %i, i1 false,
; CHECK: %own.all = {{.*}}(i32 1, i32 %id, i1 true,
; CHECK: %after.all = {{.*}}(i32 1, i32 %i, i1 true,
define void @main() {
entry:
  %id = call i32 @shader.thread.id(i32 0)
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %inside.all = call {i32, i32, i32, i32, i32} @shader.buffer.load.i32(i32 1, i32 %i, i1 true, i32 0, i32 undef, i32 1)
  %inside = extractvalue {i32, i32, i32, i32, i32} %inside.all, 0
  %own.all = call {i32, i32, i32, i32, i32} @shader.buffer.load.i32(i32 1, i32 %id, i1 true, i32 0, i32 undef, i32 1)
  %own = extractvalue {i32, i32, i32, i32, i32} %own.all, 0
  %next = add i32 %i, 1
  %more = icmp ult i32 %inside, %own
  br i1 %more, label %loop, label %exit
exit:
  %after.all = call {i32, i32, i32, i32, i32} @shader.buffer.load.i32(i32 1, i32 %i, i1 true, i32 0, i32 undef, i32 1)
  %after = extractvalue {i32, i32, i32, i32, i32} %after.all, 0
  call void @shader.buffer.store.i32(i32 0, i32 0, i1 false, i32 0, i32 undef, i32 %after, i32 undef, i32 undef, i32 undef, i32 1)
  ret void
}
