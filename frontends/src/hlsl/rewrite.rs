//! Rewrites preprocessed HLSL for DXC's SPIR-V back end, keeping every token on its line.
//!
//! | Before | After |
//! |---|---|
//! | `[[vk::binding(3)]] Texture2D t : register(t0, space1);` | `Texture2D t : register(t16384);` |
//! | `Material m : register(t4);` | `Texture2D a : register(t16385); static Material m = { a };` |

use super::declarations::{self, Variable};
use super::resources::{Class, Kind, Register, Resource};
use super::tokens::{Tokens, is_name};
use super::{DATA_PREFIX, EMPTY_MEMBER, FIRST_KEY, Field, MAX_RESOURCES, Program, Struct, Type};
use crate::{Options, Result, Severity, SourceDiagnostic, Stage};
use std::collections::HashMap;

pub(crate) struct Rewritten {
    /// Declarations that go in front of the text.
    pub prelude: String,
    pub text: String,
    pub program: Program,
    pub warnings: Vec<SourceDiagnostic>,
}

struct Rewriter<'a> {
    tokens: Tokens<'a>,
    program: Program,
}

pub(crate) fn rewrite(text: &str, options: &Options, stage: Stage) -> Result<Rewritten> {
    let mut tokens = Tokens::new(text, options.row_major);
    let mut declarations = declarations::read(&tokens, crate::stage::profile_prefix(stage))?;
    let mut warnings = vec![];
    let stated = super::stated::read(&mut tokens, &declarations, options, stage, &mut warnings)?;
    let program = Program {
        functions: std::mem::take(&mut declarations.functions),
        stated,
        ..Program::default()
    };
    let mut rewriter = Rewriter { tokens, program };
    rewriter.drop_vulkan_attributes();
    let prelude = rewriter.replace_lit()?.into();
    for variable in &declarations.globals {
        rewriter.global(variable)?;
    }
    let Rewriter { tokens, program } = rewriter;
    Ok(Rewritten { prelude, text: tokens.rewritten(), program, warnings })
}

