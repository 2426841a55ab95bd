//! The methods and elements of textures and typed buffers.

use super::access::{accessor, element};
use super::convert::{construct, convert, lanes, member, to_basic, zero};
use super::operators::{assign, binary, choice, numeric};
use super::{Steps, Typed, constant, instruction, needs_dxc, nothing, values, word};
use crate::hlsl::tree::{
    Basic, Expr, Family, Field, Form, Image, Kind, Modifiers, Node, Number, Object, Operand,
    Record, Type,
};
use spirv::{Dim, ImageOperands as Mask, Op};
use std::rc::Rc;

/// One call of a method, whose target has been evaluated.
struct Access<'a> {
    steps: Steps,
    target: &'a Expr,
    object: &'a Object,
    image: Image,
    /// The optional operands so far.
    extras: Vec<(Mask, Expr)>,
    /// Where the residency goes.
    status: Option<Expr>,
}

fn floats(value: &Expr, count: u32) -> Typed<Expr> {
    convert(value, &Type::vector(Basic::FLOAT, count as usize))
}

fn integers(value: &Expr, count: u32) -> Typed<Expr> {
    convert(value, &Type::vector(Basic::INT, count as usize))
}

/// `texture[at]`, at a level or of a sample if one is given.
pub fn texel(target: &Expr, level: Option<&Expr>, at: &Expr) -> Typed<Expr> {
    let Some((object, Form::Image(image))) = target.ty.object().map(|it| (it, it.form)) else {
        return Err(format!("`{}` has no texels", target.ty));
    };
    if matches!(image.dim, Dim::DimCube | Dim::DimSubpassData) {
        return Err(format!("`{}` has no elements", target.ty));
    }
    let mut steps = Steps::default();
    let target = &steps.value(target.clone());
    let level = steps.value(level.cloned().unwrap_or_else(|| word(0)));
    let mut access = Access { steps, target, object, image, extras: vec![], status: None };
    let basic = if numeric(at)?.0.family == Family::Int { Basic::INT } else { Basic::UINT };
    let at = access.steps.value(convert(at, &Type::vector(basic, access.coordinates() as usize))?);
    access.level(&level)?;
    let read = access.fetch(&at)?;
    if !object.is_writable() {
        return Ok(access.steps.finish(read));
    }
    let write = |value: Expr| {
        let ty = Type::vector(object.channel(), object.element.lanes() as usize);
        let mut operands = values([target, &at, &Node::new(Kind::Construct(vec![value]), ty)]);
        operands.extend(access.optional_operands());
        Ok(instruction(Op::ImageWrite, Type::Void, operands))
    };
    let texel = accessor(read, write, Some([target.clone(), at.clone()]))?;
    Ok(access.steps.finish(texel))
}

/// `None` if the texture has no such method.
pub fn method(
    steps: Steps,
    target: &Expr,
    object: &Object,
    image: Image,
    name: &str,
    arguments: &[Expr],
) -> Typed<Option<Expr>> {
    let mut access = Access { steps, target, object, image, extras: vec![], status: None };
    let can_be_sampled = !object.is_writable()
        && !image.is_multisampled
        && !matches!(image.dim, Dim::DimBuffer | Dim::DimSubpassData);
    let result = match name {
        "SubpassLoad" if image.dim == Dim::DimSubpassData => access.load_here(arguments)?,
        _ if image.dim == Dim::DimSubpassData => None,
        "Load" if image.dim != Dim::DimCube => access.load(arguments)?,
        "GetDimensions" => access.dimensions(arguments)?,
        "GetSamplePosition" if image.is_multisampled => access.sample_position(arguments)?,
        _ if !can_be_sampled => None,
        "CalculateLevelOfDetail" => access.level_of_detail(0, arguments)?,
        "CalculateLevelOfDetailUnclamped" => access.level_of_detail(1, arguments)?,
        _ if let Some(how) = name.strip_prefix("Sample") => access.sample(how, arguments)?,
        _ if let Some(how) = name.strip_prefix("Gather") => access.gather(how, arguments)?,
        _ => None,
    };
    Ok(result.map(|result| access.steps.finish(result)))
}

