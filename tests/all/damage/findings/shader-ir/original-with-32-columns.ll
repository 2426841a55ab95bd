target datalayout = "e-m:e-p:32:32-i64:64-v48:16-v96:32-v144:16-v192:64-v288:32-v384:64-v576:64-v768:64-n32"
target triple = "dxil-pc-shadermodel6.0-compute"

; Function Attrs: convergent nounwind
define void @"\01?factors@@YA?AUPatch@@V?$InputPatch@UPoint@@$03@@V?$OutputPatch@UPoint@@$02@@I@Z"() #0 {
  %1 = call i32 @shader.primitive.id()
  %2 = add i32 %1, 1
  %3 = uitofp i32 %2 to float
  %4 = call contract float @shader.input.f32(i32 0, i32 0, i32 3)
  %5 = call contract float @shader.input.f32(i32 0, i32 1, i32 3)
  %6 = call contract float @shader.input.f32(i32 0, i32 2, i32 3)
  %7 = call contract float @shader.output.of.vertex.f32(i32 2, i32 0, i32 1)
  %8 = call contract float @shader.output.of.vertex.f32(i32 2, i32 1, i32 1)
  %9 = call contract float @shader.output.of.vertex.f32(i32 2, i32 2, i32 1)
  %10 = fadd contract float %7, %4
  %11 = fadd contract float %8, %5
  %12 = fadd contract float %9, %6
  call void @shader.output.f32(i32 4, i32 0, float %3, i32 undef)
  call void @shader.output.f32(i32 5, i32 0, float %3, i32 undef)
  call void @shader.output.f32(i32 6, i32 0, float %3, i32 undef)
  call void @shader.output.f32(i32 7, i32 0, float %3, i32 undef)

  call void @shader.output.f32(i32 9, i32 0, float %3, i32 undef)
  call void @shader.output.f32(i32 10, i32 0, float %10, i32 undef)
  call void @shader.output.f32(i32 10, i32 1, float %11, i32 2)
  call void @shader.output.f32(i32 10, i32 2, float %12, i32 undef)
  ret void
}

; Function Attrs: convergent nounwind
define void @hull() #0 {
  %1 = call i32 @shader.control.point()
  %2 = call contract float @shader.input.f32(i32 0, i32 0, i32 %1)
  %3 = call contract float @shader.input.f32(i32 0, i32 1, i32 %1)
  %4 = call contract float @shader.input.f32(i32 0, i32 2, i32 %1)
  call void @shader.output.f32(i32 2, i32 0, float %2, i32 undef)
  call void @shader.output.f32(i32 2, i32 1, float %3, i32 undef)
  call void @shader.output.f32(i32 2, i32 2, float %4, i32 undef)
  %5 = call contract float @shader.input.f32(i32 1, i32 0, i32 %1)
  %6 = call contract float @shader.input.f32(i32 1, i32 1, i32 %1)
  call void @shader.output.f32(i32 3, i32 0, float %5, i32 undef)
  call void @shader.output.f32(i32 3, i32 1, float %6, i32 undef)
  call void @shader.output.f32(i32 3, i32 1, float %6, i32 undef)
  ret void
}

; Function Attrs: nomerge nounwind willreturn memory(none)
declare i32 @shader.primitive.id() #1

; Function Attrs: nomerge nounwind willreturn memory(none)
declare float @shader.input.f32(i32, i32, i32) #1

; Function Attrs: nomerge nounwind willreturn memory(none)
declare float @shader.output.of.vertex.f32(i32, i32, i32) #1

; Function Attrs: nomerge nounwind willreturn memory(inaccessiblemem: readwrite)
declare void @shader.output.f32(i32, i32, float, i32) #2

; Function Attrs: nomerge nounwind willreturn memory(none)
declare i32 @shader.control.point() #1

attributes #0 = { convergent nounwind }
attributes #1 = { nomerge nounwind willreturn memory(none) }
attributes #2 = { nomerge nounwind willreturn memory(inaccessiblemem: readwrite) }

!shader.interface = !{!0}

