target datalayout = "e-m:e-p:32:32-i64:64-n32"
target triple = "dxil-pc-shadermodel6.0-compute"

define void @main() #0 {
  %1 = call contract float @shader.domain.location(i8 0)
  %2 = call contract float @shader.input.f32(i32 1, i32 0, i32 0)
  %3 = call contract float @shader.input.f32(i32 2, i32 0, i32 undef)
  call void @shader.output.f32(i32 3, i32 0, float %1, i32 undef)
  call void @shader.output.f32(i32 3, i32 1, float %2, i32 undef)
  call void @shader.output.f32(i32 3, i32 2, float %3, i32 undef)
  call void @shader.output.f32(i32 3, i32 3, float 1.000000e+00, i32 undef)
  ret void
}

declare float @shader.domain.location(i8) #1

declare float @shader.input.f32(i32, i32, i32) #1

declare void @shader.output.f32(i32, i32, float, i32) #2

attributes #0 = { convergent nounwind }
attributes #1 = { nomerge nounwind willreturn memory(none) }
attributes #2 = { nomerge nounwind willreturn memory(inaccessiblemem: readwrite) }

!shader.interface = !{!0}

!0 = !{i32 1, !"{'entries':[{'name':'main','stage':'tessellation_evaluation','varyings':[{'name':'Position','direction':'input','rate':'vertex','meaning':'position','semantic':null,'scalar':'f32','components':4,'interpolation':'perspective','sampling':'center','stream':0,'invariant':false},{'name':'b','direction':'input','rate':'vertex','meaning':{'location':0},'semantic':null,'scalar':'f32','components':1,'interpolation':'perspective','sampling':'center','stream':0,'invariant':false},{'name':'c','direction':'input','rate':'patch','meaning':{'location':1},'semantic':null,'scalar':'f32','components':1,'interpolation':'perspective','sampling':'center','stream':0,'invariant':false},{'name':'gl_Position','direction':'output','rate':'vertex','meaning':'position','semantic':null,'scalar':'f32','components':4,'interpolation':'perspective','sampling':'center','stream':0,'invariant':false}],'modes':{'workgroup_size':null,'wave_size':null,'early_depth_stencil':false,'denormals':null,'geometry':null,'tessellation':{'domain':'quads','spacing':'fractional_odd','clockwise':true,'point_mode':false,'input_points':1,'output_points':1,'patch_function':null},'mesh':null}}],'resources':[],'spec_constants':[]}"}
