%Payload = type { i32 }

define void @main(ptr byref(%Payload) %payload) {
  ret void
}

!shader.interface = !{!0}

!0 = !{i32 1, !"{'entries':[{'modes':{'denormals':null,'early_depth_stencil':false,'geometry':null,'mesh':null,'tessellation':null,'wave_size':null,'workgroup_size':null},'name':'main','stage':'ray_generation','varyings':[]}],'resources':[],'spec_constants':[]}"}
