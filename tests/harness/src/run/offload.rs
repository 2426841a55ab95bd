//! Reads a compute test of LLVM's offload-test-suite: HLSL, a pipeline in YAML, and `RUN` lines.

use std::collections::HashMap;

use yaml_rust2::{Yaml, YamlLoader};

use super::compare::{Expectation, Tolerance};
use super::format::Format;
use super::plan::{Action, Data, Kind, Pass, Resource, Sampler, Texture};
use super::request::{Class, Placement, Stage};
use super::source::{Language, Source};
use super::values::Encoding;
use super::{Sources, Test};

type Result<T> = std::result::Result<T, String>;

const LARGEST_BUFFER: u32 = 1 << 28;

/// An entry of `Buffers`.
struct Buffer<'a> {
    yaml: &'a Yaml,
    scalar: Encoding,
    /// One for each element of a resource array.
    elements: Vec<Vec<u8>>,
    /// The first of its resources in the plan, if it is bound.
    resource: Option<usize>,
}

pub(super) fn parse(text: &str) -> Result<Test> {
    let documents = YamlLoader::load_from_str(&to_standard_yaml(&part(text, ".yaml")?))
        .map_err(|e| e.to_string())?;
    let pipeline = documents.first().ok_or("the pipeline is empty")?;
    if !items(&pipeline["Shaders"]).iter().map(|s| s["Stage"].as_str()).eq([Some("Compute")]) {
        return Err("only tests with one compute shader can be run".into());
    }
    let mut buffers = HashMap::new();
    for yaml in items(&pipeline["Buffers"]) {
        buffers.insert(name(&yaml["Name"])?, buffer(yaml)?);
    }
    let mut test = Test { expected_only: true, ..Test::default() };
    for (set, yaml) in (0..).zip(items(&pipeline["DescriptorSets"])) {
        for resource in items(&yaml["Resources"]) {
            bind(&mut test, set, resource, &mut buffers, items(&pipeline["Samplers"]))?;
        }
    }
    for result in items(&pipeline["Results"]) {
        test.expectations.extend(expectations(result, &buffers)?);
    }
    test.expectations.extend(checked_values(text, &buffers)?);
    if test.expectations.is_empty() {
        return Err("the test expects nothing".into());
    }

    let push = push_constants(&pipeline["PushConstants"][0])?;
    if !push.bytes.is_empty() {
        // DXC's own DXIL reads them from the first constant buffer.
        let (set, binding) = (u32::MAX, 0);
        test.hlsl_placements.push(Placement {
            set,
            binding,
            class: Class::Cbv,
            space: 0,
            register: 0,
        });
        let kind = Kind::Buffer { data: push.clone(), format: None };
        test.plan.resources.push(Resource {
            name: "push".into(),
            slots: vec![(set, binding)],
            kind,
        });
    }
    let counts = &pipeline["DispatchParameters"]["DispatchGroupCount"];
    let groups = [0, 1, 2].map(|axis| number(&counts[axis], 1));
    test.plan.passes.push(Pass {
        shaders: vec![Stage::Compute.into()],
        push,
        constants: Vec::new(),
        action: Action::Dispatch { groups, base: [0; 3] },
    });
    let (arguments, text) = (dxc_arguments(text)?, part(text, ".hlsl")?);
    let shaders = vec![Source::Text { language: Language::Hlsl, arguments, text }];
    test.sources.push(Sources { shaders, constants: Vec::new() });
    Ok(test)
}

/// The first of `split-file`'s parts whose name has this ending.
fn part(text: &str, ending: &str) -> Result<String> {
    let is_title = |line: &&str| line.starts_with("#--- ") || line.starts_with("//--- ");
    let mut lines = text.lines();
    let title = lines.find(|line| is_title(line) && line.trim_end().ends_with(ending));
    title.ok_or_else(|| format!("no {ending} part"))?;
    Ok(lines.take_while(|line| !is_title(line)).flat_map(|line| [line, "\n"]).collect())
}

