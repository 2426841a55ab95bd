; CHECK-NOT: xor
; CHECK: br i1 %wanted, label %store, label %exit
define void @main() {
entry:
  %r = call i32 @shader.thread.id(i32 0)
  %wanted = icmp ne i32 %r, 7
  %unwanted = xor i1 %wanted, true
  br i1 %unwanted, label %exit, label %store
store:
  call void @shader.buffer.store.i32(i32 0, i32 0, i1 false, i32 0, i32 undef, i32 %r, i32 undef, i32 undef, i32 undef, i32 1)
  br label %exit
exit:
  ret void
}
