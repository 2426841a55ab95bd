def : Intrinsic<"my.sine", T, (ins), MathEffects>; def : Direct<"my.sine", Sin>;
//                                                 ^ this rule does not have the operands of its intrinsic
