  def X; /* /* */
//       ^ this comment has no end
