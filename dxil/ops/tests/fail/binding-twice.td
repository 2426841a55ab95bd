  def : SpirvOpcode<5000, "llvm.sin">;
  def : SpirvOpcode<5000, "llvm.cos">;
//^ this SPIR-V instruction is already bound
