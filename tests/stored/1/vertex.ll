target datalayout = "e-m:e-p:32:32-i64:64-n32"
target triple = "dxil-pc-shadermodel6.0-compute"

define void @main() #0 {
  %1 = call contract float @shader.input.f32(i32 3, i32 0, i32 undef)
  %2 = call contract { float, float, float, float } @shader.uniform.row.f32(i32 0, i32 0, i1 false, i32 0)
  %3 = extractvalue { float, float, float, float } %2, 0
  %4 = fmul contract float %1, %3
  %5 = call i32 @shader.input.i32(i32 4, i32 0, i32 undef)
  %6 = call { i32, i32, i32, i32 } @shader.uniform.row.i32(i32 1, i32 0, i1 false, i32 0)
  %7 = extractvalue { i32, i32, i32, i32 } %6, 0
  %8 = add i32 %5, %7
  call void @shader.output.f32(i32 0, i32 0, float %4, i32 undef)
  call void @shader.output.f32(i32 0, i32 1, float %4, i32 undef)
  call void @shader.output.f32(i32 0, i32 2, float %4, i32 undef)
  call void @shader.output.f32(i32 0, i32 3, float %4, i32 undef)
  call void @shader.output.f32(i32 1, i32 0, float %1, i32 undef)
  call void @shader.output.i32(i32 2, i32 0, i32 %8, i32 undef)
  ret void
}

declare float @shader.input.f32(i32, i32, i32) #1

declare { float, float, float, float } @shader.uniform.row.f32(i32, i32, i1, i32) #1

declare i32 @shader.input.i32(i32, i32, i32) #1

declare { i32, i32, i32, i32 } @shader.uniform.row.i32(i32, i32, i1, i32) #1

declare void @shader.output.f32(i32, i32, float, i32) #2

declare void @shader.output.i32(i32, i32, i32, i32) #2

attributes #0 = { convergent nounwind }
attributes #1 = { nomerge nounwind willreturn memory(none) }
attributes #2 = { nomerge nounwind willreturn memory(inaccessiblemem: readwrite) }

!shader.interface = !{!0}

!0 = !{i32 1, !"{'entries':[{'name':'main','stage':'vertex','varyings':[{'name':'gl_Position','direction':'output','rate':'vertex','meaning':'position','semantic':null,'scalar':'f32','components':4,'interpolation':'perspective','sampling':'center','stream':0,'invariant':true},{'name':'gl_ClipDistance','direction':'output','rate':'vertex','meaning':'clip_distance','semantic':null,'scalar':'f32','components':1,'interpolation':'perspective','sampling':'center','stream':0,'invariant':false},{'name':'number','direction':'output','rate':'vertex','meaning':{'location':0},'semantic':null,'scalar':'i32','components':1,'interpolation':'perspective','sampling':'center','stream':0,'invariant':false},{'name':'x','direction':'input','rate':'vertex','meaning':{'location':0},'semantic':null,'scalar':'f32','components':1,'interpolation':'perspective','sampling':'center','stream':0,'invariant':false},{'name':'gl_VertexIndex','direction':'input','rate':'vertex','meaning':'vertex_id','semantic':null,'scalar':'u32','components':1,'interpolation':'perspective','sampling':'center','stream':0,'invariant':false}],'modes':{'workgroup_size':null,'wave_size':null,'early_depth_stencil':false,'denormals':null,'geometry':null,'tessellation':null,'mesh':null}}],'resources':[{'name':'Push','binding':'push_constants','count':1,'kind':{'uniforms':{'size':16}},'access':'read_only','coherent':false,'rasterizer_ordered':false},{'name':'','binding':'runtime_data','count':1,'kind':{'uniforms':{'size':16}},'access':'read_only','coherent':false,'rasterizer_ordered':false}],'spec_constants':[]}"}
