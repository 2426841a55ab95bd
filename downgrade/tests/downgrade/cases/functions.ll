; Signatures with pointers, and the attributes that are kept.

; CHECK-DAG: %dx.types.Handle = type { i8* }
; CHECK-DAG: %struct.Payload = type { i32, <2 x float> }
%dx.types.Handle = type { ptr }
%dx.types.ResBind = type { i32, i32, i32, i8 }
%struct.Payload = type { i32, <2 x float> }

declare void @never_called(ptr)
declare void @by_first_use(ptr) nounwind convergent willreturn noduplicate
declare void @by_attribute(ptr byref(i32)) nounwind noreturn
declare ptr @by_result() nounwind memory(read)
declare %dx.types.Handle @handle(%dx.types.ResBind) nounwind speculatable memory(none)

; CHECK: define void @hit(%struct.Payload*) #[[OWN:[0-9]+]] {
define void @hit(ptr noalias byref(%struct.Payload) %payload) nounwind "fp32-denorm-mode"="ftz" "frame-pointer"="all" {
  ; CHECK-NEXT: call void @by_first_use(%struct.Payload* %0)
  call void @by_first_use(ptr %payload)
  ; CHECK-NEXT: call void @helper(%struct.Payload* %0)
  call void @helper(ptr %payload)
  ; CHECK-NEXT: call %dx.types.Handle @handle(%dx.types.ResBind { i32 1, i32 2, i32 0, i8 3 })
  %handle = call %dx.types.Handle @handle(%dx.types.ResBind { i32 1, i32 2, i32 0, i8 3 })
  ; CHECK-NEXT: %3 = call %struct.Payload* @by_result()
  %given = call ptr @by_result()
  ; CHECK-NEXT: %4 = getelementptr %struct.Payload, %struct.Payload* %3, i32 0, i32 1
  %field = getelementptr %struct.Payload, ptr %given, i32 0, i32 1
  ; CHECK-NEXT: %5 = load <2 x float>, <2 x float>* %4, align 4
  %pair = load <2 x float>, ptr %field, align 4
  ; CHECK-NEXT: %6 = extractelement <2 x float> %5, i32 1
  %y = extractelement <2 x float> %pair, i32 1
  ; CHECK-NEXT: insertelement <2 x float> <float 1.000000e+00, float 2.000000e+00>, float %6, i32 0
  %changed = insertelement <2 x float> <float 1.0, float 2.0>, float %y, i32 0
  ; CHECK-NEXT: %8 = getelementptr inbounds %struct.Payload, %struct.Payload* %0, i32 0, i32 0
  ; CHECK-NEXT: call void @by_attribute(i32* %8)
  call void @by_attribute(ptr byref(i32) %payload)
  unreachable
}

; CHECK: define internal void @helper(%struct.Payload*) {
define internal void @helper(ptr %payload) {
  %field = getelementptr %struct.Payload, ptr %payload, i32 0, i32 1
  ret void
}

; CHECK-NOT: never_called
; CHECK: attributes #[[OWN]] = { nounwind "fp32-denorm-mode"="ftz" }
; CHECK-NEXT: = { noduplicate nounwind }
; CHECK-NEXT: = { nounwind readnone }
; CHECK-NEXT: = { nounwind readonly }
; CHECK-NEXT: = { noreturn nounwind }
