  def X : Op<900, "a b">;
//                ^ a name is made of letters, digits, `_` and `.`
