// Debug printf as two experimental ops, for a driver or tool that wants to take messages itself:
//
//   dxilc shader.spv --ops examples/ops/printf.td --printf op -o shader.dxil
//
// Neither op is variadic or takes a string. The operands are the words of a message in docs/printf.md.

include "dxil-ops.td"

def DebugPrintfBegin : Op<0x80002000, "debugPrintfBegin"> {
  let doc = "Starts a message, and gives a token for it. A helper lane's message is dropped.";
  let result = i32;
  let operands = (ins imm32:$length, imm32:$formatLow, imm32:$formatHigh, imm32:$line);
  let traits = [Experimental];
}

def DebugPrintfValues : Op<0x80002001, "debugPrintfValues"> {
  let doc = "Gives four words of a message's values, from `first` on. Those past its end are 0.";
  let operands = (ins i32:$message, imm32:$first, i32:$x, i32:$y, i32:$z, i32:$w);
  let traits = [Experimental];
}

def : Direct<"debug.printf.begin", DebugPrintfBegin>;
def : Direct<"debug.printf.values", DebugPrintfValues>;
