def odd : Role<i32>; def X : Op<9000, "x"> { let operands = (ins odd:$a); }
//                                                               ^ dxilc does not know this role
