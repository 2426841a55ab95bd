  def X : Op<900, "x"> { let operands = (ins f32:$a, i32:$a); }
//                                                   ^ `$a` is declared twice
