//! Gives the clauses their meaning, with DXC's defaults for what they leave out.

use super::super::*;
use super::syntax::{Clause, Result, Value, Word, clauses};
use super::words::{self, Form, Words};

impl RootSignature {
    /// Reads HLSL's text, and refuses a root signature that has one of the [`faults`](Self::faults).
    pub fn parse(text: &str, version: RootVersion) -> Result<Self> {
        let mut signature = Self { version, ..Self::default() };
        let (mut parameters, mut samplers, mut flags) = (Vec::new(), Vec::new(), None);
        for mut clause in clauses(text)? {
            let name = clause.name;
            if name.is("RootFlags") {
                if flags.replace(name).is_some() {
                    return Err(name.error("RootFlags is given twice"));
                }
                let bits = flag_bits(&clause.operand("flags")?, &words::ROOT_FLAGS)?;
                signature.flags = RootFlags::from_bits_retain(bits);
            } else if name.is("StaticSampler") {
                signature.static_samplers.push(clause.sampler()?);
                samplers.push(name);
            } else {
                let (binding, visibility) = (clause.binding(version)?, clause.visibility()?);
                signature.parameters.push(RootParameter { visibility, binding });
                parameters.push(name);
            }
            clause.finish()?;
        }
        let Some(Fault { item, message }) = signature.faults().into_iter().next() else {
            return Ok(signature);
        };
        let offset = match item {
            Item::Flags => flags.map_or(0, |word| word.offset),
            Item::Parameter(index) => parameters[index].offset,
            Item::StaticSampler(index) => samplers[index].offset,
        };
        Err(TextError { offset, message })
    }
}

/// Each method takes out what it reads, so that `finish` sees what does not belong.
impl<'a> Clause<'a> {
    fn binding(&mut self, version: RootVersion) -> Result<RootBinding> {
        if self.name.is("DescriptorTable") {
            let ranges = self.inner.drain(..).map(|range| range.range(version));
            return ranges.collect::<Result<_>>().map(RootBinding::Table);
        }
        if self.name.is("RootConstants") {
            let (space, register) = self.place(ResourceClass::Cbv)?;
            let count = self.word("num32BitConstants")?;
            let count = count.ok_or_else(|| self.lacks("num32BitConstants"))?;
            return Ok(RootBinding::Constants { space, register, count: integer(count)? });
        }
        let expected = "RootFlags, RootConstants, CBV, SRV, UAV, DescriptorTable or StaticSampler";
        let class = self.class().filter(|&class| class != ResourceClass::Sampler);
        let class = class.ok_or_else(|| self.name.instead_of(expected))?;
        let (space, register) = self.place(class)?;
        let flags = self.flags(version, DescriptorFlags::DATA_VOLATILE)?;
        Ok(RootBinding::Descriptor { class, space, register, flags })
    }

    fn range(mut self, version: RootVersion) -> Result<DescriptorRange> {
        let class = self.class().ok_or_else(|| self.name.instead_of("CBV, SRV, UAV or Sampler"))?;
        let (space, register) = self.place(class)?;
        let stated = |word: Word, unstated: &str| match word.is(unstated) {
            true => Ok(None),
            false => integer(word).map(|number| (number != u32::MAX).then_some(number)),
        };
        let (count, offset) = (self.word("numDescriptors")?, self.word("offset")?);
        let count = count.map_or(Ok(Some(1)), |word| stated(word, "unbounded"))?;
        let offset =
            offset.map_or(Ok(None), |word| stated(word, "DESCRIPTOR_RANGE_OFFSET_APPEND"))?;
        let flags = self.flags(version, DescriptorFlags::volatile(class))?;
        self.finish().map(|()| DescriptorRange { class, space, register, count, flags, offset })
    }

    fn sampler(&mut self) -> Result<StaticSampler> {
        let (space, register) = self.place(ResourceClass::Sampler)?;
        let mut state = [0; 10];
        for (bits, (key, form, default)) in state.iter_mut().zip(words::SAMPLER_STATE) {
            *bits = self.word(key)?.map_or(Ok(default), |word| match form {
                Form::Filter => words::filter_number(word.text)
                    .ok_or_else(|| word.instead_of("a filter such as FILTER_MIN_MAG_MIP_LINEAR")),
                Form::Named(words) => named(word, &words),
                Form::Integer => integer(word),
                Form::Float => dxilc_core::with_default_floats(|| float(word).map(f32::to_bits)),
            })?;
        }
        Ok(StaticSampler { state, space, register, visibility: self.visibility()? })
    }

