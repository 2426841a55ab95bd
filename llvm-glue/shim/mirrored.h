// The constants of src/mirrored.rs. The build script asserts that each has the same value there.
#pragma once

#include <cstdint>

enum CensusBit : uint8_t {
  Branches,
  Loops,
  Unreachable,
  Memory,
  Allocas,
  Composites,
  OddIntegers,
  Int16,
  Half,
  FloatRemainder,
  Undefined,
  NewerInstructions,
  Division,
  CensusBitCount,
};

enum AttributeBit : uint8_t {
  NoUnwind,
  WillReturn,
  Convergent,
  NoMerge,
  NoDuplicate,
  NoReturn,
  Speculatable,
  NoMemory,
  ReadsMemory,
  OnlyHiddenMemory,
  AttributeBitCount,
};

enum PassKind : uint8_t {
  Sroa,
  EarlyCse,
  SimplifyCfg,
  Sccp,
  Gvn,
  Licm,
  RotateLoops,
  UnrollLoops,
  UnrollSmall,
  UnrollCounted,
  Adce,
  LowerSwitch,
  FixIrreducible,
  UnifyLoopExits,
  PassKindCount,
};
