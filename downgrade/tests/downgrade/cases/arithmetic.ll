; `contract` alone decides on `fast`, and every other flag is dropped.

declare float @dx.op.unary.f32(i32, float) nounwind memory(none)

; CHECK: define float @floats(float, half, double)
define float @floats(float %f, half %h, double %d) {
  ; CHECK-NEXT: %4 = fadd fast float %0, 0x3FB99999A0000000
  %add = fadd contract float %f, 0x3FB99999A0000000
  ; CHECK-NEXT: %5 = fsub float -0.000000e+00, %4
  %sub = fsub nnan ninf reassoc float -0.0, %add
  ; CHECK-NEXT: fmul fast half %1, 0xH3C00
  %mul = fmul fast half %h, 1.0
  ; CHECK-NEXT: fdiv double %2, 0x7FF0000000000000
  %div = fdiv double %d, 0x7FF0000000000000
  ; CHECK-NEXT: frem float %0, undef
  %rem = frem float %f, poison
  ; CHECK-NEXT: %9 = fcmp fast olt float %4, %5
  %less = fcmp contract olt float %add, %sub
  ; CHECK-NEXT: fcmp uno float %0, %0
  %nan = fcmp uno float %f, %f
  ; CHECK-NEXT: %11 = select i1 %9, float %4, float %5
  %least = select contract i1 %less, float %add, float %sub
  ; CHECK-NEXT: %12 = call float @dx.op.unary.f32(i32 13, float %11){{ *(;|$)}}
  %loose = tail call contract float @dx.op.unary.f32(i32 13, float %least), !fpmath !{float 2.5}
  ; CHECK-NEXT: call float @dx.op.unary.f32(i32 12, float %12), !dx.precise ![[ONE:[0-9]+]]
  %exact = call float @dx.op.unary.f32(i32 12, float %loose), !dx.precise !{}
  ret float %exact
}

; CHECK: define i64 @integers(i32, i16)
define i64 @integers(i32 %i, i16 %s) {
  ; CHECK-NEXT: %3 = add i32 %0, -2147483648
  %add = add nuw nsw i32 %i, -2147483648
  ; CHECK-NEXT: %4 = or i32 %3, 1
  %or = or disjoint i32 %add, 1
  ; CHECK-NEXT: %5 = ashr i32 %4, 2
  %shift = ashr exact i32 %or, 2
  ; CHECK-NEXT: %6 = icmp ule i16 %1, -1
  %below = icmp samesign ule i16 %s, 65535
  ; CHECK-NEXT: xor i1 %6, true
  %above = xor i1 %below, true
  ; CHECK-NEXT: trunc i32 %5 to i16
  %short = trunc nuw i32 %shift to i16
  ; CHECK-NEXT: %9 = zext i32 %5 to i64
  %wide = zext nneg i32 %shift to i64
  ; CHECK-NEXT: srem i64 %9, -9223372036854775808
  %rest = srem i64 %wide, -9223372036854775808
  ret i64 %rest
}

; CHECK: ![[ONE]] = !{i32 1}
