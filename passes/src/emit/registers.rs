//! Gives each resource that is used a class, a space and a register.
//!
//! DXIL allows no two ranges of one class to overlap. Resources that alias one binding share one
//! declaration if DXIL sees them alike; what still overlaps moves to a space of its own.

use super::usage::{ResourceUse, Usage};
use crate::{Register, Registers};
use dxilc_container::{
    ComponentType, Resource as Declared, ResourceClass as Class, ResourceKind as Kind,
};
use dxilc_shader_ir::{
    Access, Binding, Component, Diagnostic, Error, Interface, Resource, ResourceKind, Result,
    TexelRange,
};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

/// Where moved resources go: above any set that Vulkan drivers offer, and above our own four spaces.
const FIRST_SPARE_SPACE: u32 = 32;

/// Direct3D keeps the spaces from here up for itself.
const FIRST_RESERVED_SPACE: u32 = 0xffff_fff0;

/// What became of a resource of the interface.
pub(super) enum Slot {
    Unused,
    /// Its index among the declared resources.
    Bound(usize),
    Heap(Box<Declared>),
}

impl Slot {
    pub fn index(&self) -> Option<usize> {
        match *self {
            Self::Bound(index) => Some(index),
            _ => None,
        }
    }
}

pub(super) fn assign(
    interface: &Interface,
    usage: &Usage<'_>,
    options: &Registers<'_>,
    warnings: &mut Vec<Diagnostic>,
) -> Result<(Vec<Declared>, Vec<Slot>)> {
    let resources = || interface.resources.iter().zip(&usage.resources);
    let mut written = FxHashSet::default();
    if options.inferred_read_only_as_srvs {
        written.extend(resources().filter(|(_, found)| found.written).map(|(it, _)| it.binding));
    }

    let mut declared =
        interface.original.as_ref().map_or(Vec::new(), |it| it.program.resources.clone());
    for kept in declared.iter_mut().filter(|it| it.is_bound()) {
        Register { space: kept.space, register: kept.register } =
            register_of(options, kept.space, kept.register, kept.class)?;
    }
    let mut slots = Vec::with_capacity(interface.resources.len());
    let mut unassigned = Vec::new();
    // The last declaration at each register, and for each declaration the one before it there.
    let mut last_at = FxHashMap::default();
    let mut earlier = vec![None; declared.len()];
    for (resource, found) in resources() {
        if !found.used {
            slots.push(Slot::Unused);
            continue;
        }
        let class = class_of(resource, found, options, written.contains(&resource.binding));
        let mut new = describe(resource, found, class)?;
        let at = match resource.binding {
            Binding::Declared(index) => {
                let kept = &mut declared[index as usize];
                kept.has_counter |= new.has_counter;
                slots.push(Slot::Bound(index as usize));
                continue;
            }
            Binding::Heap => {
                let annotated = resource.properties.and_then(Declared::from_properties);
                slots.push(Slot::Heap(Box::new(annotated.unwrap_or(new))));
                continue;
            }
            Binding::Descriptor { set, binding } => register_of(options, set, binding, class)?,
            Binding::Unassigned { set, .. } => Register { space: set, register: 0 },
            Binding::PushConstants => options.push_constants,
            Binding::RuntimeData => options.runtime_data,
            Binding::ShaderRecord => options.shader_record,
            Binding::Printf => options.printf_buffer,
        };
        (new.space, new.register) = (at.space, at.register);
        let past_the_end = at.register.checked_add(new.count.unwrap_or(1)).is_none();
        if at.space >= FIRST_RESERVED_SPACE || past_the_end {
            return Err(Error::unsupported(format!(
                "{} lies outside Direct3D's registers",
                place(&new)
            )));
        }

        let key = (resource.binding, class);
        let previous = last_at.get(&key).copied();
        let mut aliases = std::iter::successors(previous, |&index: &usize| earlier[index]);
        if let Some(index) = aliases.find(|&index| are_alike(&declared[index], &new)) {
            merge(&mut declared[index], &new);
            slots.push(Slot::Bound(index));
            continue;
        }
        if let Binding::Unassigned { order, .. } = resource.binding {
            unassigned.push((new.count.is_none(), order, declared.len()));
        }
        last_at.insert(key, declared.len());
        earlier.push(previous);
        slots.push(Slot::Bound(declared.len()));
        declared.push(new);
    }

    let is_plain = |it: &Declared| it.count == Some(1);
    let overlap = |(at, a): (usize, &Declared)| {
        declared[..at]
            .iter()
            .any(|b| (a.class, a.space, a.register) == (b.class, b.space, b.register))
    };
    let is_simple = unassigned.is_empty() && declared.len() <= 16 && declared.iter().all(is_plain);
    // What was DXIL stays where it is, and the container is checked for overlaps.
    if interface.original.is_none() && (!is_simple || declared.iter().enumerate().any(overlap)) {
        unassigned.sort_unstable();
        separate(interface, &mut declared, &unassigned, warnings);
    }
    Ok((declared, slots))
}

