define void @main() {
  call void @shader.barrier.of.types(i32 4, i32 2)
  ret void
}

declare void @shader.barrier.of.types(i32, i32)

!shader.interface = !{!0}
!0 = !{i32 1, !"{'entries': [{'name': 'main', 'stage': 'compute', 'modes': {'workgroup_size': [4, 1, 1]}}]}"}
