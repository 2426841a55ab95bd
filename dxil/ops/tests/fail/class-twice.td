  class Op;
//      ^ class `Op` is already defined
