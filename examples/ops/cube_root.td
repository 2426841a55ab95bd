// A new op, from this file alone. cube_root.comp and cube_root.hlsl call it:
//
//   dxilc examples/ops/cube_root.comp --ops examples/ops/cube_root.td --emit dxil

include "dxil-ops.td"

def CubeRoot : Op<0x80001000, "unary"> {
  let doc = "The cube root.";
  let result = T;
  let operands = (ins T:$value);
  let overloads = [f16, f32];
  let memory = NoMemory;
  let traits = [Experimental];
  let available = [Since<6, 8>];
}

def : Direct<"example.cbrt", CubeRoot>;
def : SpirvExtInst<"Example.Math", 1, "example.cbrt">;
// DXC refuses a set that it does not know, unless its name starts like this.
def : SpirvExtInst<"NonSemantic.Example.Math", 1, "example.cbrt">;