impl Access<'_> {
    /// How many coordinates lie within a layer.
    fn axes(&self) -> u32 {
        match self.image.dim {
            Dim::Dim1D | Dim::DimBuffer => 1,
            Dim::Dim3D | Dim::DimCube => 3,
            _ => 2,
        }
    }

    fn coordinates(&self) -> u32 {
        self.axes() + u32::from(self.image.is_arrayed)
    }

    fn has_levels(&self) -> bool {
        !self.object.is_writable()
            && !self.image.is_multisampled
            && self.image.dim != Dim::DimBuffer
    }

    /// Evaluates between `least` and `most` arguments, and a status that may follow them.
    fn arguments(&mut self, given: &[Expr], least: usize, most: usize) -> Option<Vec<Expr>> {
        if !(least..=most + 1).contains(&given.len()) {
            return None;
        }
        let mut arguments = self.steps.arguments(given, |at| at == most);
        self.status = arguments.get(most).cloned();
        arguments.truncate(most);
        Some(arguments)
    }

    fn level(&mut self, level: &Expr) -> Typed<()> {
        if self.image.is_multisampled || self.has_levels() {
            let mask = if self.image.is_multisampled { Mask::SAMPLE } else { Mask::LOD };
            self.extras.push((mask, integers(level, 1)?));
        }
        Ok(())
    }

    fn offset(&mut self, offset: Option<&Expr>) -> Typed<()> {
        if let Some(offset) = offset.map(|offset| integers(offset, self.axes())).transpose()? {
            let mask = if offset.numbers().is_some() { Mask::CONST_OFFSET } else { Mask::OFFSET };
            self.extras.push((mask, offset));
        }
        Ok(())
    }

    fn optional_operands(&self) -> Vec<Operand> {
        let mut extras = self.extras.clone();
        extras.sort_by_key(|extra| extra.0.bits());
        let mask = extras.iter().fold(0, |all, extra| all | extra.0.bits());
        let mask = (mask != 0).then_some(Operand::Word(mask));
        mask.into_iter().chain(extras.into_iter().map(|extra| Operand::Value(extra.1))).collect()
    }

    /// `ops` are the instruction, and its twin that also gives the residency.
    fn read(&mut self, ops: [Op; 2], channels: usize, fixed: &[Expr]) -> Typed<Expr> {
        let mut operands = values(fixed);
        operands.extend(self.optional_operands());
        let ty = Type::vector(self.object.channel(), channels);
        let Some(status) = self.status.clone() else {
            return Ok(instruction(ops[0], ty, operands));
        };
        let fields =
            [Basic::UINT.into(), ty.clone()].map(|it| Field::unnamed(it, Modifiers::empty()));
        let both = instruction(ops[1], Type::Record(Record::of(fields.into())), operands);
        let both = self.steps.value(both);
        self.steps.run(assign(&status, &member(both.clone(), 0, &Basic::UINT.into()))?);
        Ok(member(both, 1, &ty))
    }

    fn as_element(&self, channels: &Expr) -> Expr {
        let used = lanes(channels, 0..self.object.element.lanes() as u32);
        Node::new(Kind::Construct(vec![used]), self.object.element.clone())
    }

    fn fetch(&mut self, at: &Expr) -> Typed<Expr> {
        let ops = match self.object.is_writable() || self.image.dim == Dim::DimSubpassData {
            true => [Op::ImageRead, Op::ImageSparseRead],
            false => [Op::ImageFetch, Op::ImageSparseFetch],
        };
        let channels = self.read(ops, 4, &[self.target.clone(), at.clone()])?;
        Ok(self.as_element(&channels))
    }

    fn load(&mut self, given: &[Expr]) -> Typed<Option<Expr>> {
        let least = 1 + usize::from(self.image.is_multisampled);
        let has_offset = !self.object.is_writable() && self.image.dim != Dim::DimBuffer;
        let Some(arguments) = self.arguments(given, least, least + usize::from(has_offset)) else {
            return Ok(None);
        };
        let count = self.coordinates();
        let at = integers(&arguments[0], count + u32::from(self.has_levels()))?;
        self.level(&if self.has_levels() {
            lanes(&at, [count])
        } else {
            arguments[least - 1].clone()
        })?;
        self.offset(arguments.get(least))?;
        self.fetch(&lanes(&at, 0..count)).map(Some)
    }

    fn load_here(&mut self, given: &[Expr]) -> Typed<Option<Expr>> {
        if given.len() != usize::from(self.image.is_multisampled) {
            return Ok(None);
        }
        given.iter().try_for_each(|sample| self.level(sample))?;
        self.fetch(&zero(&Type::vector(Basic::INT, 2))?).map(Some)
    }

    /// The image with its sampler, and the coordinates.
    fn sampling(&self, arguments: &[Expr], coordinates: u32) -> Typed<Vec<Expr>> {
        if arguments[0].ty.object().is_none_or(|sampler| sampler.form != Form::Sampler) {
            return Err(format!("expected a sampler, and this is `{}`", arguments[0].ty));
        }
        let both = Object { form: Form::Sampled(self.image), ..self.object.clone() };
        let operands = values([self.target, &arguments[0]]);
        let both = instruction(Op::SampledImage, Type::Object(Rc::new(both)), operands);
        Ok(vec![both, floats(&arguments[1], coordinates)?])
    }

    fn sample(&mut self, how: &str, given: &[Expr]) -> Typed<Option<Expr>> {
        let compares = how.starts_with("Cmp");
        let how = how.strip_prefix("Cmp").unwrap_or(how);
        let (mask, count) = match how {
            "" => (Mask::NONE, 0),
            "LevelZero" if compares => (Mask::LOD, 0),
            "Level" => (Mask::LOD, 1),
            "Bias" => (Mask::BIAS, 1),
            "Grad" => (Mask::GRAD, 2),
            _ => return Ok(None),
        };
        let first = 2 + usize::from(compares);
        let clamp_at = first + count + usize::from(self.image.dim != Dim::DimCube);
        let most = clamp_at + usize::from(mask != Mask::LOD);
        let Some(arguments) = self.arguments(given, first + count, most) else { return Ok(None) };
        let mut fixed = self.sampling(&arguments, self.coordinates())?;
        fixed.extend(compares.then(|| floats(&arguments[2], 1)).transpose()?);
        for argument in &arguments[first..first + count] {
            self.extras.push((mask, floats(argument, if count == 2 { self.axes() } else { 1 })?));
        }
        if how == "LevelZero" {
            self.extras.push((mask, zero(&Basic::FLOAT.into())?));
        }
        self.offset(arguments.get(first + count).filter(|_| first + count < clamp_at))?;
        if let Some(clamp) = arguments.get(clamp_at) {
            self.extras.push((Mask::MIN_LOD, floats(clamp, 1)?));
        }
        let ops = match (compares, mask.intersects(Mask::LOD | Mask::GRAD)) {
            (false, false) => [Op::ImageSampleImplicitLod, Op::ImageSparseSampleImplicitLod],
            (false, true) => [Op::ImageSampleExplicitLod, Op::ImageSparseSampleExplicitLod],
            (true, false) => [Op::ImageSampleDrefImplicitLod, Op::ImageSparseSampleDrefImplicitLod],
            (true, true) => [Op::ImageSampleDrefExplicitLod, Op::ImageSparseSampleDrefExplicitLod],
        };
        let channels = self.read(ops, if compares { 1 } else { 4 }, &fixed)?;
        Ok(Some(if compares { channels } else { self.as_element(&channels) }))
    }

    fn gather(&mut self, how: &str, given: &[Expr]) -> Typed<Option<Expr>> {
        let compares = how.starts_with("Cmp");
        let colour = how.strip_prefix("Cmp").unwrap_or(how);
        let channel = ["", "Red", "Green", "Blue", "Alpha"].iter().position(|&it| it == colour);
        let (Some(channel), Dim::Dim2D | Dim::DimCube) = (channel, self.image.dim) else {
            return Ok(None);
        };
        let first = 2 + usize::from(compares);
        let offsets = match given.len() {
            _ if self.image.dim == Dim::DimCube => 0,
            count if count >= first + 4 => 4,
            _ => 1,
        };
        let least = first + offsets / 4 * 4;
        let Some(arguments) = self.arguments(given, least, first + offsets) else {
            return Ok(None);
        };
        if compares && channel > 1 || offsets == 4 && self.status.is_some() {
            return Err(needs_dxc(format_args!("this form of `Gather{how}`")));
        }
        let mut fixed = self.sampling(&arguments, self.coordinates())?;
        fixed.push(if compares {
            floats(&arguments[2], 1)?
        } else {
            word(channel.max(1) as u32 - 1)
        });
        let ops = match compares {
            true => [Op::ImageDrefGather, Op::ImageSparseDrefGather],
            false => [Op::ImageGather, Op::ImageSparseGather],
        };
        // With four offsets, each lane comes from a gather of its own.
        let mut parts = vec![];
        for lane in 0..offsets.max(1) {
            self.extras.clear();
            self.offset(arguments.get(first + lane))?;
            let four = self.read(ops, 4, &fixed)?;
            parts.push(if offsets == 4 { lanes(&four, [lane as u32]) } else { four });
        }
        let basic = self.object.element.basic().unwrap_or(self.object.channel());
        construct(&Type::vector(basic, 4), parts).map(Some)
    }

    fn level_of_detail(&mut self, lane: u32, given: &[Expr]) -> Typed<Option<Expr>> {
        let [_, _] = given else { return Ok(None) };
        let arguments = self.steps.arguments(given, |_| false);
        let operands = values(&self.sampling(&arguments, self.axes())?);
        let both = instruction(Op::ImageQueryLod, Type::vector(Basic::FLOAT, 2), operands);
        Ok(Some(lanes(&both, [lane])))
    }

    fn dimensions(&mut self, given: &[Expr]) -> Typed<Option<Expr>> {
        let count = (self.coordinates() - u32::from(self.image.dim == Dim::DimCube)) as usize;
        let has_level = self.has_levels() && given.len() == count + 2;
        if !has_level && given.len() != count + usize::from(self.image.is_multisampled) {
            return Ok(None);
        }
        let mut results = self.steps.arguments(given, |at| at > 0 || !has_level);
        let level =
            if has_level { convert(&results.remove(0), &Basic::UINT.into())? } else { word(0) };
        let (op, operands) = match self.has_levels() {
            true => (Op::ImageQuerySizeLod, values([self.target, &level])),
            false => (Op::ImageQuerySize, values([self.target])),
        };
        let size = self.steps.value(instruction(op, Type::vector(Basic::UINT, count), operands));
        let last = if has_level { Op::ImageQueryLevels } else { Op::ImageQuerySamples };
        let last = instruction(last, Basic::UINT, values([self.target]));
        let answers = (0..count as u32).map(|lane| lanes(&size, [lane])).chain([last]);
        for (result, answer) in results.iter().zip(answers) {
            self.steps.run(assign(result, &answer)?);
        }
        Ok(Some(nothing()))
    }

    /// SPIR-V cannot ask, but Direct3D fixes the standard patterns.
    fn sample_position(&mut self, given: &[Expr]) -> Typed<Option<Expr>> {
        /// In sixteenths of a pixel. The pattern of N samples starts at place N.
        const PATTERNS: [[i8; 32]; 2] = [
            [
                0, 0, 4, -4, -2, 6, -6, 2, 1, -1, 5, -3, -5, -7, 3, 7, 1, -1, -3, 4, -5, 2, 5, 3,
                -2, 0, -4, -6, -8, 7, 6, -7,
            ],
            [
                0, 0, 4, -4, -6, -2, 2, 6, -3, 3, 1, -5, 5, -1, 7, -7, 1, -3, 2, -1, -2, 5, 3, -5,
                6, -7, -6, 4, 0, -4, 7, -8,
            ],
        ];
        let [sample] = given else { return Ok(None) };
        let sample = self.steps.value(to_basic(integers(sample, 1)?, Basic::UINT));
        let count = instruction(Op::ImageQuerySamples, Basic::UINT, values([self.target]));
        let count = self.steps.value(count);
        let place = binary("&", &binary("+", &count, &sample)?, &word(31))?;
        let place = choice(&binary("<", &sample, &count)?, &place, &word(0), false)?;
        let offset = |at: usize| Number::Float(f64::from(PATTERNS[at % 2][at / 2]) / 16.0);
        let pair = Type::vector(Basic::FLOAT, 2);
        let all = (0..64).map(|at| constant(Basic::FLOAT, offset(at))).collect();
        element(&construct(&Type::array(pair, 32), all)?, &place).map(Some)
    }
}
