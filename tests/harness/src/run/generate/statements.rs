//! Random statements, functions and `main`. All that a block computes is folded into `hash` at its end.

use super::expressions::{Ty, convert};
use super::memory::Shape;
use super::{GROUP_SIZE, Generator, Place};

/// What is allowed where a statement stands.
#[derive(Clone, Copy, Default)]
pub(super) struct Context {
    /// How much deeper statements may nest.
    pub depth: usize,
    pub in_loop: bool,
    pub in_function: bool,
    pub may_search: bool,
}

impl Generator {
    pub(super) fn open(&mut self, header: &str) {
        self.line(header);
        self.indent += 1;
    }

    pub(super) fn close(&mut self, footer: &str) {
        self.indent -= 1;
        self.line(footer);
    }

    pub(super) fn emit(&mut self, pattern: &str, depth: usize) {
        let line = self.expand(pattern, depth);
        self.line(&line);
    }

    fn declare(&mut self, name: &str, shape: Shape, writable: bool) {
        self.places.push(Place { name: name.into(), shape, writable, raw: false });
    }

    pub(super) fn function(&mut self) {
        let (name, outer) = (self.fresh("f"), self.places.len());
        // It may be called from a switch.
        let (waves, quads) = (std::mem::take(&mut self.waves), std::mem::take(&mut self.quads));
        self.open(&format!("int {name}(float x, inout uint state) {{"));
        self.declare("x", Shape::Scalar(Ty::Float), true);
        self.declare("state", Shape::Scalar(Ty::Uint), true);
        self.block(2, Context { depth: 1, in_function: true, ..Context::default() });
        self.emit("return $i;", 1);
        self.close("}");
        self.places.truncate(outer);
        (self.waves, self.quads) = (waves, quads);
        self.functions.push(name);
    }

    pub(super) fn main(&mut self) {
        self.open(if self.waves {
            "void main() [[maximally_reconverges]] {"
        } else {
            "void main() {"
        });
        let outer = self.places.len();
        if self.fragment {
            self.line("if (pixel.x >= 8u || pixel.y >= 4u) discard;");
            self.line("atomicAdd(total, 1u);");
        }
        self.line("uint state = (id + salt) * 2654435761u >> 7;");
        self.declare("state", Shape::Scalar(Ty::Uint), true);
        self.local();
        let shares = !self.searches && self.chance(25);
        if shares {
            self.emit("front[lane] = $u; back[lane] = 0u;", 1);
            self.line("if (lane == 0u) tally = 0u;");
        }
        let phases = if shares { &[["front", "back"], ["back", "front"]][..] } else { &[["", ""]] };
        for [read, written] in phases {
            let before = self.places.len();
            if shares {
                self.line("barrier();");
                let uint = Shape::Scalar(Ty::Uint);
                self.declare(read, Shape::Array(Box::new(uint.clone()), GROUP_SIZE), false);
                self.declare(&format!("{written}[lane]"), uint, true);
            }
            self.block(
                self.size / phases.len(),
                Context {
                    depth: self.size.min(3),
                    may_search: self.searches,
                    ..Context::default()
                },
            );
            if shares {
                self.emit(&format!("{written}[lane] ^= hash; if ($b) atomicAdd(tally, $u);"), 1);
            }
            self.places.truncate(before);
        }
        if shares {
            self.line("barrier();");
            self.line("hash += tally + front[lane ^ 5u];");
        }
        self.leave_scope(outer);
        if self.fragment {
            self.discards();
        } else {
            self.aliasing_loop(1);
        }
        self.line("results[id] = hash;");
        self.close("}");
    }

    fn leave_scope(&mut self, outer: usize) {
        for place in self.places.split_off(outer) {
            let (path, ty) = self.path(&place, 1);
            let tamed = if place.raw && ty == Ty::Float { format!("tame({path})") } else { path };
            self.line(&format!("hash = hash * 33u + {};", convert(tamed, ty, Ty::Uint)));
        }
    }

    pub(super) fn block(&mut self, statements: usize, context: Context) {
        let outer = self.places.len();
        for _ in 0..statements {
            self.statement(context);
        }
        self.leave_scope(outer);
    }

    fn inner_block(&mut self, context: Context) {
        let statements = 1 + self.random.below(2);
        self.block(statements, Context { depth: context.depth - 1, ..context });
    }