impl Rewriter<'_> {
    fn refuse<T>(&self, variable: &Variable, problem: &str) -> Result<T> {
        let message = format!("`{}` {problem}", variable.field.name);
        Err(self.tokens.diagnostic(variable.name_at, Severity::Error, message).into())
    }

    /// DXC ignores them when it writes DXIL. Those stay that make sense only on the way to SPIR-V.
    fn drop_vulkan_attributes(&mut self) {
        let tokens = &mut self.tokens;
        let is_dropped = |tokens: &Tokens<'_>, at: usize| {
            let name = tokens.text(at + 2);
            (tokens.text(at), tokens.text(at + 1)) == ("vk", "::")
                && !name.starts_with("ext_")
                && name != "input_attachment_index"
        };
        for start in 0..tokens.all.len() {
            if (tokens.text(start), tokens.text(start + 1)) != ("[", "[") {
                continue;
            }
            let end = tokens.skip(start);
            let (mut at, mut keeps_any) = (start + 2, false);
            while at + 2 < end {
                let first = at;
                while at + 2 < end && tokens.text(at) != "," {
                    at = tokens.skip(at);
                }
                if is_dropped(tokens, first) {
                    tokens.blank(first..at + usize::from(tokens.text(at) == ","));
                } else {
                    keeps_any = true;
                }
                at += 1;
            }
            if !keeps_any {
                tokens.blank(start..end);
            }
        }
    }

    /// The back end multiplies by the exponent. Returns the declaration of what is called instead.
    fn replace_lit(&mut self) -> Result<&'static str> {
        let before = |at: usize| self.tokens.text(at.wrapping_sub(1));
        let calls = (0..self.tokens.all.len()).filter(|&at| {
            (self.tokens.text(at), self.tokens.text(at + 1)) == ("lit", "(")
                && ![".", "::"].contains(&before(at))
        });
        let (declared, called): (Vec<_>, Vec<_>) =
            calls.partition(|&at| is_name(before(at)) && before(at) != "return");
        let mut called = called
            .into_iter()
            .filter(|&at| {
                let ends = std::iter::successors(Some(at + 1), |&end| {
                    Some(self.tokens.expression_end(end + 1))
                });
                ends.skip(1).take(3).map(|end| self.tokens.text(end)).eq([",", ",", ")"])
            })
            .collect::<Vec<_>>();
        match (called.first(), declared.is_empty()) {
            (None, _) => return Ok(""),
            (Some(&at), false) => {
                let message =
                    "this may be the source's `lit` or HLSL's: give the source's another name";
                return Err(self.tokens.diagnostic(at, Severity::Error, message).into());
            }
            _ => called.drain(..).for_each(|at| self.tokens.replace(at, "dxilc_lit")),
        }
        Ok("float4 dxilc_lit(float l, float h, float m) \
            { return float4(1, max(l, 0), l < 0 || h < 0 ? 0 : pow(h, m), 1); }\n")
    }

    fn global(&mut self, variable: &Variable) -> Result<()> {
        if ["static", "groupshared"].iter().any(|modifier| variable.has(modifier, &self.tokens)) {
            return Ok(());
        }
        match &variable.field.ty {
            Type::Resource(kind, _) => return self.resource(variable, kind),
            Type::Struct(definition) if definition.holds_resources => {
                return self.struct_of_resources(variable, definition);
            }
            // Offsets are set afterwards, since the back end refuses some that are out of order.
            _ => self.blank_clauses(variable),
        }
        if let Some(Register { slot: Some((_, row)), .. }) =
            Register::choose(&variable.registers, 'c')
        {
            self.program.global_offsets.insert(variable.field.name.clone(), row.saturating_mul(16));
        }
        Ok(())
    }

    fn blank_clauses(&mut self, variable: &Variable) {
        variable.clauses.iter().for_each(|clause| self.tokens.blank(clause.clone()));
    }

    /// Records a resource, and returns the clause that gives it its key.
    fn add(&mut self, variable: &Variable, resource: Resource) -> Result<String> {
        if resource.kind.user_type == "tbuffer" {
            return self.refuse(
                variable,
                "is a texture buffer, which dxilc lacks: use a cbuffer or a StructuredBuffer",
            );
        }
        if self.program.resources.len() == MAX_RESOURCES {
            return self.refuse(
                variable,
                &format!("is one more than the {MAX_RESOURCES} resources that are allowed"),
            );
        }
        let key = FIRST_KEY + self.program.resources.len() as u32;
        let clause = format!(" : register({}{key})", resource.kind.class.letter());
        self.program.resources.push(resource);
        Ok(clause)
    }

    fn describe(&self, variable: &Variable, kind: &Kind) -> Resource {
        let register = Register::choose(&variable.registers, kind.class.letter());
        Resource {
            name: variable.field.name.clone(),
            kind: kind.clone(),
            register: register.and_then(|register| register.slot).map(|slot| slot.1),
            space: register.map_or(0, |register| register.space),
            coherent: variable.has("globallycoherent", &self.tokens),
            is_enclosed: false,
            offsets: HashMap::new(),
        }
    }

    fn checked(&self, variable: &Variable, kind: &Kind) -> Result<Resource> {
        let letter = kind.class.letter();
        if !variable.registers.is_empty() && Register::choose(&variable.registers, letter).is_none()
        {
            return self.refuse(variable, &format!("needs a `{letter}` register"));
        }
        Ok(self.describe(variable, kind))
    }

    fn resource(&mut self, variable: &Variable, kind: &Kind) -> Result<()> {
        let mut resource = self.checked(variable, kind)?;
        let offset_of = |member: &Variable| Some((member.field.name.clone(), member.pack_offset?));
        resource.offsets = variable.members.iter().filter_map(offset_of).collect();
        let clause = self.add(variable, resource)?;
        self.blank_clauses(variable);
        self.tokens.surround(variable.clauses_at - 1, "", &clause);
        let end = variable.initializer.end;
        if kind.class == Class::Sampler && self.tokens.text(end) == "{" {
            // The state of the effects framework, which DXC ignores.
            self.tokens.blank(end..self.tokens.skip(end));
        }
        let mut hoisted = String::new();
        for member in &variable.members {
            match &member.field.ty {
                _ if member.has("static", &self.tokens) => {}
                Type::Resource(kind, spelling) => hoisted += &self.hoist(member, kind, spelling)?,
                _ => self.blank_clauses(member),
            }
        }
        self.tokens.surround(variable.modifiers.start, &hoisted, "");
        Ok(())
    }

    /// Takes a resource out of the `cbuffer` block that declares it, and returns its declaration.
    fn hoist(&mut self, member: &Variable, kind: &Kind, spelling: &str) -> Result<String> {
        let resource = Resource { is_enclosed: true, ..self.checked(member, kind)? };
        let clause = self.add(member, resource)?;
        self.tokens.blank(member.modifiers.start..member.initializer.end + 1);
        Ok(format!("{spelling} {}{}{clause}; ", member.field.name, member.field.dimensions))
    }

    /// Declares each resource alone and the numbers as a struct in `$Globals`, and makes the struct a static one that holds them.
    fn struct_of_resources(&mut self, variable: &Variable, definition: &Struct) -> Result<()> {
        let end = variable.initializer.end;
        let is_alone =
            self.tokens.text(variable.name_at - 1) != "," && self.tokens.text(end) == ";";
        if !variable.field.dimensions.is_empty() || !is_alone {
            let problem = "holds resources, so it must be declared alone and not be an array, or else be `static`";
            return self.refuse(variable, problem);
        }
        let mut flat = Flattened::default();
        let name = &variable.field.name;
        let initializer = self.flatten(variable, name, &definition.fields, &mut flat)?;
        // DXC takes the last register, of whatever class, for the struct's row in `$Globals` too.
        if let Some((_, row)) = variable.registers.last().and_then(|register| register.slot) {
            let key = if definition.holds_numbers { name } else { EMPTY_MEMBER };
            let offset = self.program.global_offsets.entry(key.into()).or_default();
            *offset = row.saturating_mul(16).max(*offset);
        }
        if definition.holds_numbers {
            let ty = flat.declare_numbers(definition, variable.name_at);
            flat.declarations += &format!("{ty} {DATA_PREFIX}{name}; ");
        }
        self.blank_clauses(variable);
        for at in variable.modifiers.clone() {
            self.tokens.blank(at..at + 1);
        }
        self.tokens.surround(
            variable.modifiers.start,
            &format!("{}static ", flat.declarations),
            "",
        );
        self.tokens.surround(end, &format!(" = {initializer}"), "");
        Ok(())
    }

    /// Returns the initializer of a struct with these fields.
    fn flatten(
        &mut self,
        variable: &Variable,
        outer: &str,
        fields: &[Field],
        flat: &mut Flattened,
    ) -> Result<String> {
        let mut values = vec![];
        for field in fields {
            let path = format!("{outer}.{}", field.name);
            match &field.ty {
                Type::Struct(inner) if !inner.holds_resources && !inner.holds_numbers => {}
                ty if !ty.holds_resources() => values.push(format!("{DATA_PREFIX}{path}")),
                Type::Struct(inner) if field.dimensions.is_empty() => {
                    values.push(self.flatten(variable, &path, &inner.fields, flat)?)
                }
                Type::Resource(kind, spelling) => {
                    let mut lengths =
                        field.dimensions.split(['[', ']', ' ']).filter(|part| !part.is_empty());
                    let Some(count) = lengths
                        .try_fold(1u32, |count, length| count.checked_mul(length.parse().ok()?))
                    else {
                        return self.refuse(
                            variable,
                            "holds an array of resources whose length is not a plain number",
                        );
                    };
                    // The members of a class follow one another from the struct's register.
                    let taken = &mut flat.taken[kind.class as usize];
                    let mut resource = self.describe(variable, kind);
                    resource.register = resource
                        .register
                        .map(|first| first.saturating_add(*taken).min(u32::MAX - 1));
                    resource.name = path;
                    *taken = taken.saturating_add(count);
                    let name = format!("dxilc_member{}", self.program.resources.len());
                    flat.declarations += &format!(
                        "{spelling} {name}{}{}; ",
                        field.dimensions,
                        self.add(variable, resource)?
                    );
                    values.push(name);
                }
                _ => return self.refuse(variable, "holds an array of structs of resources"),
            }
        }
        Ok(format!("{{ {} }}", values.join(", ")))
    }
}

#[derive(Default)]
struct Flattened {
    declarations: String,

    /// How many registers of each class the members so far take.
    taken: [u32; 4],
}

impl Flattened {
    /// Declares a struct like this one without its resources, and returns its name.
    fn declare_numbers(&mut self, definition: &Struct, variable_at: usize) -> String {
        let mut members = String::new();
        for field in &definition.fields {
            let ty = match &field.ty {
                Type::Resource(..) => continue,
                Type::Struct(inner) if inner.holds_resources => {
                    self.declare_numbers(inner, variable_at)
                }
                _ if field.is_matrix && field.row_major => format!("row_major {}", field.spelling),
                _ if field.is_matrix => format!("column_major {}", field.spelling),
                _ => field.spelling.clone(),
            };
            members += &format!("{ty} {}{}; ", field.name, field.dimensions);
        }
        let name = format!("dxilc_numbers{variable_at}_{}", self.declarations.len());
        self.declarations += &format!("struct {name} {{ {members}}}; ");
        name
    }
}
