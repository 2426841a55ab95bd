//! Loops that read and write the same words in each round, through buffers that overlap or do not.

use super::{Generator, INVOCATIONS};

/// The first two are one buffer.
const BUFFERS: [&str; 4] = ["left", "right", "apart", "alone"];

impl Generator {
    /// Declares the buffers, and gives the statements of the test that fill them.
    pub(super) fn declare_aliases(&mut self) -> String {
        for (name, binding) in BUFFERS.into_iter().zip(4..) {
            let restrict = if binding > 5 { "restrict " } else { "" };
            self.line(&format!(
                "layout(binding = {binding}) {restrict}buffer B{binding} {{ uint {name}[]; }};"
            ));
        }
        let buffer =
            |(name, places)| format!("buffer {name} bind={places} random*{}\n", 2 * INVOCATIONS);
        [("both", "0.4,0.5"), ("apart", "0.6"), ("alone", "0.7")].map(buffer).concat()
    }

    pub(super) fn aliasing_loop(&mut self, depth: usize) {
        let (round, word) = (self.fresh("r"), self.word());
        let limit =
            self.pick(&["3u".into(), "(id + salt) % 4u".into(), format!("min({word} % 5u, 3u)")]);
        self.open(&format!("for (uint {round} = 0u; {round} < {limit}; {round}++) {{"));
        for _ in 0..2 + self.random.below(3) {
            let (word, other) = (self.word(), self.word());
            match self.random.below(9) {
                0 | 1 => self.line(&format!("hash = hash * 33u + {word} * 3u;")),
                2 => self.emit("hash = hash * 33u + $u;", 1),
                3 => self.line(&format!("{word} = hash + {round};")),
                4 => self.line(&format!("if ((hash & 4u) == 0u) {word} += {other};")),
                5 => self.line(&format!("hash ^= atomicAdd({word}, 7u);")),
                6 => self.line(&format!("if (({word} + {round}) % 4u == 0u) break;")),
                7 if depth > 0 => self.aliasing_loop(depth - 1),
                _ => self.line(&format!("hash += {word} / ({other} | 1u);")),
            }
        }
        self.close("}");
    }

    /// One of the invocation's own.
    fn word(&mut self) -> String {
        format!("{}[id * 2u + {}u]", self.pick(&BUFFERS), self.random.below(5) / 4)
    }
}
