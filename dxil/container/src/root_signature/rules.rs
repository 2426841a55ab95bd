//! The rules of a root signature: its own, and those between it and a shader.

use super::*;
use crate::program::Program;
use crate::resource::Resource;

/// What in a root signature breaks a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Item {
    Flags,
    Parameter(usize),
    StaticSampler(usize),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub item: Item,
    pub message: String,
}

/// Registers that one range, root argument or static sampler binds. The fields are in the order of sorting.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Span {
    class: ResourceClass,
    space: u32,
    first: u32,
    last: u32,
    visibility: Visibility,
    item: Item,
}

/// A flag of the runtime's own, which HLSL cannot spell.
const ALLOW_LOW_TIER_CB_LIMIT: u32 = 1 << 31;

const DATA_FLAGS: DescriptorFlags = DescriptorFlags::DATA_VOLATILE
    .union(DescriptorFlags::DATA_STATIC_WHILE_SET_AT_EXECUTE)
    .union(DescriptorFlags::DATA_STATIC);

impl RootSignature {
    /// What the validator refuses, whatever the shader.
    pub fn faults(&self) -> Vec<Fault> {
        let mut faults = Vec::new();
        let mut fault = |item, message| faults.push(Fault { item, message });
        if RootFlags::from_bits(self.flags.bits() & !ALLOW_LOW_TIER_CB_LIMIT).is_none() {
            fault(Item::Flags, "it has a flag that is not known".into());
        }
        for (index, parameter) in self.parameters.iter().enumerate() {
            let message = match parameter.binding {
                RootBinding::Table(ref ranges) => {
                    table_fault(ranges).map(|problem| format!("table {index} {problem}"))
                }
                RootBinding::Descriptor { flags, .. } => flags_fault(flags, DATA_FLAGS)
                    .map(|problem| format!("root descriptor {index} {problem}")),
                RootBinding::Constants { .. } => None,
            };
            message.into_iter().for_each(|message| fault(Item::Parameter(index), message));
        }
        for (index, sampler) in self.static_samplers.iter().enumerate() {
            if let Some(problem) = dxilc_core::with_default_floats(|| sampler_fault(sampler)) {
                let message = format!("the static sampler s{} {problem}", sampler.register);
                fault(Item::StaticSampler(index), message);
            }
        }
        let spans = self.spans();
        if let Some(span) = spans.iter().find(|span| span.space >= FIRST_RESERVED_SPACE) {
            fault(span.item, format!("space {} is reserved", span.space));
        }
        let overlap = Visibility::ALL.iter().find_map(|&stage| {
            let mut pairs = seen_by(&spans, stage).zip(seen_by(&spans, stage).skip(1));
            pairs.find(|(a, b)| (a.class, a.space) == (b.class, b.space) && b.first <= a.last)
        });
        if let Some((other, &Span { class, space, first, item, .. })) = overlap {
            let message = format!("it binds {}{first} in space {space} twice", class.letter());
            fault(item.max(other.item), message);
        }
        faults
    }

    /// What the validator refuses in a container that holds both this and the shader.
    pub fn misfits(&self, program: &Program) -> Vec<String> {
        let (spans, stage) = (self.spans(), Visibility::of(program.kind));
        let visible: Vec<&Span> = seen_by(&spans, stage).collect();
        let misfit = |resource: &Resource| {
            let Resource { class, space, register, .. } = *resource;
            let last = resource.count.map_or(register, |_| resource.upper_bound());
            let before = visible.partition_point(|span| {
                (span.class, span.space, span.first) <= (class, space, register)
            });
            let span = visible[..before].last();
            let span = span.filter(|it| (it.class, it.space) == (class, space) && it.last >= last);
            let place = format!("{}{register} in space {space}", class.letter());
            let needs_view =
                resource.kind.is_typed() || resource.kind.is_feedback() || resource.has_counter;
            match span {
                None => Some(format!("it does not bind all of {place}")),
                Some(span) => (needs_view && self.is_root_descriptor(span.item))
                    .then(|| format!("{place} cannot be a root descriptor")),
            }
        };
        let mut misfits: Vec<_> = program.resources.iter().filter_map(misfit).collect();
        if !program.resources.is_empty() && self.flags.intersects(denial(stage)) {
            misfits.push("it denies the shader's stage access".into());
        }
        misfits
    }

    /// What the validator lets pass and Direct3D refuses, with a shader of these flags.
    pub fn runtime_faults(&self, flags: ShaderFlags) -> Vec<String> {
        let mut faults = Vec::new();
        if self.words() > Self::MOST_WORDS && !self.flags.contains(RootFlags::LOCAL) {
            faults.push(format!("its parameters take {} words of the 64 allowed", self.words()));
        }
        if !self.flags.contains(RootFlags::for_heaps(flags)) {
            faults.push("it does not allow the heap that the shader indexes".into());
        }
        faults
    }

    fn is_root_descriptor(&self, item: Item) -> bool {
        let Item::Parameter(index) = item else { return false };
        matches!(self.parameters[index].binding, RootBinding::Descriptor { .. })
    }

