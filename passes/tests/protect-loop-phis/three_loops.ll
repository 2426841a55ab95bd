; CHECK: br i1 %more, label %plain, label %read_after
; CHECK: br i1 %again, label %[[FIRST:.*]], label %swap
; CHECK: [[FIRST]]:
; CHECK-NEXT: br label %read_after
; CHECK: br i1 %repeat, label %[[SECOND:.*]], label %exit
; CHECK: [[SECOND]]:
; CHECK-COUNT-2: phi i32
; CHECK-NEXT: br label %swap
define void @main() {
entry:
  %id = call i32 @shader.thread.id(i32 0)
  br label %plain
plain:
  %i = phi i32 [0, %entry], [%i.next, %plain]
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, %id
  br i1 %more, label %plain, label %read_after
read_after:
  %j = phi i32 [%i.next, %plain], [%j.next, %read_after]
  %j.next = add i32 %j, 3
  %again = icmp ult i32 %j.next, 100
  br i1 %again, label %read_after, label %swap
swap:
  %a = phi i32 [%j, %read_after], [%b, %swap]
  %b = phi i32 [%id, %read_after], [%a, %swap]
  %repeat = icmp ult i32 %a, %b
  br i1 %repeat, label %swap, label %exit
exit:
  ret void
}
