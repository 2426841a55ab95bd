target datalayout = "e-m:e-p:32:32-i64:64-v48:16-v96:32-v144:16-v192:64-v288:32-v384:64-v576:64-v768:64-n32"
target triple = "dxil-pc-shadermodel6.0-compute"

; Function Attrs: convergent nounwind
define void @"\01?store@@YAXI@Z"(i32 %0) #0 {
  %2 = alloca i32, align 4
  store i32 %0, ptr %2, align 4
  %3 = call i32 @"\01?imported@@YAIAIAI@Z"(ptr %2)
  %4 = call { i32, i32, i32, i32, i32 } @shader.texel.load.constant.i32(i32 2, i32 0, i1 false, i32 0)
  %5 = extractvalue { i32, i32, i32, i32, i32 } %4, 0
  %6 = add i32 %5, %3
  call void @shader.buffer.store.i32(i32 1, i32 %0, i1 false, i32 0, i32 undef, i32 %6, i32 undef, i32 undef, i32 undef, i32 1)
  ret void
}

; Function Attrs: convergent nounwind
declare i32 @"\01?imported@@YAIAIAI@Z"(ptr byref(i32)) #0

; Function Attrs: convergent nounwind
define void @rooted() #0 {
  ret void
}

; Function Attrs: nomerge nounwind willreturn memory(none)
declare { i32, i32, i32, i32, i32 } @shader.texel.load.constant.i32(i32, i32, i1, i32) #1

; Function Attrs: nomerge nounwind willreturn memory(inaccessiblemem: readwrite)
declare void @shader.buffer.store.i32(i32, i32, i1, i32, i32, i32, i32, i32, i32, i32) #2

attributes #0 = { convergent nounwind }
attributes #1 = { nomerge nounwind willreturn memory(none) }
attributes #2 = { nomerge nounwind willreturn memory(inaccessiblemem: readwrite) }

!shader.interface = !{!0}

!0 = !{i32 1, !"{'entries':[{'name':'rooted','stage':'compute','varyings':[],'modes':{'workgroup_size':[2,1,1],'wave_size':null,'early_depth_stencil':false,'denormals':null,'geometry':null,'tessellation':null,'mesh':null}}],'resources':[{'name':'Table','binding':{'declared':0},'count':1,'kind':{'image':{'shape':'buffer','texel':'u32','channels':1,'range':'any'}},'access':'read_only','coherent':false,'rasterizer_ordered':false},{'name':'unplaced','binding':{'declared':1},'count':3,'kind':'buffer','access':'read_write','coherent':false,'rasterizer_ordered':false},{'name':'','binding':{'declared':0},'count':1,'kind':{'image':{'shape':'buffer','texel':'u32','channels':1,'range':'any'}},'access':'read_only','coherent':false,'rasterizer_ordered':false,'properties':[15,4]}],'spec_constants':[],'original':{'program':{'kind':'Library','shader_model':{'major':6,'minor':6},'validator':{'major':1,'minor':8},'native_16_bit':false,'uavs_may_alias':true,'resources':[{'name':'Table','symbol':'Table','class':'Srv','kind':'TBuffer','space':4294967295,'register':4294967295,'count':1,'element_type':'U32','components':0,'stride':0,'alignment_log2':0,'sample_count':0,'cbuffer_size':0,'feedback':'MinMip','comparison_sampler':false,'globally_coherent':false,'has_counter':false,'rasterizer_ordered':false,'atomic64_use':false},{'name':'unplaced','symbol':'\\u0001?unplaced@@3PAURWByteAddressBuffer@@A','class':'Uav','kind':'RawBuffer','space':4294967295,'register':4294967295,'count':3,'element_type':'Invalid','components':0,'stride':0,'alignment_log2':0,'sample_count':0,'cbuffer_size':0,'feedback':'MinMip','comparison_sampler':false,'globally_coherent':false,'has_counter':false,'rasterizer_ordered':false,'atomic64_use':false}],'entry_points':[{'name':'rooted','function':'rooted','stage':{'Compute':{'threads':[2,1,1],'wave_size':null}},'inputs':[],'outputs':[],'patch_or_primitive':[]}],'view_id_state':[],'subobjects':[{'name':'global','kind':{'GlobalRootSignature':{'bytes':[2,0,0,0,2,0,0,0,24,0,0,0,0,0,0,0,72,0,0,0,0,0,0,0,4,0,0,0,0,0,0,0,48,0,0,0,3,0,0,0,0,0,0,0,60,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0]}}},{'name':'local','kind':{'LocalRootSignature':{'bytes':[2,0,0,0,1,0,0,0,24,0,0,0,0,0,0,0,48,0,0,0,128,0,0,0,1,0,0,0,0,0,0,0,36,0,0,0,3,0,0,0,0,0,0,0,1,0,0,0]}}},{'name':'state','kind':{'StateObjectConfig':{'flags':1}}},{'name':'some','kind':{'Association':{'subobject':'local','exports':['group','other']}}},{'name':'every','kind':{'Association':{'subobject':'global','exports':[]}}},{'name':'sizes','kind':{'ShaderConfig':{'max_payload_size':16,'max_attribute_size':8}}},{'name':'depth','kind':{'PipelineConfig1':{'max_recursion_depth':2,'flags':256}}},{'name':'group','kind':{'HitGroup':{'procedural':false,'any_hit':'','closest_hit':'hit','intersection':''}}},{'name':'other','kind':{'HitGroup':{'procedural':true,'any_hit':'any','closest_hit':'hit','intersection':'sphere'}}}]},'exports':[{'name':'\\u0001?store@@YAXI@Z','denormals':null,'is_constructor':false}],'imports':['\\u0001?imported@@YAIAIAI@Z']}}"}
