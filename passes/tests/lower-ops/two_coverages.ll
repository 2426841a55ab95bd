; INTERFACE: {'entries': [{'name': 'main', 'stage': 'fragment'}]}
; ERROR: reads FullyCoveredEXT cannot read its sample mask
define void @main() {
entry:
  %mask = call i32 @shader.coverage()
  %inner = call i32 @shader.inner.coverage()
  %differ = icmp ne i32 %mask, %inner
  call void @shader.discard(i1 %differ)
  ret void
}
