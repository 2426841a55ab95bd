; The second loop would be nested in the first, as the code of its `break`.
; CHECK: search:
; CHECK: br i1 %found, label %[[GUARD:.*]], label %next
; CHECK: br i1 %more, label %search, label %[[GUARD]]
define void @main() {
entry:
  %id = call i32 @shader.wave.lane.index()
  br label %search
search:
  %at = phi i32 [ 0, %entry ], [ %after, %next ]
  %found = icmp eq i32 %at, %id
  br i1 %found, label %exit, label %next
next:
  %after = add i32 %at, 1
  %more = icmp ult i32 %after, 6
  br i1 %more, label %search, label %missing
missing:
  br label %second
second:
  %rest = phi i32 [ %id, %missing ], [ %half, %second ]
  %half = lshr i32 %rest, 1
  %again = icmp ne i32 %half, 0
  br i1 %again, label %second, label %exit
exit:
  ret void
}
