; A compute shader that the validator accepts. Two calls with one id are one constant.

; CHECK-NOT: patchable
; CHECK: mul i32 %{{[0-9]+}}, 4
; CHECK: add i32 %{{[0-9]+}}, 4
; CHECK-NOT: patchable

%dx.types.Handle = type { ptr }

@sums = addrspace(3) global [4 x float] undef

declare i32 @dxilc.patchable(i32, i32)
declare i32 @dx.op.threadId.i32(i32, i32) nounwind memory(none)
declare float @dx.op.unary.f32(i32, float) nounwind memory(none)
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1) nounwind memory(read)
declare void @dx.op.bufferStore.i32(i32, %dx.types.Handle, i32, i32, i32, i32, i32, i32, i8) nounwind

define void @main() {
entry:
  %buffer = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 0, i32 0, i1 false)
  %id = call i32 @dx.op.threadId.i32(i32 93, i32 0)
  %factor = call i32 @dxilc.patchable(i32 12, i32 4)
  %scaled = mul i32 %id, %factor
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %number = uitofp i32 %i to float
  %sine = call float @dx.op.unary.f32(i32 13, float %number), !dx.precise !{i32 1}
  %slot = getelementptr [4 x float], ptr addrspace(3) @sums, i32 0, i32 %i
  store float %sine, ptr addrspace(3) %slot
  %both = cmpxchg ptr addrspace(3) %slot, i32 0, i32 %scaled seq_cst seq_cst
  %seen = extractvalue { i32, i1 } %both, 0
  %same = call i32 @dxilc.patchable(i32 12, i32 4)
  %sum = add i32 %seen, %same
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, 4
  br i1 %again, label %loop, label %exit, !llvm.loop !0, !dx.controlflow.hints !1

exit:
  %first = atomicrmw add ptr addrspace(3) @sums, i32 %sum seq_cst
  %offset = shl i32 %id, 2
  call void @dx.op.bufferStore.i32(i32 69, %dx.types.Handle %buffer, i32 %offset, i32 undef, i32 %first, i32 undef, i32 undef, i32 undef, i8 1)
  ret void
}

!0 = distinct !{!0, !{!"llvm.loop.unroll.disable"}}
!1 = distinct !{!1, !"dx.controlflow.hints", i32 1}
