; INTERFACE: {'entries': [{'name': 'main', 'stage': 'fragment'}]}
; CHECK: br i1 %keep, label %rest, label %kill
define void @main() {
  %coverage = call i32 @shader.coverage()
  %keep = icmp eq i32 %coverage, 1
  br i1 %keep, label %rest, label %kill
kill:
  call void @shader.discard(i1 true)
  ret void
rest:
  %first = call i1 @shader.wave.is.first()
  call void @shader.discard(i1 %first)
  ret void
}
