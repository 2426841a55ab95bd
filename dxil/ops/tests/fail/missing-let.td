  def X : Op<900, "x"> { result = f32; }
//                       ^ unknown type `result`; a field is set with `let`
