; INTERFACE: {'entries': [{'name': 'main', 'stage': 'compute', 'modes': {'workgroup_size': [4, 1, 1]}}], 'resources': [
; INTERFACE:   {'binding': {'descriptor': {'set': 0, 'binding': 0}}, 'kind': 'buffer', 'access': 'read_write'},
; INTERFACE:   {'binding': {'descriptor': {'set': 1, 'binding': 0}}, 'kind': 'buffer', 'access': 'read_write'},
; INTERFACE:   {'binding': {'descriptor': {'set': 2, 'binding': 0}}, 'kind': 'buffer', 'access': 'read_write', 'restrict': true}]}

; Only the load that no store can reach, and that the first round is sure to make, leaves the loop.
; CHECK: %apart.all = call
; CHECK: %square = mul
; CHECK: loop:
; CHECK: %aliased.all = call
; CHECK: @shader.wave.sum
; CHECK: rest:
; CHECK: %late.all = call
define void @main() {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %rest]
  %apart.all = call {i32, i32, i32, i32, i32} @shader.buffer.load.i32(i32 2, i32 0, i1 false, i32 0, i32 undef, i32 1)
  %apart = extractvalue {i32, i32, i32, i32, i32} %apart.all, 0
  %aliased.all = call {i32, i32, i32, i32, i32} @shader.buffer.load.i32(i32 1, i32 0, i1 false, i32 0, i32 undef, i32 1)
  %aliased = extractvalue {i32, i32, i32, i32, i32} %aliased.all, 0
  %total = call i32 @shader.wave.sum.i32(i32 %apart)
  %stop = icmp eq i32 %aliased, %total
  br i1 %stop, label %exit, label %rest
rest:
  %late.all = call {i32, i32, i32, i32, i32} @shader.buffer.load.i32(i32 2, i32 0, i1 false, i32 %apart, i32 undef, i32 1)
  %late = extractvalue {i32, i32, i32, i32, i32} %late.all, 0
  %square = mul i32 %apart, %apart
  %step = add i32 %square, %late
  %next = add i32 %i, %step
  call void @shader.buffer.store.i32(i32 0, i32 0, i1 false, i32 0, i32 undef, i32 %next, i32 undef, i32 undef, i32 undef, i32 1)
  br label %loop
exit:
  ret void
}
