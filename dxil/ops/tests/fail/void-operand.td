  def X : Op<900, "x"> { let operands = (ins void:$a); }
//                                           ^ an operand cannot be `void`
