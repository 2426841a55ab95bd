  def : Rule<"a", (ins), (Barrier (WaveGetLaneCount))>;
//                                ^ `$mode` must be a constant
