  def X : Op<"x", 900>;
//           ^ expected a value of type `int`
