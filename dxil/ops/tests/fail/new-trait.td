  def Fast : Trait;
  def X : Op<900, "x"> { let traits = [Fast]; }
//                                     ^ dxilc does not know `Fast`
