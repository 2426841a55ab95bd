  def : Rule<"a", (ins $x), (Pixel $x)>;
//                           ^ expected an op
