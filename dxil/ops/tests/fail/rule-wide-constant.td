  def : Rule<"a", (ins $x), (QuadOp $x, 256)>;
//                                      ^ `$kind` is an `i8`, which cannot hold 256
