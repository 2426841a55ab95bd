//! Attributes in square brackets, and the clauses after a colon.

use super::Parser;
use super::literals::is_string;
use crate::Result;
use crate::hlsl::resources::{Register, parse_pack_offset};
use crate::hlsl::tree::Attribute;
use crate::hlsl::typing::needs_dxc;

const WITH_NUMBERS: &str = "input_attachment_index instance maxtessfactor maxvertexcount numthreads \
    outputcontrolpoints unroll wavesize";
const OTHERS: &str = "allow_uav_condition branch call clipplanes domain earlydepthstencil fastopt flatten \
    forcecase loop noinline outputtopology partitioning patchconstantfunc rootsignature shader \
    waveopsincludehelperlanes";

#[derive(Default)]
pub struct Clauses {
    pub semantic: Option<String>,
    pub registers: Vec<Register>,
    pub pack_offset: Option<u32>,
}

impl Parser<'_> {
    pub(super) fn attributes(&mut self) -> Result<Vec<Attribute>> {
        let mut all = vec![];
        while self.eat("[") {
            let is_double = self.eat("[");
            all.extend(self.list("]", Self::attribute)?.into_iter().flatten());
            if is_double {
                self.expect("]")?;
            }
        }
        Ok(all)
    }

    /// `None` for one that means nothing in Direct3D.
    fn attribute(&mut self) -> Result<Option<Attribute>> {
        let has_namespace = self.ahead(1) == "::";
        self.at += 2 * usize::from(has_namespace);
        let (at, written) = (self.at, self.name()?);
        let name = written.to_ascii_lowercase();
        let is_among = |names: &str| names.split_whitespace().any(|known| known == name);
        let (has_numbers, is_known) = (is_among(WITH_NUMBERS), is_among(OTHERS));
        if has_namespace && name.starts_with("ext_") {
            return self.refuse(at, needs_dxc(format_args!("`vk::{written}`")));
        }
        if !has_numbers && !is_known && !has_namespace {
            self.warn(at, format!("the attribute `{written}` is ignored"));
        }
        let mut attribute = Attribute { name, at, numbers: vec![], text: String::new() };
        if attribute.name == "unroll" && self.eat("(") {
            // A count that is no constant is none.
            let counts = self.list(")", Self::conditional_expression)?;
            attribute.numbers = counts.iter().filter_map(|count| count.number()).collect();
        } else if has_numbers && self.eat("(") {
            attribute.numbers = self.list(")", Self::constant_number)?;
        } else if is_known && is_string(self.ahead(1)) && self.eat("(") {
            attribute.text = self.string();
            self.expect(")")?;
        } else if self.peek() == "(" {
            self.skip();
        }
        Ok((has_numbers || is_known).then_some(attribute))
    }

    /// Semantics, registers and offsets, and the annotations of the effects framework, which DXC ignores.
    pub(super) fn clauses(&mut self) -> Result<Clauses> {
        let mut clauses = Clauses::default();
        while self.eat(":") {
            let (at, word) = (self.at, self.name()?);
            if self.peek() != "(" {
                clauses.semantic = Some(word.to_owned());
                continue;
            }
            self.skip();
            let inside: Vec<&str> = (at + 2..self.at - 1).map(|at| self.tokens.text(at)).collect();
            match word {
                "register" => {
                    let register =
                        Register::parse(&inside, crate::stage::profile_prefix(self.stage));
                    clauses.registers.extend(register.map_err(|message| self.error(at, message))?);
                }
                "packoffset" => {
                    let mistake = || self.error(at, "expected an offset such as `c2.y`");
                    clauses.pack_offset = Some(parse_pack_offset(&inside).ok_or_else(mistake)?);
                }
                // The access to a ray's payload.
                "read" | "write" => {}
                _ => return self.refuse(at, "expected `register` or `packoffset`"),
            }
        }
        self.skip_angles();
        Ok(clauses)
    }
}
