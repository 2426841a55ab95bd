; CHECK: @shader.buffer.load.i32(i32 0, i32 0, i1 false, i32 8, i32 undef, i32 4)
; CHECK: @shader.buffer.load.i32(i32 0, i32 0, i1 false, i32 24, i32 undef, i32 2)
; CHECK: @shader.double.make
; CHECK: @shader.double.split
; CHECK: @shader.buffer.store.i32(i32 0, i32 0, i1 false, i32 0, i32 undef, i32 %{{.*}}, i32 %{{.*}}, i32 undef, i32 undef, i32 2)
define void @main() {
  %all = call {double, double, double, double, i32} @shader.buffer.load.f64(i32 0, i32 0, i1 false, i32 8, i32 undef, i32 3)
  %third = extractvalue {double, double, double, double, i32} %all, 2
  call void @shader.buffer.store.f64(i32 0, i32 0, i1 false, i32 0, i32 undef, double %third, double undef, double undef, double undef, i32 1)
  ret void
}
