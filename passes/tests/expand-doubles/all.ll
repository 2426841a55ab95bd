; CHECK-LABEL: define void @main
; CHECK-NOT: {{call double @llvm.(sqrt|floor|roundeven)|frem|@shader.dot|i64}}
; CHECK: ret void
define void @main() {
entry:
  %id = call i32 @shader.thread.id(i32 0)
  %x = uitofp i32 %id to double
  %root = call double @llvm.sqrt.f64(double %x)
  %floor = call double @llvm.floor.f64(double %root)
  %round = call double @llvm.roundeven.f64(double %root)
  %dot = call double @shader.dot2.f64(double %x, double %root, double %floor, double %round)
  %rest = frem double %dot, %x
  %float = fptrunc double %rest to float
  call void @shader.buffer.store.f32(i32 0, i32 0, i1 false, i32 0, i32 undef, float %float, float undef, float undef, float undef, i32 1)
  ret void
}
