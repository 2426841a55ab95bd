  def X : Op<900, "x"> { let result = ?; }
//    ^ `result` is not set
