//! Runs two containers on the same made-up inputs, and compares what they leave.

mod accesses;
mod neighbours;
mod setup;

use dxilc_container::{ResourceKind, ShaderFlags, ShaderKind, SystemValue};
use dxilc_inspect::{Execution, Shader};

use self::setup::{Number, Setup, Watched, entry};
use super::Runner;
use super::compare::{Contents, Differences, Expectation};
use super::made_up::{Numbers, TOLERANCE};
use super::plan::Kind;
use super::protocol::Code;
use super::request::Compiled;
use super::values::Encoding;

/// The inputs of each run. Between them, flags are on, off and mixed, and floats have either sign.
const ROUNDS: [Numbers; 4] = [
    Numbers::TAME,
    Numbers { least_float: 0.1, least_integer: 0, integers: 1 },
    Numbers { least_float: -1.0, least_integer: 1, integers: 4 },
    Numbers { least_float: 0.1, least_integer: 0, integers: 2 },
];

impl Runner {
    /// Runs two vertex, pixel or compute shaders through dxil-spirv. The first is the reference.
    #[doc(hidden)]
    pub fn run_side_by_side(&mut self, containers: [&[u8]; 2]) -> Execution {
        self.run_rounds(containers).unwrap_or_else(Execution::NotRun)
    }

    fn run_rounds(&mut self, containers: [&[u8]; 2]) -> Result<Execution, String> {
        let open = |which: usize| {
            let shader = Shader::open(containers[which]).map_err(|why| blame(which, why))?;
            self.dxc.validate(containers[which]).map_err(|why| blame(which, why))?;
            match obstacle(&shader) {
                Some(obstacle) => Err(blame(which, format!("{obstacle} cannot be run"))),
                None => Ok(shader),
            }
        };
        let shaders = [open(0)?, open(1)?];
        if shaders[0].declared.program.kind != shaders[1].declared.program.kind {
            return Ok(Execution::Different("the stages differ".into()));
        }
        let mut has_results = false;
        for (round, numbers) in (1..).zip(ROUNDS) {
            let mut setup = Setup::new(&shaders, round, numbers);
            let mut run = |which: usize| {
                self.run_one(&setup, containers[which], &shaders[which], numbers)
                    .map_err(|why| blame(which, why))
            };
            let (first, second) = (run(0)?, run(1)?);
            has_results |= setup.watched.iter().any(|watched| has_result(&setup, watched, &first));
            setup.test.expectations =
                setup.watched.iter().flat_map(|watched| expectations(watched, &first)).collect();
            if let Some(report) = Differences::with_expectations(&setup.test, &second).report() {
                return Ok(Execution::Different(format!(
                    "in run {round}, the second has {report}"
                )));
            }
        }
        if has_results {
            Ok(Execution::Same)
        } else {
            Err(blame(0, "it gives no result on these inputs"))
        }
    }

    fn run_one(
        &mut self,
        setup: &Setup,
        container: &[u8],
        shader: &Shader,
        numbers: Numbers,
    ) -> Result<Contents, String> {
        let (program, entry) = (&shader.declared.program, entry(shader));
        let native = program.native_16_bit;
        let compile = |hlsl: String, profile| {
            let flags = [profile, "-enable-16bit-types"];
            let compiled = self.dxc.compile(&hlsl, &flags[..1 + usize::from(native)]);
            compiled.map_err(|why| format!("no other stage fits it: {why}"))
        };
        let stages = match program.kind {
            ShaderKind::Pixel => {
                let limit = (numbers.least_integer + numbers.integers) as u32;
                let feeder = neighbours::feeder(&entry.inputs, &setup.semantics, native, limit);
                vec![compile(feeder, "-Tvs_6_2")?, container.into()]
            }
            ShaderKind::Vertex => {
                let recorder = neighbours::recorder(&entry.outputs, &setup.semantics, native);
                vec![container.into(), compile(recorder, "-Tgs_6_2")?]
            }
            _ => vec![container.into()],
        };
        let placed = |container| Compiled { container, placements: setup.placements.clone() };
        self.worker
            .run(&setup.test.plan, &Code::Dxil(vec![stages.into_iter().map(placed).collect()]))
    }
}

