; The outer phi gets its own value back through the inner one, and enters with one of two.
; CHECK: [[KEPT:%.*]] = phi i32 [ 3, %entry ], [ %id, %other ]
; CHECK: outer:
; CHECK-NOT: %a = phi
; CHECK-NOT: %b = phi
; CHECK: %r = add i32 [[KEPT]], %j
define void @main() {
entry:
  %id = call i32 @shader.thread.id(i32 0)
  %low = icmp ult i32 %id, 4
  br i1 %low, label %outer, label %other
other:
  br label %outer
outer:
  %a = phi i32 [ 3, %entry ], [ %id, %other ], [ %b, %latch ]
  %i = phi i32 [ 0, %entry ], [ 0, %other ], [ %next, %latch ]
  br label %inner
inner:
  %b = phi i32 [ %a, %outer ], [ %b, %inner ]
  %j = phi i32 [ 0, %outer ], [ %r, %inner ]
  %r = add i32 %b, %j
  call void @shader.buffer.store.i32(i32 0, i32 0, i1 false, i32 0, i32 undef, i32 %r, i32 undef, i32 undef, i32 undef, i32 1)
  %more = icmp ult i32 %r, %id
  br i1 %more, label %inner, label %latch
latch:
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, %id
  br i1 %again, label %outer, label %exit
exit:
  ret void
}
