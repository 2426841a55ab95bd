  def X : Op<900, "x"> { let result = f32 }
//                                        ^ expected `;`, found `}`
