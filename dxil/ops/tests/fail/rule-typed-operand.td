  def : Rule<"a", (ins f32:$x), (Sin $x)>;
//                     ^ an intrinsic's operand is just a `$name`
