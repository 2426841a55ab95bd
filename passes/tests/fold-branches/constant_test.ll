; CHECK-NOT: @shader.buffer.store
; CHECK: ret void
define void @main() {
entry:
  br i1 false, label %never, label %end
never:
  call void @shader.buffer.store.i32(i32 0, i32 0, i1 false, i32 0, i32 undef, i32 1, i32 undef, i32 undef, i32 undef, i32 1)
  br label %end
end:
  ret void
}
