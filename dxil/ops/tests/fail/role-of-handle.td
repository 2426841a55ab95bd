def X : Op<9000, "x"> { let operands = (ins Optional<Handle>:$a); }
//                                          ^ this role is for a number
