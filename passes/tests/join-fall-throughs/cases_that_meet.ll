; CHECK: @main
; CHECK-NOT: switch
; CHECK: ret void
define void @main() {
entry:
  %id = call i32 @shader.thread.id(i32 0)
  switch i32 %id, label %exit [ i32 1, label %first  i32 2, label %second  i32 3, label %third ]
first:
  br label %both
second:
  br label %both
both:
  %which = phi i32 [ 1, %first ], [ 2, %second ]
  br label %third
third:
  %value = phi i32 [ 0, %entry ], [ %which, %both ]
  call void @shader.buffer.store.i32(i32 0, i32 0, i1 false, i32 0, i32 undef, i32 %value, i32 undef, i32 undef, i32 undef, i32 1)
  br label %exit
exit:
  ret void
}
