  def X : Op<900, "x"> { let operands = (ins f32); }
//                                           ^ this operand needs a `$name`