fn class_of(
    resource: &Resource,
    found: &ResourceUse,
    options: &Registers<'_>,
    alias_written: bool,
) -> Class {
    let may_infer = options.inferred_read_only_as_srvs
        && !(alias_written
            || resource.coherent
            || resource.rasterizer_ordered
            || resource.binding == Binding::Heap);
    match (resource.kind, resource.access) {
        (ResourceKind::Uniforms { .. }, _) => Class::Cbv,
        (ResourceKind::Sampler { .. }, _) => Class::Sampler,
        (ResourceKind::AccelerationStructure, _) | (_, Access::ReadOnly) => Class::Srv,
        _ if found.written => Class::Uav,
        (_, Access::ReadOnlyStorage) if options.declared_read_only_images_as_srvs => Class::Srv,
        _ if may_infer => Class::Srv,
        _ => Class::Uav,
    }
}

fn describe(resource: &Resource, found: &ResourceUse, class: Class) -> Result<Declared> {
    if resource.count == Some(0) {
        return Err(Error::invalid(format!("`{}` is an array of no descriptors", resource.name)));
    }
    let is_uav = class == Class::Uav;
    let mut declared = Declared {
        name: resource.name.clone(),
        count: resource.count,
        globally_coherent: is_uav && resource.coherent,
        rasterizer_ordered: is_uav && resource.rasterizer_ordered,
        has_counter: found.counter.is_some(),
        atomic64_use: found.atomic64,
        ..Declared::new(class, Kind::ALL[usize::from(resource.kind.number())], 0, 0)
    };
    match resource.kind {
        ResourceKind::Uniforms { size } => {
            declared.cbuffer_size = size.saturating_add(15) & !15;
        }
        ResourceKind::StructuredBuffer { stride } => declared.stride = stride,
        ResourceKind::Sampler { compare } => {
            declared.comparison_sampler = compare || found.joins_shadow_sampler;
        }
        ResourceKind::Buffer | ResourceKind::AccelerationStructure => {}
        ResourceKind::Image { texel, channels, range, .. } => {
            declared.components = channels;
            declared.element_type = match (texel, range) {
                (Component::F32, TexelRange::Unorm) => ComponentType::UNormF32,
                (Component::F32, TexelRange::Snorm) => ComponentType::SNormF32,
                _ => component_type(texel),
            };
        }
    }
    Ok(declared)
}

pub(super) fn component_type(scalar: Component) -> ComponentType {
    match scalar {
        Component::Bool => ComponentType::I1,
        Component::I32 => ComponentType::I32,
        Component::U32 => ComponentType::U32,
        Component::I64 => ComponentType::I64,
        Component::U64 => ComponentType::U64,
        Component::F32 => ComponentType::F32,
    }
}

