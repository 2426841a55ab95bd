; CHECK: add i16
define void @main() {
entry:
  %id = call i32 @shader.thread.id(i32 0)
  %byte = trunc i32 %id to i8
  %short = sext i8 %byte to i16
  %sum = add i16 %short, 1
  call void @shader.buffer.store.i16(i32 0, i32 0, i1 false, i32 0, i32 undef, i16 %sum, i16 undef, i16 undef, i16 undef, i32 1)
  ret void
}
