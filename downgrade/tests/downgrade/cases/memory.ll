; Pointers get their types back, with the steps that LLVM folded away.

%pair = type { [2 x float], i32 }

; CHECK: @resource = external constant i32, align 4
; CHECK-NEXT: @shared = addrspace(3) global [8 x float] undef, align 4
; CHECK-NEXT: @counter = external addrspace(3) global i64, align 8
; CHECK-NEXT: @table = internal unnamed_addr constant [3 x float] [float 1.000000e+00, float 0.000000e+00, float -2.000000e+00], align 16
; CHECK-NEXT: @halves = internal unnamed_addr constant [2 x half] [half 0xH3C00, half 0xH0000], align 4
; CHECK-NEXT: @mixed = internal global %pair { [2 x float] zeroinitializer, i32 5 }, align 4
; CHECK-NOT: @unused
@unused.shared = addrspace(3) global i32 undef
@unused.private = internal global i32 0
@resource = external constant i32
@shared = addrspace(3) global [8 x float] poison
@counter = external addrspace(3) global i64
@table = private constant [3 x float] [float 1.0, float 0.0, float -2.0], align 16
@halves = internal constant [2 x half] [half 1.0, half 0.0]
@mixed = internal global %pair { [2 x float] zeroinitializer, i32 5 }

; CHECK: define void @locals(i32)
define void @locals(i32 %i) {
  ; CHECK-NEXT: %2 = alloca [4 x float], align 4
  %array = alloca [4 x float], align 4
  ; CHECK-NEXT: %3 = getelementptr [4 x float], [4 x float]* %2, i32 0, i32 %0
  %element = getelementptr nuw [4 x float], ptr %array, i32 0, i32 %i
  ; CHECK-NEXT: store volatile float 1.000000e+00, float* %3, align 4
  store volatile float 1.0, ptr %element
  ; CHECK-NEXT: %4 = getelementptr inbounds [4 x float], [4 x float]* %2, i32 0, i32 0
  ; CHECK-NEXT: %5 = bitcast float* %4 to i32*
  ; CHECK-NEXT: load i32, i32* %5, align 4
  %bits = load i32, ptr %array
  ; CHECK-NEXT: getelementptr inbounds [4 x float], [4 x float]* %2, i32 0, i32 %0
  %short = getelementptr inbounds float, ptr %array, i32 %i
  ; CHECK-NEXT: %8 = bitcast [4 x float]* %2 to [4 x i32]*
  ; CHECK-NEXT: getelementptr [4 x i32], [4 x i32]* %8, i32 0, i32 %0
  %other = getelementptr [4 x i32], ptr %array, i32 0, i32 %i
  ret void
}

; CHECK: define i32 @globals(i32)
define i32 @globals(i32 %i) {
  ; CHECK-NEXT: load float, float addrspace(3)* getelementptr inbounds ([8 x float], [8 x float] addrspace(3)* @shared, i32 0, i32 0), align 4
  %first = load float, ptr addrspace(3) @shared
  ; CHECK-NEXT: atomicrmw umax i32 addrspace(3)* bitcast (float addrspace(3)* getelementptr inbounds ([8 x float], [8 x float] addrspace(3)* @shared, i32 0, i32 3) to i32 addrspace(3)*), i32 %0 seq_cst
  %old = atomicrmw umax ptr addrspace(3) getelementptr inbounds ([8 x float], ptr addrspace(3) @shared, i32 0, i32 3), i32 %i monotonic
  ; CHECK-NEXT: %4 = cmpxchg volatile i64 addrspace(3)* @counter, i64 0, i64 1 seq_cst seq_cst
  %both = cmpxchg weak volatile ptr addrspace(3) @counter, i64 0, i64 1 acq_rel monotonic
  ; CHECK-NEXT: extractvalue { i64, i1 } %4, 0
  %seen = extractvalue { i64, i1 } %both, 0
  ; CHECK-NEXT: getelementptr [3 x float], [3 x float]* @table, i32 0, i32 %0, !dx.nonuniform
  %entry = getelementptr [3 x float], ptr @table, i32 0, i32 %i, !dx.nonuniform !{i32 1}
  ; CHECK-NEXT: load half, half* getelementptr inbounds ([2 x half], [2 x half]* @halves, i32 0, i32 0), align 2
  %half = load half, ptr @halves
  ; CHECK-NEXT: getelementptr %pair, %pair* @mixed, i32 0, i32 0, i32 %0
  %inner = getelementptr [2 x float], ptr @mixed, i32 0, i32 %i
  ret i32 %old
}
