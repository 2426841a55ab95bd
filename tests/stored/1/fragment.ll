target datalayout = "e-m:e-p:32:32-i64:64-n32"
target triple = "dxil-pc-shadermodel6.0-compute"

define void @main() #0 {
  %1 = call contract float @shader.input.f32(i32 2, i32 0, i32 undef)
  %2 = call { float, float, float, float, i32 } @shader.compare.f32(i32 0, i32 1, i1 false, i32 1, i32 1, i1 false, float %1, float %1, float undef, float undef, i32 0, i32 0, i32 undef, float %1, float undef)
  %3 = extractvalue { float, float, float, float, i32 } %2, 0
  %4 = call i32 @shader.atomic.add.i32(i32 2, i32 0, i1 false, i32 0, i32 0, i32 undef, i32 1)
  call void @shader.output.f32(i32 0, i32 0, float %3, i32 undef)
  call void @shader.output.f32(i32 1, i32 0, float %1, i32 undef)
  ret void
}

declare float @shader.input.f32(i32, i32, i32) #1

declare { float, float, float, float, i32 } @shader.compare.f32(i32, i32, i1, i32, i32, i1, float, float, float, float, i32, i32, i32, float, float) #2

declare i32 @shader.atomic.add.i32(i32, i32, i1, i32, i32, i32, i32) #3

declare void @shader.output.f32(i32, i32, float, i32) #3

attributes #0 = { convergent nounwind }
attributes #1 = { nomerge nounwind willreturn memory(none) }
attributes #2 = { convergent nomerge nounwind willreturn memory(none) }
attributes #3 = { nomerge nounwind willreturn memory(inaccessiblemem: readwrite) }

!shader.interface = !{!0}

!0 = !{i32 1, !"{'entries':[{'name':'main','stage':'fragment','varyings':[{'name':'light','direction':'output','rate':'vertex','meaning':{'target':0},'semantic':null,'scalar':'f32','components':1,'interpolation':'perspective','sampling':'center','stream':0,'invariant':false},{'name':'gl_FragDepth','direction':'output','rate':'vertex','meaning':'depth','semantic':null,'scalar':'f32','components':1,'interpolation':'perspective','sampling':'center','stream':0,'invariant':false},{'name':'u','direction':'input','rate':'vertex','meaning':{'location':0},'semantic':null,'scalar':'f32','components':1,'interpolation':'no_perspective','sampling':'centroid','stream':0,'invariant':false}],'modes':{'workgroup_size':null,'wave_size':null,'early_depth_stencil':false,'denormals':null,'geometry':null,'tessellation':null,'mesh':null}}],'resources':[{'name':'shadows','binding':{'descriptor':{'set':0,'binding':1}},'count':2,'kind':{'image':{'shape':'d2','texel':'f32','channels':4,'range':'any'}},'access':'read_only','coherent':false,'rasterizer_ordered':false},{'name':'shadows','binding':{'descriptor':{'set':0,'binding':1}},'count':2,'kind':{'sampler':{'compare':true}},'access':'read_only','coherent':false,'rasterizer_ordered':false},{'name':'counts','binding':{'descriptor':{'set':1,'binding':0}},'count':1,'kind':{'image':{'shape':'d2','texel':'u32','channels':1,'range':'any'}},'access':'read_write','coherent':true,'rasterizer_ordered':false}],'spec_constants':[]}"}
