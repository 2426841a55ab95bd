target datalayout = "e-m:e-p:32:32-i64:64-n32"
target triple = "dxil-pc-shadermodel6.0-compute"

%struct.TaskPayload1 = type { [1 x i32] }

define void @main() #0 {
  %1 = call ptr @shader.mesh.payload.struct.TaskPayload1()
  %2 = getelementptr [1 x i32], ptr %1, i32 0, i32 0
  %3 = load i32, ptr %2, align 4
  call void @shader.mesh.counts(i32 2, i32 %3)
  br label %4

4:                                                ; preds = %0
  call void @shader.output.f32(i32 0, i32 0, float 1.000000e+00, i32 0)
  call void @shader.output.f32(i32 0, i32 1, float 1.000000e+00, i32 0)
  call void @shader.output.f32(i32 0, i32 2, float 1.000000e+00, i32 0)
  call void @shader.output.f32(i32 0, i32 3, float 1.000000e+00, i32 0)
  call void @shader.output.f32(i32 1, i32 0, float 1.000000e+00, i32 0)
  call void @shader.mesh.indices(i32 0, i32 0, i32 1, i32 undef)
  ret void
}

declare ptr @shader.mesh.payload.struct.TaskPayload1() #1

declare void @shader.mesh.counts(i32, i32) #1

declare void @shader.output.f32(i32, i32, float, i32) #2

declare void @shader.mesh.indices(i32, i32, i32, i32) #2

attributes #0 = { convergent nounwind }
attributes #1 = { convergent noduplicate nomerge nounwind willreturn }
attributes #2 = { nomerge nounwind willreturn memory(inaccessiblemem: readwrite) }

!shader.interface = !{!0}
!shader.types = !{!1}

!0 = !{i32 1, !"{'entries':[{'name':'main','stage':'mesh','varyings':[{'name':'gl_MeshVerticesEXT.gl_Position','direction':'output','rate':'vertex','meaning':'position','semantic':null,'scalar':'f32','components':4,'interpolation':'perspective','sampling':'center','stream':0,'invariant':false},{'name':'shade','direction':'output','rate':'primitive','meaning':{'location':0},'semantic':null,'scalar':'f32','components':1,'interpolation':'perspective','sampling':'center','stream':0,'invariant':false}],'modes':{'workgroup_size':[1,1,1],'wave_size':null,'early_depth_stencil':false,'denormals':null,'geometry':null,'tessellation':null,'mesh':{'output':'lines','max_vertices':2,'max_primitives':1,'payload_bytes':4}}}],'resources':[],'spec_constants':[]}"}
!1 = !{%struct.TaskPayload1 undef}