/// LLVM's reader takes bracketed lists with any indentation and with empty items, and keeps the sign of `-0`.
fn to_standard_yaml(yaml: &str) -> String {
    let yaml = yaml
        .replace(",,", ",")
        .replace("-0,", "-0.0,")
        .replace("-0 ", "-0.0 ")
        .replace("-0]", "-0.0]");
    let (mut text, mut open) = (String::new(), 0);
    for line in yaml.lines() {
        text.extend([if open > 0 { "                " } else { "" }, line, "\n"]);
        let code = line.split('#').next().unwrap_or(line);
        open = (open + code.matches('[').count()).saturating_sub(code.matches(']').count());
    }
    text
}

fn dxc_arguments(text: &str) -> Result<Vec<String>> {
    let line = text.lines().find_map(|line| line.split_once("RUN: %dxc_target "));
    let words = line.ok_or("no line runs DXC")?.1.split_whitespace();
    let from_lit = |word: &&str| word.starts_with('%') || ["-Fo", "Vulkan"].contains(word);
    let words = words.filter(|word| !from_lit(word));
    Ok(words.map(String::from).collect())
}

fn items(yaml: &Yaml) -> &[Yaml] {
    yaml.as_vec().map_or(&[], Vec::as_slice)
}

fn name(yaml: &Yaml) -> Result<&str> {
    yaml.as_str().ok_or_else(|| format!("{yaml:?} is not a name"))
}

fn number(yaml: &Yaml, default: u32) -> u32 {
    yaml.as_i64().and_then(|number| number.try_into().ok()).unwrap_or(default)
}

fn scalar(format: &Yaml) -> Result<Encoding> {
    let format = name(format)?;
    let prefixes = [("Float", "f"), ("Depth", "f"), ("UInt", "u"), ("Hex", "u"), ("Int", "i")];
    let short = prefixes.iter().find_map(|(long, short)| {
        Encoding::named(&format!("{short}{}", format.strip_prefix(long)?))
    });
    let boolean = (format == "Bool").then_some(Encoding::U32);
    short.or(boolean).ok_or_else(|| format!("unknown format {format}"))
}

/// A float in C's hexadecimal notation, such as `-0x1.8p-3`.
fn hex_float(text: &str) -> Option<f64> {
    let (sign, text) = text.strip_prefix('-').map_or((1.0, text), |rest| (-1.0, rest));
    let (digits, exponent) = text.strip_prefix("0x")?.split_once('p')?;
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let mantissa = u64::from_str_radix(&format!("{whole}{fraction}"), 16).ok()? as f64;
    let mantissa = mantissa / 16f64.powi(fraction.len() as i32);
    Some(sign * mantissa * 2f64.powi(exponent.parse::<i16>().ok()?.into()))
}

fn bits(scalar: Encoding, yaml: &Yaml) -> Result<u64> {
    // The suite gives halves as their bits.
    let scalar = if scalar == Encoding::Float(16) { Encoding::Unsigned(16) } else { scalar };
    let bits = match yaml {
        Yaml::Integer(value) if scalar.is_float() => Some(scalar.encode(*value as f64)),
        Yaml::Integer(value) => scalar.parse(&value.to_string()),
        Yaml::Boolean(value) => Some((*value).into()),
        Yaml::Real(text) | Yaml::String(text) => {
            hex_float(text).map(|value| scalar.encode(value)).or_else(|| scalar.parse(text))
        }
        _ => None,
    };
    bits.ok_or_else(|| format!("{yaml:?} is not a {scalar:?}"))
}

fn bytes(scalar: Encoding, list: &Yaml) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    for item in items(list) {
        scalar.append(bits(scalar, item)?, &mut bytes);
    }
    Ok(bytes)
}

