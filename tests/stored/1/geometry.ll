target datalayout = "e-m:e-p:32:32-i64:64-n32"
target triple = "dxil-pc-shadermodel6.0-compute"

define void @main() #0 {
  %1 = call contract float @shader.input.f32(i32 2, i32 0, i32 1)
  %2 = call i32 @shader.geometry.instance()
  call void @shader.output.f32(i32 0, i32 0, float %1, i32 undef)
  call void @shader.output.f32(i32 0, i32 1, float %1, i32 undef)
  call void @shader.output.f32(i32 0, i32 2, float %1, i32 undef)
  call void @shader.output.f32(i32 0, i32 3, float %1, i32 undef)
  call void @shader.output.i32(i32 1, i32 0, i32 %2, i32 undef)
  call void @shader.emit.vertex(i8 0)
  call void @shader.end.primitive(i8 0)
  ret void
}

declare float @shader.input.f32(i32, i32, i32) #1

declare i32 @shader.geometry.instance() #1

declare void @shader.output.f32(i32, i32, float, i32) #2

declare void @shader.output.i32(i32, i32, i32, i32) #2

declare void @shader.emit.vertex(i8) #2

declare void @shader.end.primitive(i8) #2

attributes #0 = { convergent nounwind }
attributes #1 = { nomerge nounwind willreturn memory(none) }
attributes #2 = { nomerge nounwind willreturn memory(inaccessiblemem: readwrite) }

!shader.interface = !{!0}

!0 = !{i32 1, !"{'entries':[{'name':'main','stage':'geometry','varyings':[{'name':'gl_Position','direction':'output','rate':'vertex','meaning':'position','semantic':null,'scalar':'f32','components':4,'interpolation':'perspective','sampling':'center','stream':0,'invariant':false},{'name':'gl_Layer','direction':'output','rate':'vertex','meaning':'layer','semantic':null,'scalar':'u32','components':1,'interpolation':'perspective','sampling':'center','stream':0,'invariant':false},{'name':'gl_in.gl_Position','direction':'input','rate':'vertex','meaning':'position','semantic':null,'scalar':'f32','components':4,'interpolation':'perspective','sampling':'center','stream':0,'invariant':false},{'name':'gl_in.gl_ClipDistance','direction':'input','rate':'vertex','meaning':'clip_distance','semantic':null,'scalar':'f32','components':1,'interpolation':'perspective','sampling':'center','stream':0,'invariant':false},{'name':'gl_in.gl_CullDistance','direction':'input','rate':'vertex','meaning':'cull_distance','semantic':null,'scalar':'f32','components':1,'interpolation':'perspective','sampling':'center','stream':0,'invariant':false}],'modes':{'workgroup_size':null,'wave_size':null,'early_depth_stencil':false,'denormals':null,'geometry':{'input':'lines','output':'points','max_vertices':1,'instances':2},'tessellation':null,'mesh':null}}],'resources':[],'spec_constants':[]}"}
