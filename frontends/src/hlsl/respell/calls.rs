//! Calls of HLSL's own functions and methods that a front end lacks or gets wrong.

use super::Respeller;
use super::swizzles::operand_start;
use crate::hlsl::Program;
use crate::hlsl::tokens::{is_name, is_number};
use std::collections::HashSet;
use std::iter;
use std::ops::Range;

/// Intrinsics by what all their arguments are converted to.
const OF_FLOATS: &str = "acos asin atan atan2 ceil cos cosh cross D3DCOLORtoUBYTE4 ddx ddx_coarse ddx_fine \
    ddy ddy_coarse ddy_fine degrees distance exp exp2 floor frac fwidth isfinite isinf isnan length lerp log \
    log10 log2 normalize pow radians rcp reflect refract round rsqrt saturate sin sinh smoothstep sqrt step \
    tan tanh trunc";
const OF_NUMBERS: &str = "abs clip countbits firstbithigh firstbitlow reversebits sign QuadReadAcrossDiagonal \
    QuadReadAcrossX QuadReadAcrossY WaveActiveAllEqual WaveActiveBitAnd WaveActiveBitOr WaveActiveBitXor \
    WaveActiveMax WaveActiveMin WaveActiveProduct WaveActiveSum WavePrefixProduct WavePrefixSum WaveReadLaneFirst";
const OF_BOOLEANS: &str = "all any WaveActiveAllTrue WaveActiveAnyTrue WaveActiveBallot WaveActiveCountBits \
    WavePrefixCountBits";

/// The scalars of a raw buffer's templated methods, and what makes one of a word.
const WORD_TYPES: [(&str, &str); 3] = [("float", "asfloat"), ("int", "asint"), ("uint", "")];

/// Where a call has its name, and its parentheses and commas.
struct Call {
    name: usize,
    marks: Vec<usize>,
}

impl Respeller<'_, '_> {
    /// Both front ends multiply by the exponent.
    pub(super) fn replace_lit(&mut self) {
        for at in 0..self.tokens.all.len() {
            if self.tokens.text(at) == "lit" && self.is_intrinsic_call(at) {
                self.tokens.replace(at, "dxilc_lit");
                self.prelude.insert(
                    "float4 dxilc_lit(float l, float h, float m) \
                     { return float4(1, max(l, 0), l < 0 || h < 0 ? 0 : pow(h, m), 1); }"
                        .into(),
                );
            }
        }
    }

    pub(super) fn calls(&mut self, program: &mut Program) {
        program.marks_products = !self.own_functions.contains("mul");
        let tokens = &*self.tokens;
        let constants = (0..tokens.all.len())
            .filter(|&at| tokens.text(at) == "const" && is_word_type(tokens.text(at + 1)));
        let constants: HashSet<&str> = constants.map(|at| tokens.text(at + 2)).collect();
        for at in 0..self.tokens.all.len() {
            if self.is_intrinsic_call(at) {
                self.intrinsic(at, &constants);
            } else if self.tokens.text(at + 1) == "."
                && self.raw_buffers.contains(self.tokens.text(at))
            {
                self.raw_buffer_method(at);
            }
        }
    }

    fn is_intrinsic_call(&self, at: usize) -> bool {
        self.tokens.text(at + 1) == "("
            && ![".", "::"].contains(&self.tokens.text(at.wrapping_sub(1)))
            && !self.own_functions.contains(self.tokens.text(at))
    }

    fn call(&self, name: usize, open: usize) -> Option<Call> {
        let (tokens, mut marks) = (&*self.tokens, vec![open]);
        while tokens.text(*marks.last()?) != ")" {
            let end = tokens.expression_end(marks.last()? + 1);
            marks.push([",", ")"].contains(&tokens.text(end)).then_some(end)?);
        }
        Some(Call { name, marks })
    }

    /// Puts `form` in the call's place, with the arguments for its `@`s, if they are as many.
    fn reword(&mut self, call: &Call, form: &str) -> bool {
        let fits = form.split('@').count() == call.marks.len();
        if fits {
            self.tokens.blank(call.name..call.marks[0]);
            call.marks
                .iter()
                .zip(form.split('@'))
                .for_each(|(&at, text)| self.tokens.replace(at, text));
        }
        fits
    }

    fn intrinsic(&mut self, at: usize, constants: &HashSet<&str>) {
        let Some(call) = self.call(at, at + 1) else { return };
        let (name, count) = (self.tokens.text(at), call.marks.len() - 1);
        let is_among = |names: &str| names.split_whitespace().any(|known| known == name);
        let with_each = |argument| format!("{name}({})", vec![argument; count].join(", "));
        let form = match name {
            "select" => "((@) ? (@) : (@))".into(),
            "and" => "((@) && (@))".into(),
            "or" => "((@) || (@))".into(),
            "ldexp" => "((@) * exp2((@) * 1.0))".into(),
            // The repairs tell it by this from `*`, which glslang makes a matrix product too.
            "mul" => "(mul(@, @) * 1 * 1)".into(),
            // glslang folds these wrongly, and the comma hides a constant from it.
            "asfloat" | "asint" | "asuint" if self.may_fold_wrongly(&call, constants) => {
                with_each("(0, @)")
            }
            "fmod" => "fmod((0, (@) * 1.0), (@) * 1.0)".into(),
            // glslang evaluates the argument again for each component.
            "f32tof16" => self.through_function(name, "uint", "float"),
            "f16tof32" => self.through_function(name, "float", "uint"),
            "InterlockedCompareStore" => self.compare_store(),
            // glslang makes 0 of a call whose only argument is a call that needs converting, as in
            // `log2(max(width, height))`. Among several it converts `int` to `uint` on the way to `float`.
            _ if is_among(OF_FLOATS) => with_each("(@) * 1.0"),
            // It has no arithmetic between a 16-bit type and an `int`, so there only calls get any.
            _ if self.sixteen_bit && !self.is_call(call.marks[0] + 1..call.marks[count]) => return,
            _ if is_among(OF_NUMBERS) => with_each("(@) * 1"),
            _ if is_among(OF_BOOLEANS) && !self.is_comparison(&call) => with_each("(@) != 0"),
            _ => return,
        };
        self.reword(&call, &form);
    }

