include "dxil-ops.td"

def Pair : Struct<"Pair", (ins T:$low, T:$high), "Two values.">;

def SplitSum : Op<0x80001000, "splitSum"> {
  let doc = "A sum in two parts.";
  let result = Pair;
  let operands = (ins T:$a, T:$b, imm8:$mode);
  let overloads = [f32, f64];
  let laterOverloads = [OverloadSince<6, 8, f64>];
  let memory = NoMemory;
  let traits = [Experimental, Wave];
  let flags = [WaveOpsFlag];
  let available = [Since<6, 5, [Compute]>, Since<6, 7, [Pixel, Compute]>];
}

def FastSin : Op<0x80001001, "unary"> {
  let result = T;
  let operands = (ins T:$value);
  let overloads = [f32];
  let memory = NoMemory;
  let available = [Since<6, 4>];
}

def : Direct<"test.split", SplitSum>;
def : Rule<"test.double", (ins $unused, $x), (SplitSum $x, $x, WaveMax)>;
def : Rule<"test.nested", (ins $x), (Dot2AddHalf (Sin $x), -1, Undef, 2, (FastSin Undef))>;
def : Rule<"test.late", (ins $x), (Sin (FastSin $x))>;
def : Rule<"test.choice", (ins $x), (IsNaN $x)>;
def : Rule<"test.choice", (ins $x), (Saturate $x)>;
def : Rule<"test.choice", (ins $x), (WaveGetLaneCount)>;
def : Direct<"llvm.sin", FastSin>;

def : SpirvExtInst<"Test.Set", 3, "test.split">;
def : SpirvOpcode<3, "test.double">;
