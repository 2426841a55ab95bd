  def : Op<900, "x">;
//^ an op needs a name
