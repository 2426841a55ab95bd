//! Makes a user's pipeline safe to run in someone else's process. LLVM's passes are written for `opt`: some
//! print or write files, and some end the process if they are not nested or ordered as they expect.

/// The starts of the names of passes that print, or that use files or other programs.
const OUTSIDE: &[&str] = &[
    "aa-eval",
    "check-debugify",
    "debugify",
    "dot-",
    "function-import",
    "helloworld",
    "insert-gcov-profiling",
    "lint",
    "pa-eval",
    "print",
    "sample-profile",
    "view-",
];

/// The same for those that need a CPU's runtime, back end or profile, and crash without.
const FOR_CPUS: &[&str] = &[
    "asan",
    "ctx-",
    "dfsan",
    "embed-bitcode",
    "fatlto-",
    "free-machine-function",
    "hwasan",
    "machine-function",
    "memprof",
    "msan",
    "nsan",
    "pgo-",
    "require<gc-function>",
    "rtsan",
    "trigger-",
    "tsan",
    "tysan",
];

/// Loop passes that need `loop-mssa(...)`, and those that cannot be in it.
const NEED_MEMORY_SSA: &[&str] = &["licm", "lnicm"];
const BREAK_MEMORY_SSA: &[&str] = &[
    "canon-freeze",
    "invalidate",
    "loop-bound-split",
    "loop-idiom-vectorize",
    "loop-interchange",
    "loop-unroll-and-jam",
    "loop-unroll-full",
    "loop-versioning-licm",
];

const TAKE_NO_SWITCH: &[&str] = &["fix-irreducible", "structurizecfg", "unify-loop-exits"];

/// LLVM's parser recurses.
const MAX_DEPTH: usize = 32;

/// The pipeline for LLVM to run, or why there is none. Unknown names are left for LLVM to find.
pub(crate) fn tame(pipeline: &str) -> Result<String, String> {
    for name in names(pipeline) {
        if is_among(name, OUTSIDE) {
            return Err(format!(
                "`{name}` prints or uses files: give the text of `--emit ir` to LLVM's `opt` for that"
            ));
        }
        if is_among(name, FOR_CPUS) {
            return Err(format!("`{name}` cannot run on a shader"));
        }
    }
    let passes = elements(pipeline)?;
    let tamed = tame_all(&passes)?;
    // LLVM nests the whole as its first pass asks, and a loop could not hold what `licm` has become.
    let is_mixed = passes.iter().any(|pass| is_among(pass, NEED_MEMORY_SSA));
    Ok(if is_mixed { format!("module({tamed})") } else { tamed })
}

fn names(pipeline: &str) -> impl Iterator<Item = &str> {
    pipeline.split([',', '(', ')']).filter(|name| !name.is_empty())
}

fn is_among(name: &str, starts: &[&str]) -> bool {
    starts.iter().any(|start| name.starts_with(start))
}

/// Splits at the commas outside parentheses.
fn elements(pipeline: &str) -> Result<Vec<&str>, String> {
    let (mut depth, mut deepest) = (0usize, 0);
    let split = pipeline.split(|character| {
        depth = (depth + usize::from(character == '(')).saturating_sub((character == ')').into());
        deepest = deepest.max(depth);
        character == ',' && depth == 0
    });
    let elements = split.collect();
    if deepest > MAX_DEPTH {
        return Err(format!("it nests more than {MAX_DEPTH} deep"));
    }
    Ok(elements)
}

fn tame_all(passes: &[&str]) -> Result<String, String> {
    Ok(passes.iter().map(|pass| tame_one(pass)).collect::<Result<Vec<_>, _>>()?.join(","))
}

fn tame_one(pass: &str) -> Result<String, String> {
    Ok(match pass.strip_suffix(')').and_then(|open| open.split_once('(')) {
        Some((nest @ ("loop" | "loop-mssa"), inner)) => {
            let misfits = if nest == "loop" { NEED_MEMORY_SSA } else { BREAK_MEMORY_SSA };
            if names(inner).any(|name| is_among(name, misfits)) {
                each_alone(inner)
            } else {
                pass.into()
            }
        }
        Some((nest, inner)) => format!("{nest}({})", tame_all(&elements(inner)?)?),
        None if is_among(pass, NEED_MEMORY_SSA) => each_alone(pass),
        None if is_among(pass, TAKE_NO_SWITCH) => format!("lower-switch,{pass}"),
        // It ends the process if one round does not reach a fixed point.
        None => match pass.strip_prefix("instcombine") {
            Some("" | "<>") => "instcombine<no-verify-fixpoint>".into(),
            Some(options) if options.ends_with('>') => {
                format!("{};no-verify-fixpoint>", pass.trim_end_matches(['>', ';']))
            }
            _ => pass.into(),
        },
    })
}

/// Nests each of some loop passes as it needs.
fn each_alone(passes: &str) -> String {
    let nested = names(passes).filter(|&name| name != "loop").map(|name| {
        let nest = if is_among(name, NEED_MEMORY_SSA) { "loop-mssa" } else { "loop" };
        format!("{nest}({name})")
    });
    format!("function({})", Vec::from_iter(nested).join(","))
}
