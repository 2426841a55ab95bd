  def X : Struct<"X", (ins Handle:$h), "">;
//    ^ a struct has fields, which are scalars, pointers or `T`
