// dxilc-ops 1
include "dxil-ops.td"

defvar storedOpcode = 0x80001000;
def StoredPair : Struct<"StoredPair", (ins T:$low, T:$high), "Two values.">;
def StoredMode : Const<3>;

class StoredOp<int opcode, string name> : Op<opcode, name> { let traits = [Experimental, Wave]; }

let memory = NoMemory in
def StoredSplit : StoredOp<storedOpcode, "storedSplit"> {
  let doc = [{A value in two parts.}];
  let result = StoredPair;
  let operands = (ins T:$value, imm8:$mode, i32:$spare);
  let overloads = [f16, f32, f64];
  let laterOverloads = [OverloadSince<6, 8, f64>];
  let flags = [WaveOpsFlag];
  let available = [Since<6, 5, [Compute]>, Since<6, 7, [Pixel]>];
}

def StoredTouch : Op<0x80001001, "storedTouch"> {
  let operands = (ins Handle:$buffer, Pointer<f32>:$place, Imm<i16>:$count);
  let memory = ArgumentMemory;
}

def : Rule<"stored.split", (ins $x), (StoredSplit (Sqrt $x), StoredMode, Undef)>;
def : Direct<"stored.sine", Sin>;
def : SpirvExtInst<"Stored.Math", 1, "stored.split">;
def : SpirvOpcode<207, "stored.sine">;
