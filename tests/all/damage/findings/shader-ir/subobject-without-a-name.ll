target datalayout = "e-m:e-p:32:32-i64:64-v48:16-v96:32-v144:16-v192:64-v288:32-v384:64-v576:64-v768:64-n32"
target triple = "dxil-pc-shadermodel6.0-compute"

; Function Attrs: convergent nounwind
define void @"\01?store@@YAXI@Z"(i32 %0) #0 {
  %2 = alloca i32, align 4
  store i32 %0, ptr %2, align 4
  store i32 %0, ptr undef, align 4

  %3 = call i32 @"\01?imported@@YAIAIAI@Z"(ptr %2)
  %4 = call { i32, i32, i32, i32, i32 } @shader.texel.load.i32(i32 2, i32 0, i1 false, i32 0)
  %5 = extractvalue { i32, i32, i32, i32, i32 } %4, 0
  %6 = add i32 %5, %3
  call void @shader.buffer.store.i32(i32 1, i32 9, i1 false, i32 0, i32 undef, i32 %6, i32 undef, i32 undef, i32 undef, i32 1)
  ret void
}

; Function Attrs: convergent nounwind
declare i32 @"\01?imported@@YAIAIAI@Z"(ptr byref(i32)) #0

; Function Attrs: convergent nounwind
define void @rooted() #0 {
  ret void
}

; Function Attrs: nomerge nounwind willreturn memory(none)
declare { i32, i32, i32, i32, i32 } @shader.texel.load.i32(i32, i32, i1, i32) #1

; Function Attrs: nomerge nounwind willreturn memory(inaccessiblemem: readwrite)
declare void @shader.buffer.store.i32(i32, i32, i1, i32, i32, i32, i32, i32, i32, i32) #2

attributes #0 = { convergent nounwind }
attributes #1 = { nomerge nounwind willreturn memory(none) }
attributes #2 = { nomerge nounwind willreturn memory(inaccessiblemem: readwrite) }

!shader.interface = !{!0}

!0 = !{i32 1, !"{'entries':[{'modes':{'denormals':null,'early_depth_stencil':false,'geometry':null,'mesh':null,'tessellation':null,'wave_size':null,'workgroup_size':[2,1,1]},'name':'rooted','stage':'compute','varyings':[]}],'original':{'exports':[{'denormals':null,'is_constructor':false,'name':'\\u0001?store@@YAXI@Z'}],'imports':['\\u0001?imported@@YAIAIAI@Z'],'program':{'entry_points':[{'function':'rooted','inputs':[],'name':'rooted','outputs':[],'patch_or_primitive':[],'stage':{'Compute':{'threads':[2,1,1],'wave_size':null}}}],'kind':'Library','native_16_bit':false,'resources':[{'alignment_log2':0,'atomic64_use':false,'cbuffer_size':0,'class':'Srv','comparison_sampler':false,'components':0,'count':1,'element_type':'U32','feedback':'MinMip','globally_coherent':false,'has_counter':false,'kind':'TBuffer','name':'Table','rasterizer_ordered':false,'register':4294967295,'sample_count':0,'space':4294967295,'stride':0,'symbol':'Table'},{'alignment_log2':0,'atomic64_use':false,'cbuffer_size':0,'class':'Uav','comparison_sampler':false,'components':0,'count':3,'element_type':'Invalid','feedback':'MinMip','globally_coherent':false,'has_counter':false,'kind':'RawBuffer','name':'unplaced','rasterizer_ordered':false,'register':4294967295,'sample_count':0,'space':9,'stride':0,'symbol':'\\u0001?unplaced@@3PAURWByteAddressBuffer@@A'}],'shader_model':{'major':6,'minor':3},'subobjects':[{'kind':{'GlobalRootSignature':{'bytes':[2,0,0,0,1,0,0,0,24,0,0,0,0,0,0,0,48,0,0,0,128,0,0,0,1,0,0,0,0,0,0,0,36,0,0,0,3,0,0,0,0,0,0,0,1,0,0,0]}},'name':'global'},{'kind':{'LocalRootSignature':{'bytes':[2,0,0,0,1,0,0,0,24,0,0,0,0,0,0,0,48,0,0,0,128,0,0,0,1,0,0,0,0,0,0,0,36,0,0,0,3,0,0,0,0,0,0,0,1,0,0,0]}},'name':'local'},{'kind':{'StateObjectConfig':{'flags':1}},'name':'state'},{'kind':{'Association':{'exports':['group','other'],'subobject':'local'}},'name':''},{'kind':{'Association':{'exports':[],'subobject':'global'}},'name':'every'},{'kind':{'ShaderConfig':{'max_attribute_size':8,'max_payload_size':16}},'name':'sizes'},{'kind':{'PipelineConfig1':{'flags':256,'max_recursion_depth':2}},'name':'depth'},{'kind':{'HitGroup':{'any_hit':'','closest_hit':'hit','intersection':'','procedural':false}},'name':'group'},{'kind':{'HitGroup':{'any_hit':'any','closest_hit':'hit','intersection':'sphere','procedural':true}},'name':'other'}],'uavs_may_alias':true,'validator':{'major':1,'minor':8},'view_id_state':[]}},'resources':[{'access':'read_only','binding':{'declared':0},'coherent':false,'count':1,'kind':{'image':{'channels':1,'range':'any','shape':'buffer','texel':'u32'}},'name':'Table','rasterizer_ordered':false},{'access':'read_write','binding':{'declared':1},'coherent':false,'count':3,'kind':'buffer','name':'unplaced','rasterizer_ordered':true},{'access':'read_only','binding':{'declared':0},'coherent':false,'count':1,'kind':{'image':{'channels':1,'range':'any','shape':'buffer','texel':'u32'}},'name':'','properties':[15,4],'rasterizer_ordered':false}],'spec_constants':[]}"}
