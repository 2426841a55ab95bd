//! How time and memory grow when a shader grows tenfold in one direction.

use std::time::Duration;

use dxilc_harness::tools;

use crate::compilers::{Compilers, Settings, Who};
use crate::inputs::Input;
use crate::measure::milliseconds;
use crate::{Result, worker};

struct Direction {
    name: &'static str,
    /// How many pieces the smaller shader has.
    pieces: usize,
    /// GLSL for one piece, with `#` for its number. Each piece depends on the one before.
    declaration: &'static str,
    statement: &'static str,
}

const DIRECTIONS: [Direction; 4] = [
    Direction {
        name: "straight code",
        pieces: 500,
        declaration: "",
        statement: "x = x.yzwx * given + sin(x + #.5);",
    },
    Direction {
        name: "branches",
        pieces: 200,
        declaration: "",
        statement: "if (x.x > #.5) { x = sqrt(x.yzwx); sink[#] = x; } else { x += given; }",
    },
    Direction {
        name: "loops",
        pieces: 100,
        declaration: "",
        statement: "for (int i = 0; i < count + #; i++) { x = x.yzwx * given + sink[i]; }",
    },
    Direction {
        name: "resources",
        pieces: 100,
        declaration: "layout(set = 1, binding = #) uniform sampler2D picture#;",
        statement: "x += texture(picture#, x.xy);",
    },
];

impl Direction {
    fn shader(&self, pieces: usize) -> Result<Input> {
        let repeat = |text: &str| -> String {
            (0..pieces).map(|number| text.replace('#', &number.to_string()) + "\n").collect()
        };
        let source = format!(
            "#version 450
            layout(location = 0) in vec4 given;
            layout(location = 1) flat in int count;
            layout(location = 0) out vec4 result;
            layout(binding = 0) buffer Sink {{ vec4 sink[]; }};
            {}
            void main() {{ vec4 x = given; {} result = x; }}",
            repeat(self.declaration),
            repeat(self.statement),
        );
        Input::new(self.name.into(), tools::compile_glsl(&source, "frag")?, None)
    }
}

pub fn run(settings: Settings, rounds: u32) -> Result<()> {
    println!("\nten times the shader");
    let mut compilers = Compilers::new(settings);
    for direction in DIRECTIONS {
        let inputs =
            [direction.shader(direction.pieces)?, direction.shader(10 * direction.pieces)?];
        let peak = |at: usize| worker::peak_memory(Who::Dxilc, &inputs[at], settings);
        let (Some(less), Some(more)) = (peak(0)?, peak(1)?) else {
            println!("  {:14} was refused, crashed or ran out of time", direction.name);
            continue;
        };
        let mut best = [Duration::MAX; 2];
        for _ in 0..rounds {
            for (input, best) in inputs.iter().zip(&mut best) {
                *best = compilers.compile(Who::Dxilc, input)?.1.min(*best);
            }
        }
        let [short, long] = best.map(milliseconds);
        println!(
            "  {:14} {short:7.2} to {long:8.2} ms, {:5.1}x   {:6} to {:7} KiB, {:5.1}x",
            direction.name,
            long / short,
            less.data,
            more.data,
            more.data as f64 / less.data as f64,
        );
    }
    Ok(())
}