fn buffer(yaml: &Yaml) -> Result<Buffer<'_>> {
    let scalar = scalar(&yaml["Format"])?;
    let data = &yaml["Data"];
    let elements = if data[0].is_array() {
        items(data).iter().map(|list| bytes(scalar, list)).collect::<Result<_>>()?
    } else if data.is_array() {
        vec![bytes(scalar, data)?]
    } else {
        let (size, count) = (number(&yaml["FillSize"], 0), number(&yaml["ArraySize"], 1));
        if size.max(1).saturating_mul(count) > LARGEST_BUFFER {
            return Err("a buffer is too large".into());
        }
        let value =
            if yaml["FillValue"].is_badvalue() { 0 } else { bits(scalar, &yaml["FillValue"])? };
        let pattern = value.to_le_bytes().into_iter().take(scalar.size()).cycle();
        vec![pattern.take(size as usize).collect(); count as usize]
    };
    Ok(Buffer { yaml, scalar, elements, resource: None })
}

fn push_constants(block: &Yaml) -> Result<Data> {
    let mut all = Vec::new();
    for value in items(&block["Values"]) {
        let bytes = bytes(scalar(&value["Format"])?, &value["Data"])?;
        let offset = number(&value["Offset"], 0).min(4096) as usize;
        all.resize(all.len().max(offset + bytes.len()), 0);
        all[offset..][..bytes.len()].copy_from_slice(&bytes);
    }
    Ok(all.into())
}

fn bind(
    test: &mut Test,
    set: u32,
    yaml: &Yaml,
    buffers: &mut HashMap<&str, Buffer>,
    samplers: &[Yaml],
) -> Result<()> {
    let (own, kind) = (name(&yaml["Name"])?, name(&yaml["Kind"])?);
    let binding = number(&yaml["VulkanBinding"]["Binding"], 0);
    let class = match kind {
        "ConstantBuffer" => Class::Cbv,
        _ if kind.starts_with("Sampler") => Class::Sampler,
        _ if kind.starts_with("RW") => Class::Uav,
        _ => Class::Srv,
    };
    let [space, register] =
        ["Space", "Register"].map(|key| number(&yaml["DirectXBinding"][key], 0));
    test.hlsl_placements.push(Placement { set, binding, class, space, register });

    let resources = &mut test.plan.resources;
    let kinds = if class == Class::Sampler {
        let found = samplers.iter().find(|sampler| sampler["Name"] == yaml["Name"]);
        vec![Kind::Sampler(sampler(found.ok_or_else(|| format!("no sampler {own}"))?))]
    } else {
        let buffer = buffers.get_mut(own).ok_or_else(|| format!("no buffer {own}"))?;
        buffer.resource = Some(resources.len());
        buffer.elements.iter().map(|bytes| contents(kind, buffer, bytes)).collect::<Result<_>>()?
    };
    let resource = |kind| Resource { name: own.into(), slots: vec![(set, binding)], kind };
    resources.extend(kinds.into_iter().map(resource));
    Ok(())
}

fn sampler(yaml: &Yaml) -> Sampler {
    let choose = |key: &str, names: &[&str]| {
        names.iter().position(|&name| yaml[key].as_str() == Some(name)).map(|index| index as i32)
    };
    let filter = |key| choose(key, &["Nearest", "Linear"]).unwrap_or(1);
    let comparisons =
        ["Never", "Less", "Equal", "LessEqual", "Greater", "NotEqual", "GreaterEqual", "Always"];
    Sampler {
        minify: filter("MinFilter"),
        magnify: filter("MagFilter"),
        mip: 0,
        address: choose("Address", &["Repeat", "Mirror", "Clamp", "Border"]).unwrap_or(2),
        compare: choose("ComparisonOp", &comparisons),
    }
}

