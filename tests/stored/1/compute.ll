target datalayout = "e-m:e-p:32:32-i64:64-n32"
target triple = "dxil-pc-shadermodel6.0-compute"

define void @main() #0 {
  %1 = call i32 @shader.thread.index.in.group()
  %2 = shl i32 %1, 2
  %3 = call { float, float, float, float, i32 } @shader.buffer.load.f32(i32 0, i32 0, i1 false, i32 %2, i32 undef, i32 1)
  %4 = extractvalue { float, float, float, float, i32 } %3, 0
  %5 = fmul contract float %4, 2.000000e+00
  call void @shader.buffer.store.f32(i32 0, i32 0, i1 false, i32 %2, i32 undef, float %5, float undef, float undef, float undef, i32 1)
  ret void
}

declare i32 @shader.thread.index.in.group() #1

declare { float, float, float, float, i32 } @shader.buffer.load.f32(i32, i32, i1, i32, i32, i32) #2

declare void @shader.buffer.store.f32(i32, i32, i1, i32, i32, float, float, float, float, i32) #3

attributes #0 = { convergent nounwind }
attributes #1 = { nomerge nounwind willreturn memory(none) }
attributes #2 = { nomerge nounwind willreturn memory(inaccessiblemem: read) }
attributes #3 = { nomerge nounwind willreturn memory(inaccessiblemem: readwrite) }

!shader.interface = !{!0}

!0 = !{i32 1, !"{'entries':[{'name':'main','stage':'compute','varyings':[],'modes':{'workgroup_size':[4,1,1],'wave_size':null,'early_depth_stencil':false,'denormals':null,'geometry':null,'tessellation':null,'mesh':null}}],'resources':[{'name':'Data','binding':{'descriptor':{'set':0,'binding':1}},'count':1,'kind':'buffer','access':'read_write','coherent':false,'rasterizer_ordered':false}],'spec_constants':[{'id':0,'name':'FACTOR','kind':'float','bits':32,'value':1073741824,'patchable':false}]}"}
