target datalayout = "e-m:e-p:32:32-i64:64-v48:16-v96:32-v144:16-v192:64-v288:32-v384:64-v576:64-v768:64-n32"
target triple = "dxil-pc-shadermodel6.0-compute"

; Function Attrs: convergent nounwind
define void @"\01?factors@@YA?AUPatch@@V?$InputPatch@UPoint@@$03@@V?$OutputPatch@UPoint@@$02@@I@Z"() #0 {
  %1 = call i32 @shader.view.id()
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
  call void @shader.output.f32(i32 8, i32 0, float %3, i32 undef)
  call void @shader.output.f32(i32 9, i32 0, float %3, i32 undef)
  call void @shader.output.f32(i32 10, i32 0, float %10, i32 undef)
  call void @shader.output.f32(i32 10, i32 1, float %11, i32 undef)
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
  ret void
}

; Function Attrs: nomerge nounwind willreturn memory(none)
declare i32 @shader.view.id() #1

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

!0 = !{i32 1, !"{'entries':[{'name':'hull','stage':'tessellation_control','varyings':[{'name':'POSITION0','direction':'input','rate':'vertex','meaning':{'location':0},'semantic':['POSITION',0],'scalar':'f32','components':3,'interpolation':'perspective','sampling':'center','stream':0,'invariant':false},{'name':'TEXCOORD0','direction':'input','rate':'vertex','meaning':{'location':1},'semantic':['TEXCOORD',0],'scalar':'f32','components':2,'interpolation':'perspective','sampling':'center','stream':0,'invariant':false},{'name':'POSITION0','direction':'output','rate':'vertex','meaning':{'location':0},'semantic':['POSITION',0],'scalar':'f32','components':3,'interpolation':'perspective','sampling':'center','stream':0,'invariant':false},{'name':'TEXCOORD0','direction':'output','rate':'vertex','meaning':{'location':1},'semantic':['TEXCOORD',0],'scalar':'f32','components':2,'interpolation':'perspective','sampling':'center','stream':0,'invariant':false},{'name':'SV_TessFactor0','direction':'output','rate':'patch','meaning':'outer_tessellation','semantic':['SV_TessFactor',0],'scalar':'f32','components':1,'interpolation':'perspective','sampling':'center','stream':0,'invariant':false},{'name':'SV_TessFactor1','direction':'output','rate':'patch','meaning':'outer_tessellation','semantic':['SV_TessFactor',1],'scalar':'f32','components':1,'interpolation':'perspective','sampling':'center','stream':0,'invariant':false},{'name':'SV_TessFactor2','direction':'output','rate':'patch','meaning':'outer_tessellation','semantic':['SV_TessFactor',2],'scalar':'f32','components':1,'interpolation':'perspective','sampling':'center','stream':0,'invariant':false},{'name':'SV_TessFactor3','direction':'output','rate':'patch','meaning':'outer_tessellation','semantic':['SV_TessFactor',3],'scalar':'f32','components':1,'interpolation':'perspective','sampling':'center','stream':0,'invariant':false},{'name':'SV_InsideTessFactor0','direction':'output','rate':'patch','meaning':'inner_tessellation','semantic':['SV_InsideTessFactor',0],'scalar':'f32','components':1,'interpolation':'perspective','sampling':'center','stream':0,'invariant':false},{'name':'SV_InsideTessFactor1','direction':'output','rate':'patch','meaning':'inner_tessellation','semantic':['SV_InsideTessFactor',1],'scalar':'f32','components':1,'interpolation':'perspective','sampling':'center','stream':0,'invariant':false},{'name':'MIDDLE0','direction':'output','rate':'patch','meaning':{'location':0},'semantic':['MIDDLE',0],'scalar':'f32','components':3,'interpolation':'perspective','sampling':'center','stream':0,'invariant':false}],'modes':{'workgroup_size':null,'wave_size':null,'early_depth_stencil':false,'denormals':null,'geometry':null,'tessellation':{'domain':'quads','spacing':'fractional_odd','clockwise':false,'point_mode':true,'input_points':4,'output_points':3,'patch_function':'\\u0001?factors@@YA?AUPatch@@V?$InputPatch@UPoint@@$03@@V?$OutputPatch@UPoint@@$02@@I@Z'},'mesh':null}}],'resources':[],'spec_constants':[],'original':{'program':{'kind':'Hull','shader_model':{'major':6,'minor':1},'validator':{'major':1,'minor':8},'native_16_bit':false,'uavs_may_alias':true,'resources':[],'entry_points':[{'name':'hull','function':'hull','stage':{'Hull':{'patch_function':'\\u0001?factors@@YA?AUPatch@@V?$InputPatch@UPoint@@$03@@V?$OutputPatch@UPoint@@$02@@I@Z','input_control_points':4,'output_control_points':3,'domain':'Quad','partitioning':'FractionalOdd','output':'Point','max_tess_factor':12.5}},'inputs':[{'semantic':'POSITION','indices':[0],'system_value':'Arbitrary','component_type':'F32','interpolation':'Linear','row':0,'column':0,'columns':3,'stream':0,'usage_mask':7,'dynamic_mask':0},{'semantic':'TEXCOORD','indices':[0],'system_value':'Arbitrary','component_type':'F32','interpolation':'Linear','row':1,'column':0,'columns':2,'stream':0,'usage_mask':3,'dynamic_mask':0}],'outputs':[{'semantic':'POSITION','indices':[0],'system_value':'Arbitrary','component_type':'F32','interpolation':'Linear','row':0,'column':0,'columns':3,'stream':0,'usage_mask':7,'dynamic_mask':0},{'semantic':'TEXCOORD','indices':[0],'system_value':'Arbitrary','component_type':'F32','interpolation':'Linear','row':1,'column':0,'columns':2,'stream':0,'usage_mask':3,'dynamic_mask':0}],'patch_or_primitive':[{'semantic':'SV_TessFactor','indices':[0,1,2,3],'system_value':'TessFactor','component_type':'F32','interpolation':'Undefined','row':0,'column':3,'columns':1,'stream':0,'usage_mask':1,'dynamic_mask':0},{'semantic':'SV_InsideTessFactor','indices':[0,1],'system_value':'InsideTessFactor','component_type':'F32','interpolation':'Undefined','row':4,'column':3,'columns':1,'stream':0,'usage_mask':1,'dynamic_mask':0},{'semantic':'MIDDLE','indices':[0],'system_value':'Arbitrary','component_type':'F32','interpolation':'Undefined','row':0,'column':0,'columns':3,'stream':0,'usage_mask':7,'dynamic_mask':0}]}],'view_id_state':[6,6,0,1,2,4,0,16,32,24,8947848,1,2,4,0,0,0]}}}"}
