  def X : Opp<900, "x">;
//        ^ unknown class `Opp`
