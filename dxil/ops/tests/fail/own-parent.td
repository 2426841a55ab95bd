  class X : X;
//          ^ unknown class `X`