    /// Everything that is bound, sorted.
    fn spans(&self) -> Vec<Span> {
        let mut spans = Vec::new();
        for (index, &RootParameter { visibility, ref binding }) in
            self.parameters.iter().enumerate()
        {
            let item = Item::Parameter(index);
            let mut bind = |class, space, first, last| {
                spans.push(Span { class, space, first, last, visibility, item })
            };
            match *binding {
                RootBinding::Constants { space, register, .. } => {
                    bind(ResourceClass::Cbv, space, register, register)
                }
                RootBinding::Descriptor { class, space, register, .. } => {
                    bind(class, space, register, register)
                }
                RootBinding::Table(ref ranges) => ranges.iter().for_each(|range| {
                    if let Some(last) = last_of(range.register.into(), range.count) {
                        bind(range.class, range.space, range.register, last)
                    }
                }),
            }
        }
        spans.extend(self.static_samplers.iter().enumerate().map(|(index, sampler)| {
            let StaticSampler { space, register: first, visibility, .. } = *sampler;
            let (class, item) = (ResourceClass::Sampler, Item::StaticSampler(index));
            Span { class, space, first, last: first, visibility, item }
        }));
        spans.sort_unstable();
        spans
    }
}

fn seen_by(spans: &[Span], stage: Visibility) -> impl Iterator<Item = &Span> {
    spans.iter().filter(move |span| span.visibility == stage || span.visibility == Visibility::All)
}

/// The last of `count` registers or descriptors, unless there are none or they pass 32 bits.
fn last_of(first: u64, count: Option<u32>) -> Option<u32> {
    count.map_or(Some(u32::MAX), |count| (first + u64::from(count.checked_sub(1)?)).try_into().ok())
}

fn table_fault(ranges: &[DescriptorRange]) -> Option<&'static str> {
    let is_sampler = |range: &DescriptorRange| range.class == ResourceClass::Sampler;
    if ranges.iter().any(is_sampler) && !ranges.iter().all(is_sampler) {
        return Some("mixes samplers with views");
    }
    let mut next = 0;
    for range in ranges {
        let start = range.offset.map_or(next, u64::from);
        if start > u32::MAX.into() {
            return Some("appends a range to an unbounded one");
        }
        match (last_of(range.register.into(), range.count), last_of(start, range.count)) {
            (Some(_), Some(last)) => next = u64::from(last) + 1,
            _ => return Some("has a range that is empty or too long"),
        }
        let all = DescriptorFlags::all();
        let allowed = if is_sampler(range) { all - DATA_FLAGS } else { all };
        if let Some(problem) = flags_fault(range.flags, allowed) {
            return Some(problem);
        }
    }
    None
}

fn flags_fault(flags: DescriptorFlags, allowed: DescriptorFlags) -> Option<&'static str> {
    if !allowed.contains(flags) {
        Some("has a flag that is not for its kind of descriptor")
    } else if (flags & DATA_FLAGS).bits().count_ones() > 1 {
        Some("has more than one DATA_ flag for a descriptor")
    } else if flags.contains(DescriptorFlags::DESCRIPTORS_VOLATILE | DescriptorFlags::DATA_STATIC) {
        Some("has DATA_STATIC together with DESCRIPTORS_VOLATILE")
    } else {
        None
    }
}

fn sampler_fault(sampler: &StaticSampler) -> Option<&'static str> {
    let [filter, u, v, w, bias, anisotropy, comparison, _, least, most] = sampler.state;
    // Three bits choose linear or point, and one more, with all three, is anisotropic.
    let is_filter = filter < 0x200 && (filter & 0x6a == 0 || filter & 0x7f == 0x55);
    let compares = filter >> 7 == 1;
    let rules = [
        (is_filter, "has a filter that is not known"),
        ([u, v, w].iter().all(|it| (1..=5).contains(it)), "has an address mode that is not known"),
        ((-16.0..=15.99).contains(&f32::from_bits(bias)), "has a mipLODBias outside -16 to 15.99"),
        (anisotropy <= 16, "has a maxAnisotropy above 16"),
        (!compares || (1..=8).contains(&comparison), "compares, but has no comparisonFunc"),
        (![least, most].iter().any(|&it| f32::from_bits(it).is_nan()), "has a LOD that is NaN"),
    ];
    rules.into_iter().find_map(|(holds, problem)| (!holds).then_some(problem))
}

fn denial(stage: Visibility) -> RootFlags {
    match stage {
        Visibility::All => RootFlags::empty(),
        Visibility::Vertex => RootFlags::DENY_VERTEX,
        Visibility::Hull => RootFlags::DENY_HULL,
        Visibility::Domain => RootFlags::DENY_DOMAIN,
        Visibility::Geometry => RootFlags::DENY_GEOMETRY,
        Visibility::Pixel => RootFlags::DENY_PIXEL,
        Visibility::Amplification => RootFlags::DENY_AMPLIFICATION,
        Visibility::Mesh => RootFlags::DENY_MESH,
    }
}
