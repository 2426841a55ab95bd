; CHECK: %wide = sext
; CHECK-NOT: x i32>
; CHECK: call i32 @llvm.smax.i32(i32 %{{.*}}, i32 3)
; CHECK: call i32 @llvm.smax.i32(i32 %{{.*}}, i32 4)
; CHECK-NOT: x i32>
; CHECK: ret void
define void @main() {
entry:
  %id = call i32 @shader.thread.id(i32 0)
  %memory = alloca <2 x i32>
  %wide = sext i32 %id to i64
  %pair = bitcast i64 %wide to <2 x i32>
  %swapped = shufflevector <2 x i32> %pair, <2 x i32> poison, <2 x i32> <i32 1, i32 0>
  %max = call <2 x i32> @llvm.smax.v2i32(<2 x i32> %swapped, <2 x i32> <i32 3, i32 4>)
  store <2 x i32> %max, ptr %memory
  %loaded = load <2 x i32>, ptr %memory
  %changed = insertelement <2 x i32> %loaded, i32 9, i32 %id
  %less = icmp slt <2 x i32> %changed, %pair
  %bits = bitcast <2 x i1> %less to i2
  %word = zext i2 %bits to i32
  call void @shader.buffer.store.i32(i32 0, i32 0, i1 false, i32 0, i32 undef, i32 %word, i32 undef, i32 undef, i32 undef, i32 1)
  %sum = call i32 @llvm.vector.reduce.add.v2i32(<2 x i32> %changed)
  call void @shader.buffer.store.i32(i32 0, i32 0, i1 false, i32 0, i32 undef, i32 %sum, i32 undef, i32 undef, i32 undef, i32 1)
  ret void
}
