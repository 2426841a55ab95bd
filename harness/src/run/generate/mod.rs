//! Writes a random compute test, whose results SPIR-V defines to the bit.
//!
//! - Integers wrap. Divisors, shift counts and indices are masked into range.
//! - Floats are small multiples of a quarter, so no operation rounds, in whatever order they are done.
//! - An invocation writes only its own part of memory, or makes atomic changes that commute.
//!   It reads the others' groupshared values only across a barrier.
//! - Wave operations rely on maximal reconvergence, and stay out of switches, where that is unspecified.

mod expressions;
mod memory;
mod statements;

use self::expressions::Ty;
use self::memory::Shape;
use super::values::Random;

const GROUP_SIZE: usize = 16;
const INVOCATIONS: usize = 2 * GROUP_SIZE;

/// A variable, or a buffer's contents.
#[derive(Clone)]
struct Place {
    name: String,
    shape: Shape,
    writable: bool,
    /// Whether it may hold any float, which must be tamed before use.
    raw: bool,
}

struct Generator {
    random: Random,
    text: String,
    indent: usize,
    /// What is in scope.
    places: Vec<Place>,
    functions: Vec<String>,
    names: usize,
    /// The kinds of number that this shader uses.
    types: Vec<Ty>,
    waves: bool,
    /// The number of statements in `main`, and the depth to which they nest.
    size: usize,
}

impl Generator {
    fn chance(&mut self, percent: usize) -> bool {
        self.random.below(100) < percent
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.random.below(choices.len())].clone()
    }

    fn fresh(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    fn line(&mut self, line: &str) {
        self.text.extend([&"    ".repeat(self.indent), line, "\n"]);
    }
}

/// The text of the test with this seed.
pub fn generate(seed: u64) -> String {
    let mut g = Generator {
        random: Random(seed),
        text: format!(
            "dxilc-test 1\n# Generated from seed {seed}.\n\nshader compute glsl\n#version 450\n"
        ),
        indent: 0,
        places: Vec::new(),
        functions: Vec::new(),
        names: 0,
        types: vec![Ty::Uint, Ty::Uint, Ty::Int, Ty::Float],
        waves: false,
        size: 2,
    };
    let mut extensions = vec!["EXT_scalar_block_layout"];
    for ty in [Ty::Long, Ty::Short, Ty::Byte] {
        if g.chance(15) {
            g.types.push(ty);
        }
    }
    if g.types.len() > 4 {
        extensions.push("EXT_shader_explicit_arithmetic_types");
    }
    // Lavapipe's compile time is most of the cost, so most shaders are small.
    g.size = g.pick(&[2, 2, 2, 2, 2, 3, 3, 4]);
    g.waves = g.chance(40);
    if g.waves {
        extensions.extend([
            "EXT_maximal_reconvergence",
            "KHR_shader_subgroup_arithmetic",
            "KHR_shader_subgroup_ballot",
            "KHR_shader_subgroup_vote",
        ]);
    }
    for extension in extensions {
        g.line(&format!("#extension GL_{extension} : require"));
    }
    g.line(&format!("layout(local_size_x = {GROUP_SIZE}) in;"));
    let resources = g.declare_memory();
    g.line("float tame(float x) { return floor(clamp(x, -32.0, 32.0) * 4.0) * 0.25; }");
    for _ in 0..g.random.below(g.size) {
        g.function();
    }
    g.main();
    format!("{}end\n\n{resources}dispatch {}\n", g.text, INVOCATIONS / GROUP_SIZE)
}
