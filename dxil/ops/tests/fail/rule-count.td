  def : Rule<"a", (ins $x), (FMax $x)>;
//                           ^ `FMax` takes (a, b), but gets 1
