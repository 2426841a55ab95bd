%Light = type { <4 x float>, float }
@light = external addrspace(2) constant %Light, section "set=1 binding=2"
@scale = external addrspace(2) constant float, section "push_constants"
@counts = external addrspace(1) global [0 x i32], section "binding=3 coherent"
@number = external addrspace(4) constant i32, section "location=0 flat signed"
@position = external addrspace(4) constant <4 x float>, section "position"
@color = external addrspace(5) global <4 x float>, section "location=0"

define void @main() section "shader.1 fragment early_depth_stencil" {
  %number = load i32, ptr addrspace(4) @number
  %scale = load i32, ptr addrspace(2) @scale
  %count = getelementptr i32, ptr addrspace(1) @counts, i32 %number
  atomicrmw add ptr addrspace(1) %count, i32 %scale monotonic
  %light = load <4 x float>, ptr addrspace(2) @light
  %position = load <4 x float>, ptr addrspace(4) @position
  %lit = fmul contract <4 x float> %light, %position
  store <4 x float> %lit, ptr addrspace(5) @color
  ret void
}
