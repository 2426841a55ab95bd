; CHECK: [[MERGED:%.*]] = phi i32 [ 1, %first ], [ 2, %more ]
; CHECK-NEXT: br label %second
; CHECK: phi i32 [ 0, %entry ], [ [[MERGED]], %{{.*}} ]
define void @main() {
entry:
  %id = call i32 @shader.thread.id(i32 0)
  switch i32 %id, label %exit [ i32 1, label %first  i32 2, label %second ]
first:
  %c = call i1 @shader.wave.is.first()
  br i1 %c, label %second, label %more
more:
  br label %second
second:
  %value = phi i32 [ 0, %entry ], [ 1, %first ], [ 2, %more ]
  call void @shader.buffer.store.i32(i32 0, i32 0, i1 false, i32 0, i32 undef, i32 %value, i32 undef, i32 undef, i32 undef, i32 1)
  br label %exit
exit:
  ret void
}
