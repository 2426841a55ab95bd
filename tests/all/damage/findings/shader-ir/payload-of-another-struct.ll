target datalayout = "e-m:e-p:32:32-i64:64-n32"
target triple = "dxil-pc-shadermodel6.0-compute"

%struct.RayData_1i = type { i32 }
%struct.RayData_1f1i = type { double, i32 }

; Function Attrs: convergent nounwind
define void @main(ptr byref(%struct.RayData_1i) %0, ptr byref(%struct.RayData_1f1i) %1) #0 {
  %3 = alloca %struct.RayData_1i, align 8
  %4 = getelementptr %struct.RayData_1i, ptr %0, i32 0, i32 0
  %5 = load i32, ptr %4, align 4
  %6 = getelementptr %struct.RayData_1f1i, ptr %1, i32 0, i32 0
  %7 = load double, ptr %1, align 4
  %8 = getelementptr %struct.RayData_1f1i, ptr %1, i32 0, i32 1
  %9 = load i32, ptr %8, align 4
  %10 = sitofp i32 %9 to double
  %11 = fmul contract double %10, %7
  %12 = call i32 @llvm.fptoui.sat.i32.f64(double %11)
  %13 = add i32 0, %12
  br label %14

14:                                               ; preds = %20, %2
  %15 = phi i32 [ %13, %2 ], [ %23, %20 ]
  %16 = phi i32 [ 0, %2 ], [ %24, %20 ]
  %17 = call i32 @shader.hit.kind()
  %18 = sub i32 %17, 5
  %19 = icmp ult i32 %16, %18
  br i1 %19, label %20, label %25

20:                                               ; preds = %14
  %21 = getelementptr %struct.RayData_1i, ptr %3, i32 0, i32 0
  store i32 %15, ptr %21, align 4
  call void @shader.ray.call.struct.RayData_1i(i32 0, ptr %6)
  %22 = getelementptr %struct.RayData_1i, ptr %3, i32 0, i32 0
  %23 = load i32, ptr %0, align 4
  %24 = add i32 %16, 1
  br label %14

25:                                               ; preds = %14
  %26 = getelementptr %struct.RayData_1i, ptr %0, i32 0, i32 0
  store i32 zeroinitializer, ptr %4, align 4
  ret void
}

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.fptoui.sat.i32.f64(double) #1

; Function Attrs: nomerge nounwind willreturn memory(none)
declare i32 @shader.hit.kind() #2

; Function Attrs: convergent nomerge nounwind
declare void @shader.ray.call.struct.RayData_1i(i32, ptr) #3

attributes #0 = { convergent nounwind }
attributes #1 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { nomerge nounwind willreturn memory(none) }
attributes #3 = { convergent nomerge nounwind }

!shader.interface = !{!0}
!shader.types = !{!1}

!0 = !{i32 1, !"{'entries':[{'name':'main','stage':'closest_hit','varyings':[],'modes':{'workgroup_size':null,'wave_size':null,'early_depth_stencil':false,'denormals':null,'geometry':null,'tessellation':null,'mesh':null}}],'resources':[],'spec_constants':[]}"}
!1 = !{%struct.RayData_1i undef}
