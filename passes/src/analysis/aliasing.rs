//! Which calls may touch the same memory.
//!
//! Two resources may be views of one buffer, unless the source says `restrict` of either.

use dxilc_llvm_glue::{FunctionValue, Value};
use dxilc_shader_ir::{Binding, Effects, Interface, IntrinsicInfo, Resource};
use rustc_hash::FxHashMap;

/// Memory that has nothing in common with any other region.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Region {
    /// All the resources that may overlap.
    Common,
    /// What one binding reaches, by the number of its first resource.
    Restricted(usize),
}

pub(crate) struct Regions<'a, 'c> {
    resources: &'a [Resource],
    by_resource: Vec<Region>,
    /// The intrinsics that touch one resource and nothing else.
    accesses: Vec<FunctionValue<'c>>,
}

impl<'a, 'c> Regions<'a, 'c> {
    pub fn of<'t>(
        interface: &'a Interface,
        called: impl Iterator<Item = (FunctionValue<'c>, Option<&'t IntrinsicInfo>)>,
    ) -> Self {
        let mut by_binding = FxHashMap::<Binding, Region>::default();
        for (number, resource) in interface.resources.iter().enumerate() {
            let region = by_binding.entry(resource.binding).or_insert(Region::Restricted(number));
            if !resource.restrict || resource.binding == Binding::Heap {
                *region = Region::Common;
            }
        }
        let is_access = |info: &IntrinsicInfo| {
            matches!(info.effects, Effects::ReadsHidden | Effects::WritesHidden)
                && info.parameters.first().is_some_and(|it| it.is_resource())
                && info.parameters.iter().filter(|it| it.is_resource()).count() == 1
        };
        Self {
            resources: &interface.resources,
            by_resource: interface.resources.iter().map(|it| by_binding[&it.binding]).collect(),
            accesses: called.filter(|it| it.1.is_some_and(is_access)).map(|it| it.0).collect(),
        }
    }

    /// `None` for all but an access to a resource that only this shader's accesses can change.
    pub fn touched_by(&self, call: Value<'c>) -> Option<Region> {
        call.callee().filter(|callee| self.accesses.contains(callee))?;
        let number = call.operand(0).as_int()? as usize;
        let is_watched = |it: &Resource| it.coherent || it.rasterizer_ordered;
        (!is_watched(self.resources.get(number)?)).then(|| self.by_resource[number])
    }

    pub fn calls(&self) -> impl Iterator<Item = (Value<'c>, Region)> {
        let calls = self.accesses.iter().flat_map(|it| Value::of(*it).users());
        calls.filter_map(|call| Some((call, self.touched_by(call)?)))
    }
}