    fn local(&mut self) {
        let name = self.fresh("v");
        if self.chance(15) {
            // A whole struct, or part of one, copied out of a buffer.
            let buffer = self.random.below(3);
            let Place { name: mut path, shape, .. } = self.places[buffer].clone();
            let whole = matches!(shape, Shape::Struct(..)) && self.chance(30);
            let shape = if whole { shape } else { self.step(&mut path, &shape, 1) };
            self.line(&format!("{} {name} = {path};", shape.name()));
            if shape == self.places[2].shape && self.chance(50) {
                self.line(&format!("outputs[id] = {name};"));
            }
            return self.places.push(Place { name, shape, writable: true, raw: true });
        }
        let mut shape = self.small_shape();
        if self.chance(30) {
            shape = Shape::Array(Box::new(shape), 2 + self.random.below(3));
        }
        let value = self.initializer(&shape);
        self.line(&format!("{} {name} = {value};", shape.name()));
        self.declare(&name, shape, true);
    }

    fn assign(&mut self) {
        let writable: Vec<_> = self.places.iter().filter(|place| place.writable).cloned().collect();
        let place = self.pick(&writable);
        let (path, ty) = self.path(&place, 1);
        let value = self.expression(ty, 2);
        let line = match ty {
            // What reaches a buffer is never zero, whose sign a compiler may lose.
            Ty::Float if place.raw => format!("{path} = ({value} + 64.0) * 0.0078125;"),
            Ty::Float => format!("{path} = {value};"),
            _ => format!("{path} {} {value};", self.pick(&["=", "+=", "^="])),
        };
        self.line(&line);
    }

    fn statement(&mut self, context: Context) {
        if context.may_search && (self.waves || self.quads) && self.chance(20 + 20 * context.depth)
        {
            return self.search(context);
        }
        if context.depth > 0 && self.chance(10 + 20 * context.depth) {
            let quads = std::mem::take(&mut self.quads);
            match self.random.below(5) {
                0 | 1 => self.branch(context),
                2 | 3 => self.repeat(context),
                _ => self.switch(context),
            }
            self.quads = quads;
            return;
        }
        match self.random.below(10) {
            0 => self.local(),
            1 | 2 if !self.functions.is_empty() => {
                let function = self.pick(&self.functions.clone());
                self.emit(&format!("{{ int r = {function}($f, state); hash ^= uint(r); }}"), 1);
            }
            3 => self.emit("atomicAdd(total, $u);", 1),
            4 => self.emit("hash = hash * 33u + $u;", 2),
            5 if context.in_function => self.emit("if ($b) return $i;", 1),
            _ => self.assign(),
        }
    }

    fn branch(&mut self, context: Context) {
        let header = self.expand("if ($b) {", 1);
        self.open(&header);
        self.inner_block(context);
        if context.in_loop && self.chance(50) {
            let exit = self.pick(&["break;", "continue;"]);
            self.line(exit);
        }
        if self.chance(40) {
            self.indent -= 1;
            self.open("} else {");
            self.inner_block(context);
        }
        self.close("}");
    }

    fn repeat(&mut self, context: Context) {
        let (i, outer) = (self.fresh("i"), self.places.len());
        let limit = self.pick(&["3u", "($u & 3u)", "($u % 5u)"]);
        let start = self.expand(&format!("uint {i} = 0u, {i}end = {limit};"), 1);
        self.line(&start);
        let (header, footer) = match self.random.below(4) {
            0 => (format!("do {{ {i}++;"), format!("}} while ({i} < {i}end);")),
            1 => (format!("while (true) {{ if ({i}++ >= {i}end) break;"), "}".into()),
            _ => (format!("for (; {i} < {i}end; {i}++) {{"), "}".into()),
        };
        self.open(&header);
        self.declare(&i, Shape::Scalar(Ty::Uint), false);
        let context = Context { in_loop: true, ..context };
        self.inner_block(context);
        if self.chance(50) {
            let exit = self.pick(&["break", "continue"]);
            let work = if self.waves { "hash += subgroupAdd($u);" } else { "hash += $u;" };
            self.emit(&format!("if ($b) {{ {work} {exit}; }}"), 1);
            self.assign();
        }
        self.close(&footer);
        self.leave_scope(outer);
    }

    fn switch(&mut self, context: Context) {
        let header = self.expand("switch ($u % 6u) {", 1);
        let waves = std::mem::take(&mut self.waves);
        let cases = 2 + self.random.below(2);
        let (default, first) = (self.random.below(cases + 1), self.random.below(6));
        self.open(&header);
        for case in 0..cases {
            let label = format!("case {}u: {{", (first + case) % 6);
            self.open(if case == default { "default: {" } else { &label });
            self.block(1, Context { depth: context.depth - 1, ..context });
            let ending = self.pick(&["} break;", "} break;", "}"]);
            self.close(ending);
        }
        self.close("}");
        self.waves = waves;
    }
}
