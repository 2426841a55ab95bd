//! The operations and predicates of LLVM 3.7 beside those of LLVM 22.

use dxilc_bitcode::{AtomicOp, BinaryOp, CastOp, Predicate};
use dxilc_llvm_glue::{AtomicRMWBinOp, FloatPredicate, IntPredicate, Opcode};

/// Defines a function for each direction. Either gives `None` for what the other side lacks.
macro_rules! pairs {
    ($older:ident -> $old:ident, $newer:ident -> $new:ident: $($a:ident = $b:ident),* $(,)?) => {
        #[inline]
        #[allow(unreachable_patterns, reason = "some lists are complete")]
        pub(crate) fn $older(new: $new) -> Option<$old> {
            match new { $($new::$b => Some($old::$a),)* _ => None }
        }

        #[allow(unreachable_patterns, reason = "some lists are complete")]
        pub(crate) fn $newer(old: $old) -> Option<$new> {
            match old { $($old::$a => Some($new::$b),)* _ => None }
        }
    };
}

pairs! { older_float_binary -> BinaryOp, newer_float_binary -> Opcode:
    Add = FAdd, Sub = FSub, Mul = FMul, SDiv = FDiv, SRem = FRem,
}

pairs! { older_int_binary -> BinaryOp, newer_int_binary -> Opcode:
    Add = Add, Sub = Sub, Mul = Mul, UDiv = UDiv, SDiv = SDiv, URem = URem, SRem = SRem,
    Shl = Shl, LShr = LShr, AShr = AShr, And = And, Or = Or, Xor = Xor,
}

pairs! { older_cast -> CastOp, newer_cast -> Opcode:
    Trunc = Trunc, ZExt = ZExt, SExt = SExt, FpToUi = FPToUI, FpToSi = FPToSI, UiToFp = UIToFP,
    SiToFp = SIToFP, FpTrunc = FPTrunc, FpExt = FPExt, BitCast = BitCast,
}

pairs! { older_int_predicate -> Predicate, newer_int_predicate -> IntPredicate:
    Eq = EQ, Ne = NE, Ugt = UGT, Uge = UGE, Ult = ULT, Ule = ULE,
    Sgt = SGT, Sge = SGE, Slt = SLT, Sle = SLE,
}

pairs! { older_float_predicate -> Predicate, newer_float_predicate -> FloatPredicate:
    FFalse = PredicateFalse, FOeq = OEQ, FOgt = OGT, FOge = OGE, FOlt = OLT, FOle = OLE, FOne = ONE,
    FOrd = ORD, FUno = UNO, FUeq = UEQ, FUgt = UGT, FUge = UGE, FUlt = ULT, FUle = ULE, FUne = UNE,
    FTrue = PredicateTrue,
}

pairs! { older_atomic -> AtomicOp, newer_atomic -> AtomicRMWBinOp:
    Xchg = Xchg, Add = Add, Sub = Sub, And = And, Nand = Nand, Or = Or, Xor = Xor,
    Max = Max, Min = Min, UMax = UMax, UMin = UMin,
}
