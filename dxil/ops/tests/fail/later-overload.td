  def X : Op<900, "x"> { let laterOverloads = [OverloadSince<6, 2, f16>]; }
//                                             ^ `f16` is not among the overloads
