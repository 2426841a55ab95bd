  def : Rule<"a", (ins), (Sin (Barrier 1))>;
//                            ^ `$value` does not have the type of this op's result
