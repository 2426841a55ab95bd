//! Seeded random pipelines of LLVM's passes, which leave shapes that no fixed pipeline does.

use crate::random::Random;

/// Function passes that a user might try on a shader, in the syntax of `opt -passes`.
const FUNCTION_PASSES: &[&str] = &[
    "adce",
    "aggressive-instcombine",
    "bdce",
    "break-crit-edges",
    "constraint-elimination",
    "correlated-propagation",
    "dfa-jump-threading",
    "div-rem-pairs",
    "dse",
    "early-cse<memssa>",
    "flatten-cfg",
    "float2int",
    "gvn",
    "gvn-hoist",
    "gvn-sink",
    "instcombine",
    "instcombine",
    "instsimplify",
    "jump-threading",
    "lcssa",
    "load-store-vectorizer",
    "loop(indvars)",
    "loop(loop-deletion)",
    "loop(loop-flatten)",
    "loop(loop-idiom)",
    "loop(loop-reduce)",
    "loop(loop-rotate)",
    "loop(loop-simplifycfg)",
    "loop-mssa(licm)",
    "loop-mssa(simple-loop-unswitch<nontrivial>)",
    "loop-simplify",
    "loop-unroll<O3>",
    "loop-vectorize",
    "lower-switch",
    "mem2reg",
    "memcpyopt",
    "mergereturn",
    "mldst-motion",
    "nary-reassociate",
    "newgvn",
    "reassociate",
    "reg2mem",
    "sccp",
    "separate-const-offset-from-gep",
    "simplifycfg",
    "simplifycfg<hoist-common-insts;sink-common-insts>",
    "simplifycfg<switch-to-lookup;forward-switch-cond;switch-range-to-icmp>",
    "sink",
    "slp-vectorizer",
    "slsr",
    "speculative-execution",
    "sroa",
    "sroa",
    "tailcallelim",
    "vector-combine",
];

const MODULE_PASSES: &[&str] =
    &["constmerge", "default<O1>", "default<Oz>", "globaldce", "globalopt", "ipsccp"];

/// The pipeline with this seed: 8 to 24 passes, for `--passes`.
pub fn random_pipeline(seed: u64) -> String {
    let mut random = Random(seed);
    let passes = (0..8 + random.below(17)).map(|_| {
        let choice = random.below(FUNCTION_PASSES.len() + MODULE_PASSES.len());
        match FUNCTION_PASSES.get(choice) {
            Some(pass) => format!("function({pass})"),
            None => MODULE_PASSES[choice - FUNCTION_PASSES.len()].to_owned(),
        }
    });
    passes.collect::<Vec<_>>().join(",")
}
