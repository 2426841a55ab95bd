  def X : Op<900, "x"> { let result = ResRet; }
//    ^ `X` uses `T` but has no overloads
