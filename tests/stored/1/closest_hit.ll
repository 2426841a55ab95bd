target datalayout = "e-m:e-p:32:32-i64:64-n32"
target triple = "dxil-pc-shadermodel6.0-compute"

%struct.RayData_1f = type { float }
%struct.RayData_2f = type { float, float }

define void @main(ptr byref(%struct.RayData_1f) %0, ptr byref(%struct.RayData_2f) %1) #0 {
  %3 = alloca %struct.RayData_1f, align 8
  %4 = getelementptr %struct.RayData_1f, ptr %0, i32 0, i32 0
  %5 = load float, ptr %4, align 4
  %6 = getelementptr %struct.RayData_2f, ptr %1, i32 0, i32 0
  %7 = load float, ptr %6, align 4
  %8 = getelementptr %struct.RayData_2f, ptr %1, i32 0, i32 1
  %9 = load float, ptr %8, align 4
  %10 = call contract { float, float, float, float } @shader.uniform.row.f32(i32 0, i32 0, i1 false, i32 0)
  %11 = extractvalue { float, float, float, float } %10, 0
  %12 = getelementptr %struct.RayData_1f, ptr %3, i32 0, i32 0
  store float %7, ptr %12, align 4
  call void @shader.ray.trace.struct.RayData_1f(i32 1, i32 0, i1 false, i32 0, i32 255, i32 0, i32 0, i32 0, float 0.000000e+00, float 0.000000e+00, float 0.000000e+00, float 0.000000e+00, float 1.000000e+00, float 1.000000e+00, float 1.000000e+00, float %11, ptr %3)
  %13 = getelementptr %struct.RayData_1f, ptr %3, i32 0, i32 0
  %14 = load float, ptr %13, align 4
  %15 = getelementptr %struct.RayData_1f, ptr %0, i32 0, i32 0
  store float %14, ptr %15, align 4
  ret void
}

declare { float, float, float, float } @shader.uniform.row.f32(i32, i32, i1, i32) #1

declare void @shader.ray.trace.struct.RayData_1f(i32, i32, i1, i32, i32, i32, i32, i32, float, float, float, float, float, float, float, float, ptr) #2

attributes #0 = { convergent nounwind }
attributes #1 = { nomerge nounwind willreturn memory(none) }
attributes #2 = { convergent nomerge nounwind }

!shader.interface = !{!0}
!shader.types = !{!1}

!0 = !{i32 1, !"{'entries':[{'name':'main','stage':'closest_hit','varyings':[],'modes':{'workgroup_size':null,'wave_size':null,'early_depth_stencil':false,'denormals':null,'geometry':null,'tessellation':null,'mesh':null}}],'resources':[{'name':'Record','binding':'shader_record','count':1,'kind':{'uniforms':{'size':16}},'access':'read_only','coherent':false,'rasterizer_ordered':false},{'name':'scene','binding':{'descriptor':{'set':0,'binding':0}},'count':1,'kind':'acceleration_structure','access':'read_only','coherent':false,'rasterizer_ordered':false}],'spec_constants':[]}"}
!1 = !{%struct.RayData_1f undef}
