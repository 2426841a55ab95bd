target datalayout = "e-m:e-p:32:32-i64:64-n32"
target triple = "dxil-pc-shadermodel6.0-compute"

define void @main() #0 {
  %1 = alloca [1 x float], align 4
  br label %2

2:                                                ; preds = %0
  %3 = call contract float @shader.input.f32(i32 5, i32 0, i32 0)
  %4 = getelementptr [1 x float], ptr %1, i32 0, i32 0
  store float %3, ptr %4, align 4
  br label %5

5:                                                ; preds = %2
  %6 = getelementptr [1 x float], ptr %1, i32 0, i32 0
  %7 = load float, ptr %6, align 4
  %8 = freeze float %7
  call void @shader.output.f32(i32 1, i32 0, float %8, i32 undef)
  ret void
}

declare i32 @shader.control.point() #1

declare float @shader.input.f32(i32, i32, i32) #1

declare void @shader.output.f32(i32, i32, float, i32) #2

define void @main_patch() #0 {
  %1 = alloca [2 x float], align 4
  %2 = alloca [4 x float], align 4
  %3 = alloca [1 x float], align 4
  br label %4

4:                                                ; preds = %0
  %5 = getelementptr [1 x float], ptr %3, i32 0, i32 0
  store float 2.000000e+00, ptr %5, align 4
  %6 = getelementptr [4 x float], ptr %2, i32 0, i32 0
  store float 1.000000e+00, ptr %6, align 4
  %7 = getelementptr [2 x float], ptr %1, i32 0, i32 0
  store float 1.000000e+00, ptr %7, align 4
  br label %8

8:                                                ; preds = %4
  %9 = getelementptr [1 x float], ptr %3, i32 0, i32 0
  %10 = load float, ptr %9, align 4
  %11 = freeze float %10
  call void @shader.output.f32(i32 2, i32 0, float %11, i32 undef)
  %12 = getelementptr [4 x float], ptr %2, i32 0, i32 0
  %13 = load float, ptr %12, align 4
  %14 = freeze float %13
  %15 = getelementptr [4 x float], ptr %2, i32 0, i32 1
  %16 = load float, ptr %15, align 4
  %17 = freeze float %16
  %18 = getelementptr [4 x float], ptr %2, i32 0, i32 2
  %19 = load float, ptr %18, align 4
  %20 = freeze float %19
  %21 = getelementptr [4 x float], ptr %2, i32 0, i32 3
  %22 = load float, ptr %21, align 4
  %23 = freeze float %22
  call void @shader.output.f32(i32 3, i32 0, float %14, i32 undef)
  call void @shader.output.f32(i32 3, i32 1, float %17, i32 undef)
  call void @shader.output.f32(i32 3, i32 2, float %20, i32 undef)
  call void @shader.output.f32(i32 3, i32 3, float %23, i32 undef)
  %24 = getelementptr [2 x float], ptr %1, i32 0, i32 0
  %25 = load float, ptr %24, align 4
  %26 = freeze float %25
  %27 = getelementptr [2 x float], ptr %1, i32 0, i32 1
  %28 = load float, ptr %27, align 4
  %29 = freeze float %28
  call void @shader.output.f32(i32 4, i32 0, float %26, i32 undef)
  call void @shader.output.f32(i32 4, i32 1, float %29, i32 undef)
  ret void
}

attributes #0 = { convergent nounwind }
attributes #1 = { nomerge nounwind willreturn memory(none) }
attributes #2 = { nomerge nounwind willreturn memory(inaccessiblemem: readwrite) }

!shader.interface = !{!0}

!0 = !{i32 1, !"{'entries':[{'name':'main','stage':'tessellation_control','varyings':[{'name':'Position','direction':'output','rate':'vertex','meaning':'position','semantic':null,'scalar':'f32','components':4,'interpolation':'perspective','sampling':'center','stream':0,'invariant':false},{'name':'b','direction':'output','rate':'vertex','meaning':{'location':0},'semantic':null,'scalar':'f32','components':1,'interpolation':'perspective','sampling':'center','stream':0,'invariant':false},{'name':'c','direction':'output','rate':'patch','meaning':{'location':1},'semantic':null,'scalar':'f32','components':1,'interpolation':'perspective','sampling':'center','stream':0,'invariant':false},{'name':'gl_TessLevelOuter','direction':'output','rate':'patch','meaning':'outer_tessellation','semantic':null,'scalar':'f32','components':4,'interpolation':'perspective','sampling':'center','stream':0,'invariant':false},{'name':'gl_TessLevelInner','direction':'output','rate':'patch','meaning':'inner_tessellation','semantic':null,'scalar':'f32','components':2,'interpolation':'perspective','sampling':'center','stream':0,'invariant':false},{'name':'a','direction':'input','rate':'vertex','meaning':{'location':0},'semantic':null,'scalar':'f32','components':1,'interpolation':'perspective','sampling':'center','stream':0,'invariant':false}],'modes':{'workgroup_size':null,'wave_size':null,'early_depth_stencil':false,'denormals':null,'geometry':null,'tessellation':{'domain':'quads','spacing':'fractional_odd','clockwise':true,'point_mode':false,'input_points':1,'output_points':1,'patch_function':'main_patch'},'mesh':null}}],'resources':[],'spec_constants':[]}"}
