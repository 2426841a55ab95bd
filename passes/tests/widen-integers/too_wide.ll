; ERROR: DXIL has no integer type for
define void @main() {
entry:
  %id = call i32 @shader.thread.id(i32 0)
  %wide = zext i32 %id to i128
  %square = mul i128 %wide, %wide
  %word = trunc i128 %square to i32
  call void @shader.buffer.store.i32(i32 0, i32 0, i1 false, i32 0, i32 undef, i32 %word, i32 undef, i32 undef, i32 undef, i32 1)
  ret void
}
