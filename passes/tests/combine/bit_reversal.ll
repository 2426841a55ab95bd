; CHECK: entry:
; CHECK-NEXT: @shader.thread.id
; CHECK-NEXT: call i32 @llvm.bitreverse.i32(i32 %s0)
; CHECK-NEXT: @shader.buffer.store
define void @main() {
entry:
  %s0 = call i32 @shader.thread.id(i32 0)
  %low0 = and i32 %s0, u0x0000ffff
  %up0 = shl i32 %low0, 16
  %high0 = and i32 %s0, u0xffff0000
  %down0 = lshr i32 %high0, 16
  %s1 = or i32 %up0, %down0
  %low1 = and i32 %s1, u0x55555555
  %up1 = shl i32 %low1, 1
  %high1 = and i32 %s1, u0xaaaaaaaa
  %down1 = lshr i32 %high1, 1
  %s2 = or i32 %up1, %down1
  %low2 = and i32 %s2, u0x33333333
  %up2 = shl i32 %low2, 2
  %high2 = and i32 %s2, u0xcccccccc
  %down2 = lshr i32 %high2, 2
  %s3 = or i32 %up2, %down2
  %low3 = and i32 %s3, u0x0f0f0f0f
  %up3 = shl i32 %low3, 4
  %high3 = and i32 %s3, u0xf0f0f0f0
  %down3 = lshr i32 %high3, 4
  %s4 = or i32 %up3, %down3
  %low4 = and i32 %s4, u0x00ff00ff
  %up4 = shl i32 %low4, 8
  %high4 = and i32 %s4, u0xff00ff00
  %down4 = lshr i32 %high4, 8
  %s5 = or i32 %up4, %down4
  call void @shader.buffer.store.i32(i32 0, i32 0, i1 false, i32 0, i32 undef, i32 %s5, i32 undef, i32 undef, i32 undef, i32 1)
  ret void
}
