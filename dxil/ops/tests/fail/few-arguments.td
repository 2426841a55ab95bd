  def X : Op<900>;
//        ^ `Op` needs a value for `c`
