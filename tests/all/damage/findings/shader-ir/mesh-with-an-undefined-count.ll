define void @main() {
  call void @shader.mesh.counts(i32 undef, i32 0)
  ret void
}

declare void @shader.mesh.counts(i32, i32)

!shader.interface = !{!0}
!0 = !{i32 1, !"{'entries': [{'name': 'main', 'stage': 'mesh',
  'modes': {'workgroup_size': [4, 1, 1], 'mesh': {'max_primitives': 2, 'max_vertices': 4, 'output': 'triangles', 'payload_bytes': 0}},
  'varyings': [{'direction': 'output', 'meaning': 'position', 'scalar': 'f32', 'components': 4}]}]}"}
