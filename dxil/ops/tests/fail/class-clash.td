  def X : Op<900, "barrier">;
//    ^ `X` shares the function `dx.op.barrier` with `Barrier`, so it needs the same types and memory
