//! Prints a root signature as HLSL's text, without what is at its default.

use std::fmt;

use super::super::*;
use super::words::{self, Form, Words};

impl RootSignature {
    /// The flags, the parameters and the static samplers. With commas between them, they
    /// [`parse`](Self::parse) to the same root signature under its version. A value that HLSL has no
    /// word for is given as a number, which does not parse.
    pub fn clauses(&self) -> Vec<String> {
        let flags = flag_names(self.flags.bits(), &words::ROOT_FLAGS);
        (flags.map(|flags| format!("RootFlags({flags})")).into_iter())
            .chain(self.parameters.iter().map(|parameter| self.parameter(parameter)))
            .chain(self.static_samplers.iter().map(sampler))
            .collect()
    }

    fn parameter(&self, parameter: &RootParameter) -> String {
        let (name, mut arguments) = match parameter.binding {
            RootBinding::Table(ref ranges) => {
                ("DescriptorTable", ranges.iter().map(|range| self.range(range)).collect())
            }
            RootBinding::Constants { space, register, count } => {
                let mut arguments = place(ResourceClass::Cbv, space, register);
                arguments.insert(0, format!("num32BitConstants = {count}"));
                ("RootConstants", arguments)
            }
            RootBinding::Descriptor { class, space, register, flags } => {
                let mut arguments = place(class, space, register);
                arguments.extend(self.descriptor_flags(flags));
                (words::class_keyword(class), arguments)
            }
        };
        // An empty table must still say something.
        if parameter.visibility != Visibility::All || arguments.is_empty() {
            arguments.push(visibility(parameter.visibility));
        }
        format!("{name}({})", arguments.join(", "))
    }

    fn range(&self, range: &DescriptorRange) -> String {
        let mut arguments = place(range.class, range.space, range.register);
        match range.count {
            Some(1) => {}
            Some(count) => arguments.push(format!("numDescriptors = {count}")),
            None => arguments.push("numDescriptors = unbounded".into()),
        }
        arguments.extend(range.offset.map(|offset| format!("offset = {offset}")));
        arguments.extend(self.descriptor_flags(range.flags));
        format!("{}({})", words::class_keyword(range.class), arguments.join(", "))
    }

    fn descriptor_flags(&self, flags: DescriptorFlags) -> Option<String> {
        let names = flag_names(flags.bits(), &words::DESCRIPTOR_FLAGS)?;
        (self.version != RootVersion::V1_0).then(|| format!("flags = {names}"))
    }
}

/// The [`clauses`](RootSignature::clauses) on one line.
impl fmt::Display for RootSignature {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.clauses().join(", "))
    }
}

fn sampler(sampler: &StaticSampler) -> String {
    let mut arguments = place(ResourceClass::Sampler, sampler.space, sampler.register);
    for (bits, (key, form, default)) in sampler.state.into_iter().zip(words::SAMPLER_STATE) {
        let value = match form {
            _ if bits == default => continue,
            Form::Filter => words::spell_filter(bits),
            Form::Named(words) => words.spell(bits),
            Form::Integer => None,
            Form::Float => Some(dxilc_core::with_default_floats(|| float(f32::from_bits(bits)))),
        };
        arguments.push(format!("{key} = {}", value.unwrap_or_else(|| bits.to_string())));
    }
    if sampler.visibility != Visibility::All {
        arguments.push(visibility(sampler.visibility));
    }
    format!("StaticSampler({})", arguments.join(", "))
}

fn place(class: ResourceClass, space: u32, register: u32) -> Vec<String> {
    let mut arguments = vec![format!("{}{register}", class.letter())];
    arguments.extend((space != 0).then(|| format!("space = {space}")));
    arguments
}

fn visibility(visibility: Visibility) -> String {
    format!("visibility = {}", words::VISIBILITIES.spell(visibility as u32).unwrap_or_default())
}

fn flag_names(bits: u32, words: &Words) -> Option<String> {
    let set = (0..32).map(|index| 1 << index).filter(|bit| bits & bit != 0);
    let names = set.map(|bit| words.spell(bit).unwrap_or_else(|| format!("{bit:#x}")));
    names.reduce(|all, name| format!("{all} | {name}"))
}

/// The shortest digits of a float may, read as a double, round to another or pass the greatest.
fn float(number: f32) -> String {
    let short = format!("{number:?}");
    let is_same = |read: f64| read.abs() <= f32::MAX.into() && read as f32 == number;
    if short.parse().is_ok_and(is_same) { short } else { format!("{:?}", f64::from(number)) }
}
