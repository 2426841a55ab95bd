  def X : Const<99999999999999999999>;
//              ^ expected a decimal or hexadecimal number that fits 64 bits
