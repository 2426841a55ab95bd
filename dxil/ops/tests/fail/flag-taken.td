  def MyFlag : ShaderFlag<19, ?, "">;
//    ^ bit 19 already belongs to `WaveOps`
