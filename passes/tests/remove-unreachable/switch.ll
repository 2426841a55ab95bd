; CHECK: br i1 %{{.*}}, label %zero, label %join
; CHECK: phi i32 {{.*}}[ 7, %entry ]
; CHECK-NOT: unreachable
define void @main() {
entry:
  %id = call i32 @shader.thread.id(i32 0)
  switch i32 %id, label %never [i32 0, label %zero i32 1, label %join]
zero:
  br label %join
join:
  %v = phi i32 [7, %entry], [8, %zero]
  call void @shader.buffer.store.i32(i32 0, i32 0, i1 false, i32 0, i32 undef, i32 %v, i32 undef, i32 undef, i32 undef, i32 1)
  ret void
never:
  unreachable
}
