  def X : Op<900, "ü\q">;
//                  ^ unknown escape; a backslash is written `\\`
