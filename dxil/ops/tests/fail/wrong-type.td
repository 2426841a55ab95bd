  def X : Op<900, "x"> { let traits = [Wave, Pixel]; }
//                                           ^ expected a value of type `Trait`
