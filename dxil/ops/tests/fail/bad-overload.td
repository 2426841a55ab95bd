  def X : Op<900, "x"> { let overloads = [Handle]; }
//                                        ^ expected a scalar type, such as `f32`