    fn class(&self) -> Option<ResourceClass> {
        ResourceClass::ALL.iter().copied().find(|&class| self.name.is(words::class_keyword(class)))
    }

    /// The space and the register.
    fn place(&mut self, class: ResourceClass) -> Result<(u32, u32)> {
        let expected = format!("a register such as {}0", class.letter());
        let word = single(&self.operand(&expected)?)?;
        let digits = word.text.strip_prefix(class.letter()).filter(|rest| !rest.starts_with('+'));
        let register = digits.and_then(|digits| digits.parse().ok());
        let register = register.ok_or_else(|| word.instead_of(&expected))?;
        Ok((self.word("space")?.map_or(Ok(0), integer)?, register))
    }

    fn visibility(&mut self) -> Result<Visibility> {
        let word = self.word("visibility")?;
        let number = word.map(|word| named(word, &words::VISIBILITIES)).transpose()?;
        Ok(number.and_then(Visibility::from_number).unwrap_or_default())
    }

    /// `implied` is what version 1.0, which stores no flags, means.
    fn flags(&mut self, version: RootVersion, implied: DescriptorFlags) -> Result<DescriptorFlags> {
        match (version, self.setting("flags")?) {
            (RootVersion::V1_0, None) => Ok(implied),
            (RootVersion::V1_0, Some(value)) => Err(value[0].error("flags need version 1.1")),
            (RootVersion::V1_1, None) => Ok(DescriptorFlags::empty()),
            (RootVersion::V1_1, Some(value)) => {
                flag_bits(&value, &words::DESCRIPTOR_FLAGS).map(DescriptorFlags::from_bits_retain)
            }
        }
    }

    fn operand(&mut self, expected: &str) -> Result<Value<'a>> {
        if self.operands.is_empty() {
            Err(self.lacks(expected))
        } else {
            Ok(self.operands.remove(0))
        }
    }

    fn setting(&mut self, key: &str) -> Result<Option<Value<'a>>> {
        let mut found = self.settings.extract_if(.., |(word, _)| word.is(key));
        match (found.next(), found.next()) {
            (_, Some((again, _))) => Err(again.error(format!("{key} is given twice"))),
            (first, None) => Ok(first.map(|(_, value)| value)),
        }
    }

    fn word(&mut self, key: &str) -> Result<Option<Word<'a>>> {
        self.setting(key)?.map(|value| single(&value)).transpose()
    }

    fn lacks(&self, what: &str) -> TextError {
        self.name.error(format!("{} needs {what}", self.name.text))
    }

    fn finish(self) -> Result<()> {
        let left = (self.operands.iter().map(|value| value[0]))
            .chain(self.settings.iter().map(|&(key, _)| key))
            .chain(self.inner.iter().map(|inner| inner.name));
        left.min_by_key(|word| word.offset).map_or(Ok(()), |word| {
            Err(word.error(format!("`{:.64}` has no place in this {}", word.text, self.name.text)))
        })
    }
}

fn single<'a>(value: &[Word<'a>]) -> Result<Word<'a>> {
    value.get(1).map_or(Ok(value[0]), |more| Err(more.error("only flags are joined with `|`")))
}

fn named(word: Word, words: &Words) -> Result<u32> {
    words.number(word.text).ok_or_else(|| {
        let names = words.names.iter().map(|(name, _)| format!("{}{name}", words.prefix));
        word.instead_of(&format!("one of {}", names.collect::<Vec<_>>().join(", ")))
    })
}

fn flag_bits(value: &[Word], words: &Words) -> Result<u32> {
    match *value {
        [only] if integer(only) == Ok(0) => Ok(0),
        _ => value.iter().try_fold(0, |bits, &word| Ok(bits | named(word, words)?)),
    }
}

fn integer(word: Word) -> Result<u32> {
    word.text.parse().map_err(|_| word.instead_of("a decimal number of at most 32 bits"))
}

/// Rounds by way of a double, as DXC does. `-0` is an integer, and so has no sign.
fn float(word: Word) -> Result<f32> {
    if let Ok(whole) = word.text.parse::<i32>() {
        return Ok(whole as f32);
    }
    let number = word.text.strip_suffix(['f', 'F']).unwrap_or(word.text).parse::<f64>().ok();
    let fitting = number.filter(|number| number.abs() <= f32::MAX.into());
    fitting.map(|number| number as f32).ok_or_else(|| word.instead_of("a number that fits a float"))
}
