  def X : Op<900, "x>;
//                ^ this string has no closing quote
