//! Which resources and varyings the calls use, and how.

use super::Body;
use super::callees::{Callee, Callees, Form};
use dxilc_llvm_glue::{Attributes, BlockExt, FunctionExt, Value};
use dxilc_shader_ir::{
    Binding, Component, Diagnostic, Direction, Effects, Error, Interface, Intrinsic, Resource,
    ResourceKind, Result, Role,
};

#[derive(Clone, Copy, Default)]
pub(super) struct ResourceUse {
    pub used: bool,
    /// Written, or read in a way that only a UAV allows.
    pub written: bool,
    /// Whether its counter is stepped down, if it is stepped at all.
    pub counter: Option<bool>,
    pub atomic64: bool,
    /// Something other than a level query uses it.
    is_read: bool,
    /// A sampler that only level queries use, and that is declared as the comparing one at its binding.
    pub joins_shadow_sampler: bool,
}

pub(super) struct Usage<'c> {
    pub resources: Vec<ResourceUse>,
    /// For each entry point, the components of each varying that are read, or of an output those that are written.
    pub varyings: Vec<Vec<u8>>,
    /// An intrinsic whose operands ask for the texture operations of model 6.7, and what it asks for.
    pub advanced_textures: Option<(&'c str, &'static str)>,
}

impl<'c> Usage<'c> {
    pub fn read(
        interface: &Interface,
        callees: &Callees<'_, 'c>,
        bodies: &[Body<'_, 'c>],
    ) -> Result<Self> {
        let mut usage = Self {
            resources: vec![ResourceUse::default(); interface.resources.len()],
            varyings: interface.entries.iter().map(|it| vec![0; it.varyings.len()]).collect(),
            advanced_textures: None,
        };
        for callee in &callees.list {
            let noted = match callee.form {
                Form::Varying => usage.note_varyings(bodies, callee),
                _ if callee.resources.is_empty() => Ok(()),
                _ => usage.note_resources(interface, callee),
            };
            noted.map_err(|error| error.caused_by(callee.name))?;
        }
        Ok(usage)
    }

    /// Before model 6.8 a level query takes no sampler that compares, and so needs a second one.
    pub fn join_shadow_samplers(
        &mut self,
        interface: &Interface,
        is_allowed: bool,
        warnings: &mut Vec<Diagnostic>,
    ) {
        for (at, resource) in interface.resources.iter().enumerate() {
            let found = self.resources[at];
            let is_shadow = |(other, found): (&Resource, &ResourceUse)| {
                found.used
                    && other.binding == resource.binding
                    && other.kind == ResourceKind::Sampler { compare: true }
            };
            if found.used
                && !found.is_read
                && resource.kind == (ResourceKind::Sampler { compare: false })
                && resource.binding != Binding::Heap
                && interface.resources.iter().zip(&self.resources).any(is_shadow)
            {
                self.resources[at].joins_shadow_sampler = is_allowed;
                warnings.extend((!is_allowed).then(|| Diagnostic::new(format!(
                    "the level query on `{}` needs a second sampler, one that does not compare; \
                     shader model 6.8 does without",
                    resource.name
                ))));
            }
        }
    }

    fn note_varyings(&mut self, bodies: &[Body<'_, 'c>], callee: &Callee<'_, 'c>) -> Result<()> {
        let writes = callee.intrinsic == Some(Intrinsic::Output);
        for call in callee.function.as_value().users() {
            let is_around = |body: &&Body<'_, 'c>| {
                bodies.len() == 1 || body.function == call.block().function()
            };
            let body = bodies.iter().find(is_around).expect("other functions are gone");
            let varyings = body.entry.map_or(&[][..], |entry| &entry.varyings);
            let index = number(call, 0, varyings.len(), "varying")?;
            let varying = &varyings[index];
            let component = number(call, 1, varying.components.min(8).into(), "component")?;
            if writes == (varying.direction == Direction::Output) {
                self.varyings[body.index][index] |= 1 << component;
            } else if writes {
                return Err(Error::invalid(format!("`{call:?}` writes an input")));
            }
        }
        Ok(())
    }

    fn note_resources(&mut self, interface: &Interface, callee: &Callee<'_, 'c>) -> Result<()> {
        let operands = || callee.info.iter().flat_map(|info| info.parameters.iter());
        let position_of = |role| callee.info.and_then(|info| info.position_of(role));
        let writes = match callee.info.map(|info| info.effects) {
            Some(effects) => effects >= Effects::WritesHidden,
            None => !callee
                .function
                .known_attributes()
                .intersects(Attributes::NO_MEMORY | Attributes::READS_MEMORY),
        };
        let atomic64 = writes && callee.signature.result.bits() == 64;
        let (step, asks_level) =
            (position_of(Role::CounterStep), position_of(Role::LevelSampler).is_some());
        let samples = operands().any(|it| it.role.is_sampler())
            && !asks_level
            && position_of(Role::GatherOffset).is_none();

        for call in callee.function.as_value().users() {
            for &position in &callee.resources {
                let index = number(call, position, self.resources.len(), "resource")?;
                let found = &mut self.resources[index];
                found.used = true;
                found.is_read |= !asks_level;
                found.written |= writes;
                found.atomic64 |= atomic64;
                if let Some(step) = step {
                    let goes_down = call.operand(step).as_signed() == Some(-1);
                    if found.counter.replace(goes_down) == Some(!goes_down) {
                        return Err(Error::unsupported(
                            "in Direct3D a shader steps a buffer's counter up or down, and never both",
                        ));
                    }
                }
                if samples
                    && matches!(interface.resources[index].kind, ResourceKind::Image { texel, .. } if texel != Component::F32)
                {
                    self.advanced_textures = Some((callee.name, "sampling an integer texture"));
                }
            }
            let is_small = |offset: Value<'_>| {
                offset.is_undefined()
                    || offset.as_signed().is_some_and(|offset| (-8..8).contains(&offset))
            };
            if operands()
                .any(|it| it.role.is_small_offset() && !is_small(call.operand(it.position)))
            {
                self.advanced_textures =
                    Some((callee.name, "a texel offset that is no constant from -8 to 7"));
            }
        }
        Ok(())
    }
}

/// An operand that must be a constant below `limit`.
fn number(call: Value<'_>, position: usize, limit: usize, what: &str) -> Result<usize> {
    match call.operand(position).as_int() {
        Some(number) if number < limit as u64 => Ok(number as usize),
        _ => Err(Error::invalid(format!("`{call:?}` names no {what} of the interface"))),
    }
}
