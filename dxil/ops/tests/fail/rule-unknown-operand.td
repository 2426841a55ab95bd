  def : Rule<"a", (ins $x), (Sin $y)>;
//                               ^ the intrinsic has no operand `$y`
