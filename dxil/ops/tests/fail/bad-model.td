  def X : Op<900, "x"> { let available = [Since<5, 1>]; }
//                                        ^ a shader model is between 6.0 and 6.15
