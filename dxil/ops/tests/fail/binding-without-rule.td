  def : SpirvOpcode<5000, "nothing">;
//                        ^ no rule starts from this intrinsic
