//! Writes a random test, whose results SPIR-V defines to the bit.
//!
//! - Integers wrap. Divisors, shift counts and indices are masked into range.
//! - Floats are small multiples of a quarter, so no operation rounds, in whatever order they are done.
//! - An invocation writes only its own part of memory, or makes atomic changes that commute.
//!   It reads the others' groupshared values only across a barrier.
//! - Wave operations rely on maximal reconvergence, and stay out of switches, where that is unspecified.
//! - Derivatives stand only where all four lanes of a quad are active.

mod aliases;
mod expressions;
mod memory;
mod searches;
mod statements;

use self::expressions::Ty;
use self::memory::Shape;
use crate::random::Random;

const GROUP_SIZE: usize = 16;
const INVOCATIONS: usize = 2 * GROUP_SIZE;

/// Lavapipe's helper lanes do not finish loops, so only quads that this triangle covers whole are used.
const VERTEX_SHADER: &str = "shader vertex glsl
#version 450
void main() { gl_Position = vec4(vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 2 - 1, 0, 1); }
end
";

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
    /// Whether the shader has searches, and so nothing in groupshared memory.
    searches: bool,
    finders: Vec<String>,
    fragment: bool,
    /// Whether a derivative may stand here.
    quads: bool,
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
    let (kind, searches, fragment) = match seed % 6 {
        4 => ("searches", true, false),
        5 => ("fragment", true, true),
        _ => ("compute", false, false),
    };
    let stage = if fragment {
        format!("{VERTEX_SHADER}\nshader fragment")
    } else {
        "shader compute".into()
    };
    let mut g = Generator {
        random: Random(seed),
        text: format!(
            "dxilc-test 1\n# Generated from seed {seed}, {kind}.\n\n{stage} glsl\n#version 450\n"
        ),
        indent: 0,
        places: Vec::new(),
        functions: Vec::new(),
        names: 0,
        types: vec![Ty::Uint, Ty::Uint, Ty::Int, Ty::Float],
        waves: false,
        searches,
        finders: Vec::new(),
        fragment,
        quads: fragment,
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
    g.waves = if searches { !fragment } else { g.chance(40) };
    if searches {
        g.size = 2;
        extensions.push("EXT_control_flow_attributes");
    }
    if fragment {
        extensions.push("EXT_demote_to_helper_invocation");
    }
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
    g.line(&match fragment {
        true => "layout(location = 0) out uint colour;".into(),
        false => format!("layout(local_size_x = {GROUP_SIZE}) in;"),
    });
    let mut resources = g.declare_memory();
    if !fragment {
        resources += &g.declare_aliases();
    }
    g.line("float tame(float x) { return floor(clamp(x, -32.0, 32.0) * 4.0) * 0.25; }");
    for _ in 0..g.random.below(g.size) {
        g.function();
    }
    if searches && g.chance(60) {
        g.finder();
    }
    g.main();
    let work = match fragment {
        true => "texture picture format=r32ui size=16x16\ndraw 3 targets=picture".into(),
        false => format!("dispatch {}", INVOCATIONS / GROUP_SIZE),
    };
    format!("{}end\n\n{resources}{work}\n", g.text)
}
