define void @main() {
entry:
  %id = call i32 @shader.thread.index.in.group()
  %first = icmp eq i32 %id, 0
  br i1 %first, label %count, label %test
test:
  %round = phi i32 [ %id, %entry ], [ %next, %count ]
  %stop = icmp eq i32 %round, 7
  br i1 %stop, label %end, label %count
count:
  %now = phi i32 [ 0, %entry ], [ %round, %test ]
  call void @shader.mesh.counts(i32 4, i32 2)
  %next = add i32 %now, 2
  %again = icmp ult i32 %next, 9
  br i1 %again, label %test, label %store
store:
  %primitive = phi i32 [ %id, %count ], [ %following, %store ]
  call void @shader.mesh.indices(i32 %primitive, i32 0, i32 1, i32 2)
  %following = add i32 %primitive, 4
  %more = icmp ult i32 %following, %next
  br i1 %more, label %store, label %end
end:
  ret void
}

declare i32 @shader.thread.index.in.group()
declare void @shader.mesh.counts(i32, i32)
declare void @shader.mesh.indices(i32, i32, i32, i32)

!shader.interface = !{!0}
!0 = !{i32 1, !"{'entries': [{'name': 'main', 'stage': 'mesh', 'modes': {'workgroup_size': [4, 1, 1],
  'mesh': {'max_primitives': 2, 'max_vertices': 4, 'output': 'triangles', 'payload_bytes': 0}}}]}"}
