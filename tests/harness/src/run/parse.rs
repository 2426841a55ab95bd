//! Reads the test format of `docs/running-shaders.md`.

use clap::ValueEnum;

use super::compare::{Expectation, Likeness, Tolerance};
use super::format::Format;
use super::plan::*;
use super::request::{Constant, Stage};
use super::source::{COVERING_TRIANGLE, Language, Source};
use super::statement::{self, Statement};
use super::values::{Encoding, Value, parse_values};
use super::{Error, Input, Sources, Test};

const LARGEST_RESOURCE: usize = 1 << 28;
const LONGEST_SIDE: u32 = 4096;

// These lists are in the order of Vulkan's enumerations.
const COMPARISONS: &[&str] =
    &["never", "less", "equal", "less-equal", "greater", "not-equal", "greater-equal", "always"];
const FILTERS: &[&str] = &["nearest", "linear"];
const TOPOLOGIES: &[&str] = &[
    "points",
    "lines",
    "line-strip",
    "triangles",
    "triangle-strip",
    "triangle-fan",
    "lines-adjacency",
    "line-strip-adjacency",
    "triangles-adjacency",
    "triangle-strip-adjacency",
];

pub(super) fn parse(text: &str) -> Result<Test, Error> {
    let at_line = |(line, message)| Error::Test(format!("line {line}: {message}"));
    let mut statements = statement::split(text).map_err(at_line)?.into_iter();
    match statements.next() {
        Some(first) if first.keyword == "dxilc-test" && first.words == ["1"] => {}
        Some(first) if first.keyword == "dxilc-test" => {
            let version = first.words.join(" ");
            let message = format!(
                "this test has version {version}, and only version 1 of the format is known"
            );
            return Err(at_line((first.line, message)));
        }
        _ => return Err(Error::Test("a test starts with `dxilc-test 1`".into())),
    }
    let statements: Vec<_> = statements.collect();
    let declares = ["buffer", "texture", "sampler", "triangles", "boxes", "scene"];
    let declarations = statements.iter().filter(|s| declares.contains(&s.keyword));
    let names = declarations.filter_map(|s| s.words.iter().copied().find(|w| !w.contains('=')));
    let mut parser = Parser { names: names.collect(), ..Parser::default() };
    for mut statement in statements {
        parser.read(&mut statement).map_err(|message| at_line((statement.line, message)))?;
    }
    parser.finish().map_err(Error::Test)
}

#[derive(Default)]
struct Parser<'a> {
    test: Test,
    /// Every resource's name, so that an address may name one that comes later.
    names: Vec<&'a str>,
    // What the next dispatch, draw or trace takes.
    shaders: Vec<(PlannedShader, Source)>,
    attributes: Vec<Attribute>,
    indices: Vec<u8>,
    // These two stay until they are set again.
    push: Data,
    constants: Vec<(Encoding, Constant)>,
}