    fn is_call(&self, tokens: Range<usize>) -> bool {
        is_name(self.tokens.text(tokens.start))
            && self.tokens.text(tokens.end - 1) == ")"
            && operand_start(self.tokens, tokens.end) == Some(tokens.start)
    }

    fn is_comparison(&self, call: &Call) -> bool {
        let (tokens, end) = (&*self.tokens, call.marks[1]);
        let outermost = iter::successors(Some(call.marks[0] + 1), |&at| Some(tokens.skip(at)));
        let signs: String =
            outermost.take_while(|&at| at < end).map(|at| tokens.text(at)).collect();
        !signs.contains('?') && signs.replace("<<", "").replace(">>", "").contains(['<', '>', '='])
    }

    /// Whether the argument of `asint` or the like is a constant that may have the result's type already.
    fn may_fold_wrongly(&self, call: &Call, constants: &HashSet<&str>) -> bool {
        let words: Vec<_> =
            (call.marks[0] + 1..call.marks[1]).map(|at| self.tokens.text(at)).collect();
        if let [literal] = words[..]
            && is_number(literal)
        {
            let is_float =
                !literal.contains(['x', 'X']) && literal.contains(['.', 'e', 'E', 'f', 'F']);
            return is_float == (self.tokens.text(call.name) == "asfloat");
        }
        let is_member = |at: usize| at > 0 && words[at - 1] == ".";
        let mut names =
            words.iter().enumerate().filter(|(at, word)| is_name(word) && !is_member(*at));
        !self.is_comparison(call)
            && names.all(|(_, name)| is_word_type(name) || constants.contains(name))
    }

    fn through_function(&mut self, name: &str, result: &str, parameter: &str) -> String {
        self.prelude.extend(["", "2", "3", "4"].map(|size| {
            format!("{result}{size} dxilc_{name}({parameter}{size} x) {{ return {name}(x); }}")
        }));
        format!("dxilc_{name}(@)")
    }

    fn compare_store(&mut self) -> String {
        self.prelude.insert("static uint dxilc_unread;".into());
        "InterlockedCompareExchange(@, @, @, dxilc_unread)".into()
    }

    /// `buffer` is the token before the dot.
    fn raw_buffer_method(&mut self, buffer: usize) {
        let name = buffer + 2;
        let method = self.tokens.text(name);
        let is_templated = [1, 3].map(|after| self.tokens.text(name + after)) == ["<", ">"];
        let open = if is_templated { name + 4 } else { name + 1 };
        let is_member = self.tokens.text(buffer.wrapping_sub(1)) == ".";
        if is_member || self.tokens.text(open) != "(" {
            return;
        }
        let Some(call) = self.call(name, open) else { return };
        let ty = if is_templated { self.tokens.current(name + 2..name + 3) } else { String::new() };
        let scalar = ty.trim_end_matches(['2', '3', '4']);
        let from_words = WORD_TYPES.iter().find(|known| known.0 == scalar).map(|known| known.1);
        let (size, buffer_name) = (&ty[scalar.len()..], self.tokens.text(buffer));
        let form = match (method, from_words) {
            ("Load", Some(from_words)) => format!("{from_words}({buffer_name}.Load{size}(@))"),
            ("Store", Some(_)) => format!("{}({buffer_name}, @, ({ty})(@))", self.store_function()),
            _ if is_templated => return,
            // `Store` takes any type and keeps its bits, where glslang would convert it to one `uint`.
            ("Store", _) => format!("{}({buffer_name}, @, @)", self.store_function()),
            // glslang evaluates the value again for each word.
            ("Store2" | "Store3" | "Store4", _) => {
                format!("{}({buffer_name}, @, (uint{})(@))", self.store_function(), &method[5..])
            }
            ("InterlockedCompareStore", _) => format!("{buffer_name}.{}", self.compare_store()),
            _ => return,
        };
        if self.reword(&call, &form) {
            self.tokens.blank(buffer..name);
        }
    }

    fn store_function(&mut self) -> &'static str {
        let types = [("float", "float"), ("int", "int"), ("uint", "uint"), ("bool", "uint")];
        for ((scalar, stored), size) in
            types.iter().flat_map(|ty| ["", "2", "3", "4"].map(|size| (ty, size)))
        {
            self.prelude.insert(format!(
                "void dxilc_Store(RWByteAddressBuffer buffer, uint at, {scalar}{size} value) \
                 {{ buffer.Store{size}(at, asuint(({stored}{size})value)); }}"
            ));
        }
        "dxilc_Store"
    }
}

fn is_word_type(name: &str) -> bool {
    WORD_TYPES.iter().any(|known| known.0 == name.trim_end_matches(['2', '3', '4']))
}
