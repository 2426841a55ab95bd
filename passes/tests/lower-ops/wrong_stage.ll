; ERROR: a compute shader cannot use DXIL's Discard
define void @main() {
entry:
  %id = call i32 @shader.thread.id(i32 0)
  call void @shader.discard(i1 true)
  ret void
}
