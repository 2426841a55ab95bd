  def X : Op<900, "x"> { let results = f32; }
//                           ^ there is no field `results`
