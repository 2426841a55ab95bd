  def : SpirvOpcode<5000, "llvm.sin">;
//                        ^ a bound intrinsic needs a prefix of your own, as in `my.sine`
