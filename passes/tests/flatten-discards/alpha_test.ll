; INTERFACE: {'entries': [{'name': 'main', 'stage': 'fragment'}]}
; CHECK: [[KILLS:%.*]] = xor i1 %keep, true
; CHECK-NEXT: @shader.discard(i1 [[KILLS]])
; CHECK-NEXT: br label %exit
define void @main() {
  %coverage = call i32 @shader.coverage()
  %keep = icmp eq i32 %coverage, 1
  br i1 %keep, label %exit, label %kill
kill:
  call void @shader.discard(i1 true)
  br label %exit
exit:
  ret void
}
