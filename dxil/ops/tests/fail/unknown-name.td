  def X : Op<900, "x"> { let result = f33; }
//                                    ^ unknown name `f33`