impl Parser<'_> {
    fn read(&mut self, s: &mut Statement) -> Result<(), String> {
        match s.keyword {
            "flags" => self.test.flags.extend(s.words.drain(..).map(String::from)),
            "link" => self.test.link = true,
            "inputs" => {
                self.test.inputs.push(input(s)?);
                while !s.words.is_empty() {
                    self.test.inputs.push(input(s)?);
                }
            }
            "refused" => {
                let input = input(s)?;
                if !self.test.inputs.contains(&input) || s.words.is_empty() {
                    return Err("`refused` needs one of the `inputs` above, and a text".into());
                }
                self.test.refusals.push((input, std::mem::take(&mut s.words).join(" ")));
            }
            "expected-only" => {
                s.word("a reason")?;
                s.words.clear();
                self.test.expected_only = true;
            }
            "vkd3d-fault" => {
                let first = s.word("a reason")?;
                let words: Vec<_> = [first].into_iter().chain(s.words.drain(..)).collect();
                self.test.vkd3d_fault = Some(words.join(" "));
            }
            "shader" => self.shader(s)?,
            "record" => {
                let record = self.data(s, Encoding::U32)?;
                self.shaders.last_mut().ok_or("`record` follows its shader")?.0.record = record;
            }
            "buffer" | "texture" | "sampler" | "triangles" | "boxes" | "scene" => {
                self.resource(s)?
            }
            "instance" => self.instance(s)?,
            "push" => self.push = self.data(s, Encoding::U32)?,
            "constant" => self.constant(s)?,
            "vertices" => {
                let location = s.number("a location")?;
                let format = format(s)?.ok_or("`vertices` needs `format`")?;
                let per_instance = s.choice("rate", &["vertex", "instance"])? == Some(1);
                let bytes = self.data(s, format.scalar)?.bytes;
                self.attributes.push(Attribute {
                    location,
                    semantic: None,
                    format,
                    per_instance,
                    bytes,
                });
            }
            "indices" => self.indices = self.data(s, Encoding::U32)?.bytes,
            "dispatch" => {
                let base = padded(&s.list("base", ',')?, 0)?;
                self.pass(Action::Dispatch { groups: s.counts()?, base })?;
            }
            "draw" => {
                let draw = self.draw(s)?;
                self.pass(Action::Draw(Box::new(draw)))?;
            }
            "trace" => self.pass(Action::Trace(s.counts()?))?,
            "expect" => self.expect(s)?,
            "tolerance" => {
                let (resource, scalar) = self.readable(s)?;
                let tolerance = tolerance(s)?;
                let named = s.words.pop_if(|word| Encoding::named(word).is_some());
                let scalar = named.and_then(Encoding::named).or(scalar).unwrap_or(Encoding::F32);
                self.test.likenesses.push(Likeness { resource, scalar, tolerance });
            }
            other => return Err(format!("`{other}` is not a statement")),
        }
        match s.rest()?.first() {
            Some(word) => Err(format!("`{}` has no use for `{word}`", s.keyword)),
            None => Ok(()),
        }
    }

    fn finish(self) -> Result<Test, String> {
        if self.test.plan.passes.is_empty() || !self.shaders.is_empty() {
            return Err("a `dispatch`, `draw` or `trace` must follow the shaders".into());
        }
        if self.test.expected_only && self.test.expectations.is_empty() {
            return Err("with `expected-only` and no `expect`, nothing would be checked".into());
        }
        Ok(self.test)
    }

    fn declared(&self, name: &str) -> Result<usize, String> {
        let index = self.test.plan.resources.iter().position(|resource| resource.name == name);
        index.ok_or_else(|| format!("no `{name}` is declared above"))
    }

    fn data(&self, s: &mut Statement, scalar: Encoding) -> Result<Data, String> {
        let mut data = Data::default();
        for value in parse_values(&s.rest()?, scalar)? {
            match value {
                Value::Number(scalar, bits) => scalar.append(bits, &mut data.bytes),
                Value::Any(scalar) => scalar.append(0, &mut data.bytes),
                Value::Address(name, offset) => {
                    let resource = self.names.iter().position(|&own| own == name);
                    let resource = resource.ok_or_else(|| format!("no `{name}` is declared"))?;
                    data.addresses.push(Address { at: data.bytes.len(), resource, offset });
                    data.bytes.extend([0; 8]);
                }
            }
        }
        Ok(data)
    }

    fn shader(&mut self, s: &mut Statement) -> Result<(), String> {
        let name = s.word("a stage")?;
        let stage = Stage::named(name).ok_or_else(|| format!("`{name}` is not a stage"))?;
        let hit_group = s.option::<u8>("group", 0)?.into();
        let language = match s.word("a language")? {
            "glsl" => Language::Glsl,
            "hlsl" => Language::Hlsl,
            "wgsl" => Language::Wgsl,
            "spirv" => Language::Assembly,
            other => return Err(format!("`{other}` is not glsl, hlsl, wgsl or spirv")),
        };
        let arguments = s.words.drain(..).map(String::from).collect();
        let source = Source::Text { language, arguments, text: std::mem::take(&mut s.body) };
        self.shaders.push((PlannedShader { hit_group, ..stage.into() }, source));
        Ok(())
    }

    fn constant(&mut self, s: &mut Statement) -> Result<(), String> {
        let id = s.number("an id")?;
        let (kind, text) = (s.word("a type")?, s.word("a value")?);
        let (scalar, bits) = match (kind, Encoding::named(kind)) {
            ("bool", _) => (Encoding::U32, text.parse::<bool>().ok().map(u64::from)),
            (_, Some(scalar)) => (scalar, scalar.parse(text)),
            _ => return Err(format!("`{kind}` is not a type")),
        };
        let bits = bits.ok_or_else(|| format!("`{text}` is not a value of this type"))?;
        self.constants.retain(|(_, constant)| constant.id != id);
        self.constants.push((scalar, Constant { id, bits }));
        Ok(())
    }

    fn resource(&mut self, s: &mut Statement) -> Result<(), String> {
        let name = s.word("a name")?;
        if self.declared(name).is_ok() {
            return Err(format!("`{name}` is declared twice"));
        }
        let slot = |text: String| {
            let (set, binding) = text.split_once('.')?;
            Some((set.parse().ok()?, binding.parse().ok()?))
        };
        let slots: Option<_> = s.list("bind", ',')?.into_iter().map(slot).collect();
        let slots = slots.ok_or("`bind` is a set and a binding, such as 0.1")?;
        let kind = match s.keyword {
            "buffer" => {
                let (format, size) = (format(s)?, s.option("size", 0)?);
                let mut data =
                    self.data(s, format.map_or(Encoding::U32, |format| format.scalar))?;
                let size = if size == 0 { data.bytes.len() } else { size };
                if !(data.bytes.len().max(1)..=LARGEST_RESOURCE).contains(&size) {
                    return Err("a buffer needs values, or a `size` that holds them".into());
                }
                data.bytes.resize(size, 0);
                Kind::Buffer { data, format }
            }
            "texture" => Kind::Texture(self.texture(s)?),
            "sampler" => {
                let filter = s.choice("filter", FILTERS)?.unwrap_or(0);
                let addresses = ["repeat", "mirror", "clamp", "border"];
                Kind::Sampler(Sampler {
                    minify: filter,
                    magnify: filter,
                    mip: s.choice("mip", FILTERS)?.unwrap_or(0),
                    address: s.choice("address", &addresses)?.unwrap_or(2),
                    compare: s.choice("compare", COMPARISONS)?,
                })
            }
            "scene" => Kind::Scene(Vec::new()),
            _ => {
                let (boxes, opaque) = (s.keyword == "boxes", s.option("opaque", true)?);
                let floats = self.data(s, Encoding::F32)?.bytes;
                if floats.is_empty() || floats.len() % if boxes { 24 } else { 36 } != 0 {
                    return Err("a triangle has nine numbers, and a box six".into());
                }
                Kind::Geometry(Geometry { boxes, opaque, floats })
            }
        };
        self.test.plan.resources.push(Resource { name: name.into(), slots, kind });
        Ok(())
    }

    fn texture(&self, s: &mut Statement) -> Result<Texture, String> {
        let size = s.list("size", 'x')?;
        let mut texture = Texture {
            format: format(s)?.ok_or("`texture` needs `format`")?,
            dimensions: size.len(),
            extent: padded(&size, 1)?,
            layers: s.option("layers", 1)?,
            mips: s.option("mips", 1)?,
            samples: s.option("samples", 1)?,
            texels: Vec::new(),
        };
        let longest = size.iter().max().ok_or("`texture` needs `size`, such as 4x4")?;
        if !size.iter().chain([&texture.layers]).all(|n| (1..=LONGEST_SIDE).contains(n))
            || !(1..=longest.ilog2() + 1).contains(&texture.mips)
            || !texture.samples.is_power_of_two()
            || texture.size() > LARGEST_RESOURCE
        {
            return Err("no texture has that size, layers, mips and samples".into());
        }
        let (given, whole) = (self.data(s, texture.format.scalar)?.bytes, texture.size());
        texture.texels = match given.len() {
            0 => vec![0; whole],
            _ if texture.samples > 1 => return Err("a multisampled texture starts as zeros".into()),
            length if length == whole => given,
            length if length == texture.format.size() => given.repeat(whole / length),
            length => return Err(format!("{length} bytes are not one texel, nor all {whole}")),
        };
        Ok(texture)
    }

    fn instance(&mut self, s: &mut Statement) -> Result<(), String> {
        let geometry = self.declared(s.word("triangles or boxes")?)?;
        let [x, y, z] = padded(&s.list("translate", ',')?, 0.0)?;
        let [sx, sy, sz] = padded(&s.list("scale", ',')?, 1.0)?;
        let instance = Instance {
            geometry,
            transform: [sx, 0.0, 0.0, x, 0.0, sy, 0.0, y, 0.0, 0.0, sz, z],
            custom_index: s.option("custom-index", 0)?,
            mask: s.option("mask", 255)?,
            hit_group: s.option("group", 0)?,
        };
        match &mut self.test.plan.resources[geometry..] {
            [
                Resource { kind: Kind::Geometry(_), .. },
                ..,
                Resource { kind: Kind::Scene(all), .. },
            ] => {
                all.push(instance);
                Ok(())
            }
            _ => Err("`instance` follows its scene, and names triangles or boxes".into()),
        }
    }

    fn draw(&mut self, s: &mut Statement) -> Result<Draw, String> {
        let has = |stage| self.shaders.iter().any(|(shader, _)| shader.stage == stage);
        let tessellates = has(Stage::TessEval);
        if !has(Stage::Vertex) && !has(Stage::Mesh) {
            self.shaders.push((Stage::Vertex.into(), Source::glsl(COVERING_TRIANGLE)));
        }
        self.shaders.sort_by_key(|(shader, _)| shader.stage);
        let attachment = |name: &str| {
            let resource = self.declared(name)?;
            let texture = self.test.plan.texture(resource).filter(|t| t.dimensions == 2);
            texture.map(|_| resource).ok_or_else(|| format!("`{name}` is not a 2D texture"))
        };
        let targets = s.list::<String>("targets", ',')?;
        let topology = match s.choice("topology", TOPOLOGIES)? {
            _ if tessellates => PATCH_LIST,
            chosen => chosen.unwrap_or(TRIANGLE_LIST),
        };
        let blend = s.choice("blend", &["replace", "add", "dual-source"])?.unwrap_or(0);
        let draw = Draw {
            targets: targets.iter().map(|name| attachment(name)).collect::<Result<_, _>>()?,
            depth: s.text("depth").map(attachment).transpose()?,
            depth_test: s.choice("depth-test", COMPARISONS)?.unwrap_or(1),
            first_vertex: s.option("first-vertex", 0)?,
            instances: s.option("instances", 1)?,
            first_instance: s.option("first-instance", 0)?,
            topology,
            patch_points: s.option("patch", 3)?,
            lower_left_domain: s.choice("origin", &["upper-left", "lower-left"])? == Some(1),
            cull: s.choice("cull", &["none", "front", "back"])?.unwrap_or(0) as u32,
            front_face: s.choice("front", &["ccw", "cw"])?.unwrap_or(0),
            blend: [Blend::Replace, Blend::Add, Blend::DualSource][blend as usize],
            views: s.choice("views", &["0", "1", "2", "3", "4"])?.unwrap_or(0) as u32,
            viewports: s.choice("viewports", &["1", "2", "3", "4"])?.unwrap_or(0) as u32 + 1,
            count: s.counts()?,
            attributes: std::mem::take(&mut self.attributes),
            indices: std::mem::take(&mut self.indices),
        };
        self.test.plan.first_attachment(&draw).ok_or("`draw` needs `targets` or `depth`")?;
        Ok(draw)
    }

    fn pass(&mut self, action: Action) -> Result<(), String> {
        let (shaders, sources): (Vec<PlannedShader>, _) = self.shaders.drain(..).unzip();
        let stages: Vec<_> = shaders.iter().map(|shader| shader.stage).collect();
        let suits = match action {
            Action::Dispatch { .. } => stages == [Stage::Compute],
            Action::Draw(_) => {
                stages.is_sorted_by(|a, b| a < b) && stages.last() < Some(&Stage::Compute)
            }
            Action::Trace(_) => {
                stages.iter().all(|stage| stage.traces_rays())
                    && stages.iter().filter(|&&stage| stage == Stage::RayGeneration).count() == 1
            }
        };
        if !suits {
            return Err("the shaders above do not form a pipeline for this".into());
        }
        let bytes = |(scalar, constant): &(Encoding, Constant)| {
            (constant.id, constant.bits.to_le_bytes()[..scalar.size()].to_vec())
        };
        let constants = self.constants.iter().map(bytes).collect();
        self.test.plan.passes.push(Pass { shaders, push: self.push.clone(), constants, action });
        let constants = self.constants.iter().map(|(_, constant)| constant.clone()).collect();
        self.test.sources.push(Sources { shaders: sources, constants });
        Ok(())
    }

    /// Takes the name of a buffer or texture; gives it with the type of its channels.
    fn readable(&self, s: &mut Statement) -> Result<(usize, Option<Encoding>), String> {
        let name = s.word("a buffer or texture")?;
        let resource = self.declared(name)?;
        match &self.test.plan.resources[resource].kind {
            Kind::Buffer { format, .. } => Ok((resource, format.map(|format| format.scalar))),
            Kind::Texture(texture) => Ok((resource, Some(texture.format.scalar))),
            _ => Err(format!("`{name}` is not a buffer or texture")),
        }
    }

    fn expect(&mut self, s: &mut Statement) -> Result<(), String> {
        let (resource, scalar) = self.readable(s)?;
        let offset = match self.test.plan.texture(resource) {
            Some(texture) => {
                let [x, y, z] = padded(&s.list("at", ',')?, 0)?;
                let mip = s.option("mip", 0)?.min(texture.mips);
                let [width, height, depth] = texture.mip_extent(mip);
                if x >= width || y >= height || z >= depth * texture.layers {
                    return Err("that texel is outside the texture".into());
                }
                let texel = (z * height + y) * width + x;
                texture.mip_offset(mip) + texel as usize * texture.format.size()
            }
            None => s.option::<u32>("at", 0)? as usize,
        };
        let tolerance = tolerance(s)?;
        let number = |value| match value {
            Value::Number(scalar, bits) => Ok((scalar, Some(bits))),
            Value::Any(scalar) => Ok((scalar, None)),
            Value::Address(..) => Err("an address cannot be expected"),
        };
        let values = parse_values(&s.rest()?, scalar.unwrap_or(Encoding::U32))?;
        let values: Vec<_> = values.into_iter().map(number).collect::<Result<_, _>>()?;
        if values.is_empty() {
            return Err("`expect` needs values".into());
        }
        self.test.expectations.push(Expectation { resource, offset, values, tolerance });
        Ok(())
    }
}

fn input(s: &mut Statement) -> Result<Input, String> {
    let name = s.word("spirv, source, dxc, dxil, clang or clang-od")?;
    Input::from_str(name, false).map_err(|_| format!("`{name}` is not spirv, source, dxc or dxil"))
}

fn format(s: &mut Statement) -> Result<Option<Format>, String> {
    let named = |name| Format::named(name).ok_or_else(|| format!("`{name}` is not a format"));
    s.text("format").map(named).transpose()
}

fn tolerance(s: &mut Statement) -> Result<Tolerance, String> {
    let ulps = s.text("ulp").map(str::parse).transpose().map_err(|_| "`ulp` is a count")?;
    Ok(Tolerance { ulps, absolute: s.option("abs", 0.0)?, ..Tolerance::default() })
}

fn padded<T: Copy>(given: &[T], filler: T) -> Result<[T; 3], String> {
    let mut all = [filler; 3];
    all.get_mut(..given.len()).ok_or("more than three coordinates")?.copy_from_slice(given);
    Ok(all)
}
