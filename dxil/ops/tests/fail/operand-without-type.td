  def X : Op<900, "x"> { let operands = (ins $a); }
//                                           ^ `$a` needs a type, as in `i32:$a`
