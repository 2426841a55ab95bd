  def X : Op<900, "x"> { let overloads = [f32]; }
//    ^ `X` has overloads but does not use `T`
