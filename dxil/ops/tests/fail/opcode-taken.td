  def X : Op<13, "x">;
//           ^ opcode 13 already belongs to `Sin`
