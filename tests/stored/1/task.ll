target datalayout = "e-m:e-p:32:32-i64:64-n32"
target triple = "dxil-pc-shadermodel6.0-compute"

%struct.TaskPayload1 = type { [1 x i32] }

@payload = external addrspace(3) global %struct.TaskPayload1

define void @main() #0 {
  store i32 1, ptr addrspace(3) @payload, align 4
  br label %1

1:                                                ; preds = %0
  call void @shader.mesh.dispatch.struct.TaskPayload1(i32 1, i32 1, i32 1, ptr addrspace(3) @payload)
  ret void
}

declare void @shader.mesh.dispatch.struct.TaskPayload1(i32, i32, i32, ptr addrspace(3)) #1

attributes #0 = { convergent nounwind }
attributes #1 = { convergent noduplicate nomerge nounwind willreturn }

!shader.interface = !{!0}
!shader.types = !{!1}

!0 = !{i32 1, !"{'entries':[{'name':'main','stage':'task','varyings':[],'modes':{'workgroup_size':[1,1,1],'wave_size':null,'early_depth_stencil':false,'denormals':null,'geometry':null,'tessellation':null,'mesh':null}}],'resources':[],'spec_constants':[]}"}
!1 = !{%struct.TaskPayload1 undef}
