//! A root signature that fits the shaders of one pipeline.
//!
//! Root constants come first. Then each space has a table of views and a table of samplers, as a
//! descriptor set would, ordered by class (SRV, UAV, CBV) and register. An unbounded range has a
//! table to itself, since nothing can follow it.

use super::*;
use crate::enums::ShaderKind;
use crate::program::Program;

/// The place of a constant buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CbvRegister {
    pub space: u32,
    pub register: u32,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct DeriveOptions<'a> {
    /// Constant buffers to pass as root constants, such as push constants. If they do not fit,
    /// the largest become root descriptors.
    pub constants: &'a [CbvRegister],
    /// Constant buffers that a local root signature supplies, such as a shader record.
    pub local: &'a [CbvRegister],
}

/// Registers that some shaders use. The fields are in the order of sorting.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Span {
    space: u32,
    class: ResourceClass,
    first: u32,
    last: u32,
    visibility: Visibility,
    cbuffer_size: u32,
}

fn joined(a: Visibility, b: Visibility) -> Visibility {
    if a == b { a } else { Visibility::All }
}

impl RootSignature {
    /// Each shader comes with its flags, which tell whether it indexes the heaps directly.
    pub fn derive(
        shaders: &[(&Program, ShaderFlags)],
        options: DeriveOptions,
    ) -> Result<Self, WriteError> {
        let mut signature = Self { flags: root_flags(shaders), ..Self::default() };
        let is_among = |list: &[CbvRegister], span: &Span| {
            let place = CbvRegister { space: span.space, register: span.first };
            span.class == ResourceClass::Cbv && span.first == span.last && list.contains(&place)
        };
        let mut spans = merged_spans(shaders);
        spans.retain(|span| !is_among(options.local, span));
        if let Some(span) = spans.iter().find(|span| span.space >= FIRST_RESERVED_SPACE) {
            return Err(WriteError::RootSignature(format!("space {} is reserved", span.space)));
        }
        for span in spans.extract_if(.., |span| is_among(options.constants, span)) {
            let count = span.cbuffer_size.div_ceil(4).max(1);
            let binding = RootBinding::Constants { space: span.space, register: span.first, count };
            signature.parameters.push(RootParameter { visibility: span.visibility, binding });
        }

        let is_sampler = |span: &Span| span.class == ResourceClass::Sampler;
        let (unbounded, bounded): (Vec<_>, Vec<_>) =
            spans.into_iter().partition(|span| span.last == u32::MAX);
        let tables = bounded.chunk_by(|a, b| a.space == b.space && is_sampler(a) == is_sampler(b));
        for spans in tables.chain(unbounded.chunks(1)) {
            signature.parameters.push(table(spans)?);
        }
        signature.shrink_to_fit_root()?;
        Ok(signature)
    }

    fn shrink_to_fit_root(&mut self) -> Result<(), WriteError> {
        while self.words() > Self::MOST_WORDS {
            let words = self.words();
            let constants =
                self.parameters.iter_mut().filter_map(|parameter| match parameter.binding {
                    RootBinding::Constants { space, register, count: count @ 3.. } => {
                        Some((count, space, register, parameter))
                    }
                    _ => None,
                });
            let Some((_, space, register, parameter)) = constants.max_by_key(|&(count, ..)| count)
            else {
                return Err(WriteError::RootSignature(format!(
                    "it needs {words} words of the 64 allowed; use fewer spaces"
                )));
            };
            let flags = DescriptorFlags::DATA_VOLATILE;
            parameter.binding =
                RootBinding::Descriptor { class: ResourceClass::Cbv, space, register, flags };
        }
        Ok(())
    }
}

fn root_flags(shaders: &[(&Program, ShaderFlags)]) -> RootFlags {
    let mut root = RootFlags::empty();
    for (program, flags) in shaders {
        // A pipeline with an input layout needs this, even if its shader reads none of it.
        if program.kind == ShaderKind::Vertex {
            root |= RootFlags::ALLOW_INPUT_LAYOUT;
        }
        root |= RootFlags::for_heaps(*flags);
    }
    root
}

/// Every resource of every shader, sorted, with those that overlap made one.
fn merged_spans(shaders: &[(&Program, ShaderFlags)]) -> Vec<Span> {
    let all = shaders.iter().flat_map(|(program, _)| {
        program.resources.iter().map(|resource| Span {
            space: resource.space,
            class: resource.class,
            first: resource.register,
            last: resource.upper_bound().max(resource.register),
            visibility: Visibility::of(program.kind),
            cbuffer_size: resource.cbuffer_size,
        })
    });
    let mut spans: Vec<Span> = all.collect();
    spans.sort_unstable();
    spans.dedup_by(|next, kept| {
        let overlaps =
            (next.space, next.class) == (kept.space, kept.class) && next.first <= kept.last;
        if overlaps {
            kept.last = kept.last.max(next.last);
            kept.visibility = joined(kept.visibility, next.visibility);
            kept.cbuffer_size = kept.cbuffer_size.max(next.cbuffer_size);
        }
        overlaps
    });
    spans
}

fn table(spans: &[Span]) -> Result<RootParameter, WriteError> {
    let mut offset = 0u32;
    let mut ranges = Vec::with_capacity(spans.len());
    for &Span { space, class, first, last, .. } in spans {
        let count = (last != u32::MAX).then(|| last - first + 1);
        let flags = DescriptorFlags::volatile(class);
        ranges.push(DescriptorRange {
            class,
            space,
            register: first,
            count,
            flags,
            offset: Some(offset),
        });
        let end = offset.checked_add(count.unwrap_or(0)).filter(|&end| end != u32::MAX);
        offset = end.ok_or_else(|| {
            WriteError::RootSignature(format!("space {space} has too many descriptors"))
        })?;
    }
    let visibility = spans.iter().map(|span| span.visibility).reduce(joined).unwrap_or_default();
    Ok(RootParameter { visibility, binding: RootBinding::Table(ranges) })
}
