   def : Intrinsic<"shader.fract", T, (ins T:$x), MathEffects>;
// ^ this intrinsic is already declared
