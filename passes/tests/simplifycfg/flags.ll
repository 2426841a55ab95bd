; The first flag guards only a store, and is threaded away. Lanes must meet at the second for the sum.
; CHECK-NOT: %stores
; CHECK: %sums = phi i1
; CHECK-NEXT: br i1 %sums
; CHECK-NOT: dxilc.pin
define void @main() {
entry:
  %id = call i32 @shader.thread.id(i32 0)
  br label %first
first:
  %i = phi i32 [0, %entry], [%i.next, %first.on]
  %i.hit = icmp eq i32 %i, %id
  br i1 %i.hit, label %first.end, label %first.on
first.on:
  %i.next = call i32 @shader.atomic.add.i32(i32 0, i32 0, i1 false, i32 0, i32 undef, i32 undef, i32 1)
  %i.more = icmp ult i32 %i.next, 9
  br i1 %i.more, label %first, label %first.end
first.end:
  %stores = phi i1 [true, %first], [false, %first.on]
  br i1 %stores, label %store, label %between
store:
  call void @shader.buffer.store.i32(i32 0, i32 0, i1 false, i32 4, i32 undef, i32 %i, i32 undef, i32 undef, i32 undef, i32 1)
  br label %between
between:
  br label %second
second:
  %j = phi i32 [0, %between], [%j.next, %second.on]
  %j.hit = icmp eq i32 %j, %id
  br i1 %j.hit, label %second.end, label %second.on
second.on:
  %j.next = call i32 @shader.atomic.add.i32(i32 0, i32 0, i1 false, i32 0, i32 undef, i32 undef, i32 1)
  %j.more = icmp ult i32 %j.next, 9
  br i1 %j.more, label %second, label %second.end
second.end:
  %sums = phi i1 [true, %second], [false, %second.on]
  br i1 %sums, label %sum, label %exit
sum:
  %all = call i32 @shader.wave.sum.i32(i32 %j)
  call void @shader.buffer.store.i32(i32 0, i32 0, i1 false, i32 8, i32 undef, i32 %all, i32 undef, i32 undef, i32 undef, i32 1)
  br label %exit
exit:
  ret void
}