fn blame(which: usize, why: impl std::fmt::Display) -> String {
    format!("the {}: {why}", ["first", "second"][which])
}

/// What a shader has that cannot be given to it, or cannot be seen afterwards.
fn obstacle(shader: &Shader) -> Option<String> {
    use SystemValue::*;
    let program = &shader.declared.program;
    let (fed, seen): (&[_], &[_]) = match program.kind {
        ShaderKind::Compute => (&[], &[]),
        ShaderKind::Vertex => {
            (&[Arbitrary, VertexId, InstanceId], &[Arbitrary, Position, ClipDistance, CullDistance])
        }
        ShaderKind::Pixel => (
            &[
                Arbitrary,
                Position,
                PrimitiveId,
                IsFrontFace,
                SampleIndex,
                Coverage,
                RenderTargetArrayIndex,
                ViewportArrayIndex,
            ],
            &[Target, Depth, DepthLessEqual, DepthGreaterEqual, Coverage],
        ),
        _ => return Some(format!("the profile {}", program.profile())),
    };
    let Some(entry) = program.entry_points.first() else { return Some("no entry point".into()) };
    let inputs = entry.inputs.iter().filter(|it| !fed.contains(&it.system_value));
    let outputs = entry.outputs.iter().filter(|it| !seen.contains(&it.system_value));
    let element = inputs.chain(outputs).map(|element| format!("a shader with {}", element.name()));
    let resource = program.resources.iter().filter_map(|resource| match resource.kind {
        _ if resource.has_counter => Some("a buffer with a counter".into()),
        kind if kind.is_multisampled() || kind.is_feedback() || kind == ResourceKind::TBuffer => {
            Some(format!("a shader with a {kind}"))
        }
        _ => None,
    });
    let heaps = ShaderFlags::RESOURCE_HEAP_INDEXING | ShaderFlags::SAMPLER_HEAP_INDEXING;
    let heap = shader.declared.flags.intersects(heaps).then(|| "indexing a heap".into());
    element.chain(resource).chain(heap).next()
}

/// The number that the second must give, if the first's is defined. Fast math leaves it open
/// where a NaN or an infinity comes out.
fn wanted(number: Number, bytes: &[u8]) -> (Encoding, Option<u64>) {
    let Number { scalar, or_integer } = number;
    let bits = scalar.read(bytes);
    let value = scalar.decode(bits);
    let is_plain_float = (1e-4..f64::INFINITY).contains(&value.abs());
    if or_integer && !is_plain_float {
        return (Encoding::Unsigned(scalar.bits() as u8), Some(bits));
    }
    (scalar, value.is_finite().then_some(bits))
}

fn expectations(watched: &Watched, first: &Contents) -> Vec<Expectation> {
    let resource = watched.resource;
    let expectation = |(&offset, &number): (&usize, &Number)| {
        let values = vec![wanted(number, &first[resource][offset..])];
        Expectation { resource, offset, values, tolerance: TOLERANCE }
    };
    watched.numbers.iter().map(expectation).collect()
}

fn has_result(setup: &Setup, watched: &Watched, first: &Contents) -> bool {
    let before = match &setup.test.plan.resources[watched.resource].kind {
        Kind::Buffer { data, .. } => &data.bytes,
        Kind::Texture(texture) => &texture.texels,
        _ => return false,
    };
    let is_new = |(&offset, &number): (&usize, &Number)| {
        let (scalar, bits) = wanted(number, &first[watched.resource][offset..]);
        bits.is_some_and(|bits| bits != scalar.read(&before[offset..]))
    };
    watched.is_result && watched.numbers.iter().any(is_new)
}