!0 = !{i32 1, !"{'entries':[{'modes':{'denormals':null,'early_depth_stencil':false,'geometry':null,'mesh':null,'tessellation':{'clockwise':false,'domain':'quads','input_points':4,'output_points':3,'patch_function':'\\u0001?factors@@YA?AUPatch@@V?$InputPatch@UPoint@@$03@@V?$OutputPatch@UPoint@@$02@@I@Z','point_mode':true,'spacing':'fractional_odd'},'wave_size':null,'workgroup_size':null},'name':'hull','stage':'tessellation_control','varyings':[{'components':3,'direction':'input','interpolation':'perspective','invariant':false,'meaning':{'location':0},'name':'POSITION0','rate':'vertex','sampling':'center','scalar':'f32','semantic':['POSITION',0],'stream':0},{'components':2,'direction':'input','interpolation':'perspective','invariant':false,'meaning':{'location':1},'name':'TEXCOORD0','rate':'vertex','sampling':'center','scalar':'f32','semantic':['TEXCOORD',0],'stream':0},{'components':3,'direction':'output','interpolation':'perspective','invariant':false,'meaning':{'location':0},'name':'POSITION0','rate':'vertex','sampling':'center','scalar':'f32','semantic':['POSITION',0],'stream':0},{'components':2,'direction':'output','interpolation':'perspective','invariant':false,'meaning':{'location':1},'name':'TEXCOORD0','rate':'vertex','sampling':'center','scalar':'f32','semantic':['TEXCOORD',0],'stream':0},{'components':1,'direction':'output','interpolation':'perspective','invariant':false,'meaning':'outer_tessellation','name':'SV_TessFactor0','rate':'patch','sampling':'center','scalar':'f32','semantic':['SV_TessFactor',0],'stream':0},{'components':1,'direction':'output','interpolation':'perspective','invariant':true,'meaning':'outer_tessellation','name':'SV_TessFactor1','rate':'patch','sampling':'center','scalar':'f32','semantic':['SV_TessFactor',1],'stream':0},{'components':1,'direction':'output','interpolation':'perspective','invariant':false,'meaning':'outer_tessellation','name':'SV_TessFactor2','rate':'patch','sampling':'center','scalar':'f32','semantic':['SV_TessFactor',2],'stream':0},{'components':1,'direction':'output','interpolation':'perspective','invariant':false,'meaning':'outer_tessellation','name':'SV_TessFactor3','rate':'patch','sampling':'center','scalar':'f32','semantic':['SV_TessFactor',3],'stream':0},{'components':1,'direction':'output','interpolation':'perspective','invariant':false,'meaning':'inner_tessellation','name':'SV_InsideTessFactor0','rate':'patch','sampling':'center','scalar':'f32','semantic':['SV_InsideTessFactor',0],'stream':0},{'components':1,'direction':'output','interpolation':'perspective','invariant':false,'meaning':'inner_tessellation','name':'SV_InsideTessFactor1','rate':'patch','sampling':'center','scalar':'f32','semantic':['SV_InsideTessFactor',1],'stream':0},{'components':3,'direction':'output','interpolation':'perspective','invariant':false,'meaning':{'location':0},'name':'MIDDLE0','rate':'patch','sampling':'center','scalar':'f32','semantic':['MIDDLE',0],'stream':0}]}],'original':{'program':{'entry_points':[{'function':'hull','inputs':[{'column':0,'columns':3,'component_type':'F32','dynamic_mask':0,'indices':[0],'interpolation':'Linear','row':0,'semantic':'POSITION','stream':0,'system_value':'Arbitrary','usage_mask':7},{'column':0,'columns':2,'component_type':'F32','dynamic_mask':0,'indices':[0],'interpolation':'Linear','row':1,'semantic':'TEXCOORD','stream':0,'system_value':'Arbitrary','usage_mask':3}],'name':'hull','outputs':[{'column':0,'columns':3,'component_type':'F32','dynamic_mask':0,'indices':[0],'interpolation':'Linear','row':0,'semantic':'POSITION','stream':0,'system_value':'TessFactor','usage_mask':7},{'column':0,'columns':2,'component_type':'F32','dynamic_mask':0,'indices':[0],'interpolation':'Linear','row':1,'semantic':'TEXCOORD','stream':0,'system_value':'Arbitrary','usage_mask':3}],'patch_or_primitive':[{'column':3,'columns':1,'component_type':'F32','dynamic_mask':0,'indices':[0,1,2,3],'interpolation':'Undefined','row':0,'semantic':'SV_TessFactor','stream':0,'system_value':'TessFactor','usage_mask':1},{'column':3,'columns':32,'component_type':'F32','dynamic_mask':0,'indices':[0,1],'interpolation':'Undefined','row':4,'semantic':'SV_InsideTessFactor','stream':0,'system_value':'InsideTessFactor','usage_mask':1},{'column':0,'columns':3,'component_type':'F32','dynamic_mask':0,'indices':[0],'interpolation':'Undefined','row':0,'semantic':'MIDDLE','stream':0,'system_value':'Arbitrary','usage_mask':7}],'stage':{'Hull':{'domain':'Quad','input_control_points':4,'max_tess_factor':12.5,'output':'Point','output_control_points':3,'partitioning':'FractionalOdd','patch_function':'\\u0001?factors@@YA?AUPatch@@V?$InputPatch@UPoint@@$03@@V?$OutputPatch@UPoint@@$02@@I@Z'}}}],'kind':'Hull','native_16_bit':false,'resources':[],'shader_model':{'major':6,'minor':1},'uavs_may_alias':true,'validator':{'major':1,'minor':8},'view_id_state':[6,6,0,1,2,4,0,16,32,24,8947848,1,2,4,0,0,0]}},'resources':[],'spec_constants':[]}"}
