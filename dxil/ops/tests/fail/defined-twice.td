  def Sin : Op<900, "x">;
//    ^ `Sin` is already defined
