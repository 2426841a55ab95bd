//! Searches: lanes leave a loop in different rounds, by a flag or a return, and meet again for a wave
//! operation or a derivative. Optimizers like to move that operation to the place of the `break`.

use super::Generator;
use super::statements::Context;

impl Generator {
    /// A condition that may guard a convergent operation. For derivatives it is alike in a whole quad.
    fn guard(&mut self) -> String {
        if self.quads {
            format!("((salt >> (quad + {}u) & 3u) != 0u)", self.random.below(20))
        } else {
            self.expand("$b", 1)
        }
    }

    /// A statement whose result tells which lanes ran it together.
    fn convergent(&mut self, value: &str) -> String {
        let result = if self.quads {
            let derivative = self.pick(&["dFdxFine", "dFdyFine", "fwidthFine"]);
            format!("uint(int({derivative}(float(({value} * 37u + id) & 255u))))")
        } else {
            let choices = ["subgroupBallot(true).x", "subgroupAdd(@)", "subgroupExclusiveAdd(@)"];
            self.pick(&choices).replace('@', &format!("{value} + 1u"))
        };
        format!("hash = hash * 33u + {result};")
    }

    /// Ends the invocation.
    fn leave(&self) -> &'static str {
        if self.fragment { "discard;" } else { "results[id] = hash; return;" }
    }

    /// Other code, which leaves no loop around it.
    fn filler(&mut self, percent: usize, depth: usize) {
        if self.chance(percent) {
            let quads = std::mem::take(&mut self.quads);
            self.block(1, Context { depth, ..Context::default() });
            self.quads = quads;
        }
    }

    /// A loop that runs `hit` in the round of a lane's key, and counts its rounds in `at`.
    /// Under derivatives all of a quad hit, or none.
    fn scan(&mut self, at: &str, hit: &str, flag: Option<&str>) {
        let (key, end) = (self.fresh("key"), self.fresh("end"));
        let rounds = match self.random.below(3) {
            0 if !self.quads => self.expand("$u % 5u", 1),
            1 if !self.quads => "3u".into(),
            _ => format!("{} ? 4u : 0u", self.guard()),
        };
        self.emit(&format!("uint {key} = (id * 5u >> 1 ^ $u) & 3u, {end} = {rounds};"), 1);
        let nests = self.chance(20);
        if nests {
            let outer = self.fresh("j");
            self.open(&format!(
                "for (uint {outer} = 0u; {outer} < 2u + (salt & 1u); {outer}++) {{"
            ));
        }
        let hint = self.pick(&["", "", "", "[[unroll]] "]);
        let header = match self.random.below(3) {
            0 => format!("for ({at} = 0u; ; {at}++) {{ if ({at} >= {end}) break;"),
            _ => format!("for ({at} = 0u; {at} < {end}; {at}++) {{"),
        };
        self.open(&format!("{hint}{header}"));
        self.filler(25, 1);
        let work = if self.waves && self.chance(25) { self.convergent(at) } else { String::new() };
        let stop = if flag.is_some() { "break;" } else { "" };
        let test = format!("{at} == {key}");
        let line = match (self.random.below(6), flag) {
            (0, Some(flag)) => format!("if ({test}) {{ {work} {hit} }} if ({flag}) break;"),
            (0, None) => {
                format!(
                    "switch ({at} ^ {key}) {{ case 0u: if (id < 99u) {hit} break; case 2u: hash++; }}"
                )
            }
            (1, None) => {
                format!("switch ({at} ^ {key}) {{ case 0u: case 9u: {hit} case 2u: hash++; }}")
            }
            (2, _) => format!("if (!({test})) continue; {work} {hit} {stop}"),
            // Only an optimizer sees that this always leaves.
            (3, _) => {
                format!("if ({test}) {{ {work} if (({at} ^ {key}) == 0u) {{ {hit} {stop} }} }}")
            }
            _ => format!("if ({test}) {{ {work} {hit} {stop} }}"),
        };
        self.line(&line);
        if flag.is_some() && self.chance(20) {
            // Under derivatives no lane may go alone, which the compiler cannot know.
            let when =
                if self.quads { format!("{at} > (salt | 8u)") } else { self.expand("$b && $b", 1) };
            self.line(&format!("if ({when}) {{ {} }}", self.leave()));
        }
        self.filler(25, 0);
        self.close("}");
        if nests {
            flag.inspect(|flag| self.line(&format!("if ({flag}) break;")));
            self.close("}");
        }
    }

    /// A function that returns from its loop.
    pub(super) fn finder(&mut self) {
        let name = self.fresh("find");
        self.open(&format!("bool {name}(out uint at) {{"));
        self.line("uint state = id;");
        self.scan("at", "return true;", None);
        self.line("return false;");
        self.close("}");
        self.finders.push(name);
    }

    pub(super) fn search(&mut self, context: Context) {
        let (found, at) = (self.fresh("found"), self.fresh("at"));
        self.line(&format!("bool {found} = false; uint {at} = 0u;"));
        match self.random.below(8) {
            0..3 if !self.finders.is_empty() => {
                let finder = self.pick(&self.finders.clone());
                self.line(&format!("{found} = {finder}({at});"));
            }
            3 => {
                let (guard, hit) = (self.guard(), format!("atomicAdd(total, 1u); {found} = true;"));
                self.emit(
                    &format!("if ({guard}) {{ if ($b) {{ {at} = 1u; {hit} }} else {{ {hit} }} }}"),
                    1,
                );
            }
            _ => self.scan(&at, &format!("{found} = true;"), Some(&found)),
        }
        let [first, second] = [(); 2].map(|()| self.convergent(&at));
        let line = match self.random.below(8) {
            0 => format!("if (!{found}) {{ {first} }} else {{ {second} }}"),
            1 => format!("if ({found} && {}) {{ {first} }}", self.guard()),
            2 => format!("if ({found} || {}) {{ {first} }}", self.guard()),
            3 => format!("if (!{found}) {{ {} }} {first}", self.leave()),
            4 if context.in_loop => {
                format!(
                    "if ({found}) {{ {first} {}; }} {second}",
                    self.pick(&["break", "continue"])
                )
            }
            4 | 5 => format!("if ({found}) {{ atomicAdd(total, {at}); }} {first}"),
            _ => format!("if ({found}) {{ {first} }}"),
        };
        self.line(&line);
    }

    /// The end of a fragment shader, where single lanes may go.
    pub(super) fn discards(&mut self) {
        if self.chance(50) {
            let derivative = self.convergent("hash");
            self.emit(&format!("if ($b && $b) demote; {derivative}"), 1);
        } else {
            self.emit("if ($b && $b) discard;", 1);
        }
        self.line("colour = hash;");
    }
}
