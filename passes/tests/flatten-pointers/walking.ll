; A pointer that walks a table of bytes, and a 64-bit store over two words.
; CHECK: @table = internal constant [4 x i32] [i32 1, i32 2, i32 255, i32 4]
; CHECK: alloca [4 x i32]
; CHECK-COUNT-2: store i32
; CHECK: phi i32 [ 0, %entry ]
; CHECK: icmp eq i32 %{{.*}}, 4
@table = internal constant [2 x [2 x i8]] [[2 x i8] [i8 1, i8 2], [2 x i8] [i8 -1, i8 4]]
define void @main() {
entry:
  %id = call i32 @shader.thread.id(i32 0)
  %words = alloca {i32, [3 x i32]}
  %wide = zext i32 %id to i64
  store i64 %wide, ptr %words
  br label %loop
loop:
  %p = phi ptr [@table, %entry], [%next, %loop]
  %byte = load i8, ptr %p
  %slot = getelementptr i32, ptr %words, i8 %byte
  %word = load i32, ptr %slot
  call void @shader.buffer.store.i32(i32 0, i32 0, i1 false, i32 0, i32 undef, i32 %word, i32 undef, i32 undef, i32 undef, i32 1)
  %next = getelementptr i8, ptr %p, i32 1
  %done = icmp eq ptr %next, getelementptr (i8, ptr @table, i32 4)
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
