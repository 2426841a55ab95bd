  def X : Op<900, "x"> { let available = []; }
//                                       ^ an op must be available somewhere
