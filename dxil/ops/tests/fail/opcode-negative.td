  def X : Op<-1, "x">;
//           ^ -1 is out of range