fn contents(kind: &str, buffer: &Buffer, bytes: &[u8]) -> Result<Kind> {
    let format = match buffer.yaml["Format"].as_str() {
        Some("Depth32") => Some(Format::DEPTH),
        _ => Format::plain(buffer.scalar, number(&buffer.yaml["Channels"], 1) as usize),
    };
    if kind.ends_with("Buffer") {
        return Ok(Kind::Buffer { data: bytes.to_vec().into(), format });
    } else if !kind.ends_with("Texture2D") {
        return Err(format!("resources of kind {kind} cannot be run"));
    }
    let property = |key| number(&buffer.yaml["OutputProps"][key], 1).clamp(1, 4096);
    let texture = Texture {
        format: format.ok_or("a texture has too many channels")?,
        dimensions: 2,
        extent: [property("Width"), property("Height"), 1],
        layers: 1,
        mips: property("MipLevels").min(13),
        samples: 1,
        texels: bytes.to_vec(),
    };
    if texture.size() > bytes.len() {
        return Err("a texture has too little data".into());
    }
    Ok(Kind::Texture(texture))
}

fn find<'a>(buffers: &'a HashMap<&str, Buffer>, name: &str) -> Result<&'a Buffer<'a>> {
    buffers.get(name).ok_or_else(|| format!("no buffer {name}"))
}

fn expectations(result: &Yaml, buffers: &HashMap<&str, Buffer>) -> Result<Vec<Expectation>> {
    let actual = find(buffers, name(&result["Actual"])?)?;
    let expected = find(buffers, name(&result["Expected"])?)?;
    let real = |key: &str| result[key].as_f64().unwrap_or(number(&result[key], 0).into());
    let flush = result["DenormMode"].as_str().is_none_or(|mode| mode == "Any");
    let near =
        Tolerance { ulps: Some(number(&result["ULPT"], 0).into()), flush, ..Default::default() };
    let (scalar, tolerance) = match name(&result["Rule"])? {
        "BufferExact" => (Encoding::Unsigned(actual.scalar.bits() as u8), Tolerance::default()),
        "BufferFloatULP" => (actual.scalar, near),
        "BufferFloatEpsilon" => (actual.scalar, Tolerance { absolute: real("Epsilon"), ..near }),
        rule => return Err(format!("unknown rule {rule}")),
    };
    let first = actual.resource.ok_or("a result's buffer is not bound")?;
    if !actual.elements.iter().map(Vec::len).eq(expected.elements.iter().map(Vec::len)) {
        return Err("a result's two buffers differ in size".into());
    }
    let expectation = |(resource, bytes): (usize, &Vec<u8>)| {
        let values = bytes.chunks(scalar.size()).map(|bytes| (scalar, Some(scalar.read(bytes))));
        Expectation { resource, offset: 0, values: values.collect(), tolerance }
    };
    Ok((first..).zip(&expected.elements).map(expectation).collect())
}

/// Tests without `Results` match the printed buffers: `CHECK: Name: x`, then its numbers in order.
fn checked_values(text: &str, buffers: &HashMap<&str, Buffer>) -> Result<Vec<Expectation>> {
    let mut expectations: Vec<(Encoding, Expectation)> = Vec::new();
    for (_, check) in text.lines().filter_map(|line| line.split_once("# CHECK: ")) {
        if let Some(name) = check.strip_prefix("Name: ") {
            let buffer = find(buffers, name.trim())?;
            let resource = buffer.resource.ok_or("a checked buffer is not bound")?;
            // Floats are printed with six digits.
            let tolerance = Tolerance { relative: 5e-6, ..Default::default() };
            let expectation = Expectation { resource, offset: 0, values: Vec::new(), tolerance };
            expectations.push((buffer.scalar, expectation));
        } else if let Some((scalar, expectation)) = expectations.last_mut() {
            let words = check.trim_start_matches("Data:").split([' ', ',', '[', ']']);
            for word in words.filter(|word| !word.is_empty()) {
                let bits = scalar.parse(word).ok_or_else(|| format!("cannot check `{check}`"))?;
                expectation.values.push((*scalar, Some(bits)));
            }
        }
    }
    Ok(expectations.into_iter().map(|(_, expectation)| expectation).collect())
}
