; CHECK: join:
; CHECK-NEXT: phi i32 [ %{{.*}}, %entry ], [ %{{.*}}, %other ]
; CHECK-NEXT: @shader.buffer.store
define void @main() {
entry:
  %id = call i32 @shader.thread.id(i32 0)
  %c = icmp eq i32 %id, 1
  %a = call {i32, i32, i32, i32} @shader.wave.ballot(i1 %c)
  br i1 %c, label %other, label %join
other:
  %b = call {i32, i32, i32, i32} @shader.wave.ballot(i1 true)
  br label %join
join:
  %both = phi {i32, i32, i32, i32} [%a, %entry], [%b, %other]
  %y = extractvalue {i32, i32, i32, i32} %both, 1
  call void @shader.buffer.store.i32(i32 0, i32 0, i1 false, i32 0, i32 undef, i32 %y, i32 undef, i32 undef, i32 undef, i32 1)
  ret void
}
