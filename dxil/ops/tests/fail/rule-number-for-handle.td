  def : Rule<"a", (ins), (GetDimensions 0, 0)>;
//                                      ^ `$resource` does not take a number