fn register_of(options: &Registers<'_>, set: u32, binding: u32, class: Class) -> Result<Register> {
    let mapped = options.map.iter().rfind(|entry| {
        (entry.set, entry.binding) == (set, binding) && entry.class.is_none_or(|it| it == class)
    });
    if let Some(entry) = mapped {
        return Ok(entry.to);
    }
    let (space, register) = match options.flat {
        Some(flat) => {
            let part = |number: u32, stride: u32| i128::from(number) * i128::from(stride);
            (flat.space, part(set, flat.per_set) + part(binding, flat.per_binding))
        }
        None => (set, binding.into()),
    };
    let shift =
        options.shifts.iter().rfind(|it| it.class == class && it.set.is_none_or(|it| it == set));
    let register = register + shift.map_or(0, |shift| i128::from(shift.by));
    let register = register.try_into().map_err(|_| {
        Error::unsupported(format!(
            "the options put binding {binding} of set {set} at register {register}"
        ))
    })?;
    Ok(Register { space, register })
}

/// Whether one declaration can serve both.
fn are_alike(a: &Declared, b: &Declared) -> bool {
    let shape = |it: &Declared| (it.kind, it.element_type, it.stride, it.comparison_sampler);
    shape(a) == shape(b)
}

fn merge(into: &mut Declared, other: &Declared) {
    into.count = into.count.zip(other.count).map(|(a, b)| a.max(b));
    into.components = into.components.max(other.components);
    into.cbuffer_size = into.cbuffer_size.max(other.cbuffer_size);
    into.globally_coherent |= other.globally_coherent;
    into.rasterizer_ordered |= other.rasterizer_ordered;
    into.has_counter |= other.has_counter;
    into.atomic64_use |= other.atomic64_use;
}

/// The ranges that are taken: the last register of each, by its class, space and first register.
#[derive(Default)]
struct Taken(BTreeMap<(Class, u32, u32), u32>);

impl Taken {
    /// The last register of a range that is in the way.
    fn obstacle(&self, it: &Declared) -> Option<u32> {
        let before = (it.class, it.space, 0)..=(it.class, it.space, it.upper_bound());
        self.0.range(before).next_back().map(|(_, &last)| last).filter(|&last| last >= it.register)
    }
}

/// Places single resources first, so that it is the arrays that move, and then the unassigned ones.
fn separate(
    interface: &Interface,
    declared: &mut [Declared],
    unassigned: &[(bool, u32, usize)],
    warnings: &mut Vec<Diagnostic>,
) {
    let floating: FxHashSet<usize> = unassigned.iter().map(|it| it.2).collect();
    let mut order: Vec<usize> = (0..declared.len()).filter(|at| !floating.contains(at)).collect();
    order.sort_by_key(|&at| (declared[at].count != Some(1), declared[at].count.is_none()));
    order.extend(unassigned.iter().map(|it| it.2));

    let mut spaces: FxHashSet<u32> = declared.iter().map(|it| it.space).collect();
    spaces.extend(interface.resources.iter().filter_map(|it| match it.binding {
        Binding::Descriptor { set, .. } | Binding::Unassigned { set, .. } => Some(set),
        _ => None,
    }));
    let mut spare = (FIRST_SPARE_SPACE..).filter(|space| !spaces.contains(space));
    let mut taken = Taken::default();
    // Below these registers, nothing is free.
    let mut full = FxHashMap::default();
    for at in order {
        let it = &mut declared[at];
        if floating.contains(&at) {
            let start = full.entry((it.class, it.space)).or_insert(0);
            it.register = *start;
            while let Some(last) = taken.obstacle(it)
                && last.checked_add(it.count.unwrap_or(1)).is_some_and(|end| end < u32::MAX)
            {
                it.register = last + 1;
            }
            if it.count == Some(1) {
                *start = it.register;
            }
        }
        if taken.obstacle(it).is_some() {
            let wanted = place(it);
            (it.space, it.register) = (spare.next().expect("spaces outnumber resources"), 0);
            let (letter, space) = (it.class.letter(), it.space);
            warnings.push(Diagnostic::new(format!(
                "{wanted} would overlap another resource, and moves to {letter}0, space{space}"
            )));
        }
        taken.0.insert((it.class, it.space, it.register), it.upper_bound());
    }
}

fn place(it: &Declared) -> String {
    format!("`{}` at {}{}, space{}", it.name, it.class.letter(), it.register, it.space)
}
