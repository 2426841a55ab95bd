  def X : Const<!add(1, 2)>;
//              ^ op files do not support TableGen's `!` operators
