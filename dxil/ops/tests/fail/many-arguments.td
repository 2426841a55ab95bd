  def X : Op<900, "x", 3>;
//                     ^ too many arguments: `Op` takes 2
