//! The debug information of a container that is compiled again.

use dxilc_bitcode::{Absorbed, Body, ConstantKind, FunctionId, InstructionId, Location, Metadata};
use dxilc_bitcode::{MetadataId, Module, Op, TypeId, Value};
use rustc_hash::FxHashMap;

use super::trace::{Meanings, VALUE_INTRINSIC, weave};
use super::{Assignment, Sources, Trace};
use crate::{Container, PartName, ProgramHeader};

const UNITS: &str = "llvm.dbg.cu";

/// An ILDB part, and what the numbers in the traces of its program stand for.
pub struct CarriedDebugInfo {
    module: Module,
    places: Vec<Location>,
    /// Each with the first location that named it.
    pieces: Vec<(Piece, Location)>,
}

/// A variable, an expression, and the offset and size in bits that take the place of that.
type Piece = ([MetadataId; 2], Option<[u32; 2]>);

pub(super) fn debug_module(container: &Container<'_>) -> Option<(ProgramHeader, Module)> {
    let part = container.part(PartName::DEBUG_PROGRAM)?;
    let (header, bitcode) = ProgramHeader::read(part.data).ok()?;
    Some((header, dxilc_bitcode::read(bitcode).ok()?))
}

impl CarriedDebugInfo {
    /// Also gives a trace for each function of `program` that has a body. `None` if the container has
    /// no readable debug information, or that is for other code.
    pub fn read(container: &Container<'_>, program: &mut Module) -> Option<(Self, Vec<Trace>)> {
        let (_, module) = debug_module(container).filter(|it| it.1.named(UNITS).is_some())?;
        let bodies: FxHashMap<_, _> =
            module.functions.iter().filter_map(|it| Some((&*it.name, it.body.as_ref()?))).collect();
        let mut reader = Reader { module: &module, places: Vec::new(), pieces: Vec::new() };
        let mut traces = Vec::new();
        for function in (0..program.functions.len() as u32).map(FunctionId) {
            let Some(plain) = &program[function].body else { continue };
            let body = bodies.get(&*program[function].name)?;
            let code = body.instructions().iter().filter(|it| !module.is_debug_call(it.op));
            let kind = |it: &dxilc_bitcode::Instruction| std::mem::discriminant(&it.op);
            if !code.map(kind).eq(plain.instructions().iter().map(kind)) {
                return None;
            }
            traces.push(reader.trace(body, program));
        }
        let Reader { places, pieces, .. } = reader;
        Some((Self { module, places, pieces }, traces))
    }

    pub fn sources(&self) -> Sources {
        Sources::read(&self.module)
    }

    pub(super) fn add_to(&self, module: &mut Module, traces: &[Trace]) {
        let absorbed = module.absorb_metadata(&self.module);
        weave(module, traces, &mut Moved { from: self, absorbed });
        let units = self.module.named(UNITS).unwrap_or_default().iter();
        module.add_named_metadata(UNITS, &Vec::from_iter(units.map(|&it| absorbed.node(it))));
    }
}

struct Reader<'a> {
    module: &'a Module,
    places: Vec<Location>,
    pieces: Vec<(Piece, Location)>,
}

impl Reader<'_> {
    fn trace(&mut self, body: &Body, program: &mut Module) -> Trace {
        let module = self.module;
        // Each instruction's id in the program; for a call that only debuggers see, that of the next.
        let mut next = 0;
        let ids: Vec<_> = (body.instructions().iter())
            .map(|it| {
                let id = InstructionId(next);
                next += u32::from(!module.is_debug_call(it.op));
                id
            })
            .collect();
        let (mut trace, mut pieces) = (Trace::default(), FxHashMap::default());
        let components = components(body);
        for &(id, location) in &body.locations {
            let (instruction, before) = (&body[id], ids[id.index()]);
            if !module.is_debug_call(instruction.op) {
                self.places.push(location);
                trace.places.push((before, self.places.len() as u32));
            } else if let Op::Call { callee, .. } = instruction.op
                && module[callee].name == VALUE_INTRINSIC
                && let &[
                    Value::Metadata(value),
                    _,
                    Value::Metadata(variable),
                    Value::Metadata(part),
                ] = body.operands(instruction)
                && module[variable].is_node()
                && module[part].is_node()
            {
                let mut number = |bits: Option<[u32; 2]>| {
                    let piece = ([variable, part], bits);
                    *pieces.entry((piece, location.inlined_at)).or_insert_with(|| {
                        self.pieces.push((piece, location));
                        self.pieces.len() as u32 - 1
                    })
                };
                // DXC gives a vector the whole result of a load, which only its fields outlast.
                if let Metadata::Local(whole) = module[value]
                    && matches!(&module[part], Metadata::Debug { fields, .. } if fields.is_empty())
                    && let Some(all) = components.get(&whole)
                {
                    for &(field, bits) in all {
                        let (field, piece) = (ids[field.index()], number(Some(bits)));
                        let before = before.max(InstructionId(field.0 + 1));
                        let value = Some(field.into());
                        trace.assignments.push(Assignment { before, piece, value });
                    }
                    continue;
                }
                let piece = number(None);
                let value = match module[value] {
                    Metadata::Local(Value::Instruction(id)) => {
                        ids.get(id.index()).map(|&it| it.into())
                    }
                    Metadata::Constant(id) => match &module[id] {
                        // The scalar types have the same ids in every module.
                        it @ dxilc_bitcode::Constant {
                            kind: ConstantKind::Int(_) | ConstantKind::Float(_),
                            ..
                        } if it.ty <= TypeId::I64 => {
                            Some(program.intern_constant(it.ty, it.kind.clone()).into())
                        }
                        _ => None,
                    },
                    _ => None,
                };
                trace.assignments.push(Assignment { before, piece, value });
            }
        }
        trace.assignments.sort_by_key(|it| it.before);
        trace
    }
}

/// For each result of an op, the instructions that take a component from it, with its offset and size in bits.
fn components(body: &Body) -> FxHashMap<Value, Vec<(InstructionId, [u32; 2])>> {
    let mut all = FxHashMap::<Value, Vec<_>>::default();
    for (id, instruction, operands) in body.iter().filter(|it| it.1.op == Op::ExtractValue) {
        let bits = match instruction.ty {
            TypeId::HALF | TypeId::I16 => 16,
            TypeId::DOUBLE | TypeId::I64 => 64,
            _ => 32,
        };
        if let &[whole, Value::Index(index @ ..4)] = operands {
            let taken = all.entry(whole).or_default();
            if taken.len() < 4 {
                taken.push((id, [index * bits, bits]));
            }
        }
    }
    all
}

struct Moved<'a> {
    from: &'a CarriedDebugInfo,
    absorbed: Absorbed,
}

impl Moved<'_> {
    fn moved(&self, at: Location) -> Location {
        let [scope, inlined_at] = [at.scope, at.inlined_at].map(|it| Some(self.absorbed.node(it?)));
        Location { scope, inlined_at, ..at }
    }
}

impl Meanings for Moved<'_> {
    fn enter(&mut self, _: &mut Module, _: FunctionId, _: &Trace) {}

    fn location(&mut self, _: &mut Module, place: u32) -> Option<Location> {
        Some(self.moved(*self.from.places.get(place.checked_sub(1)? as usize)?))
    }

    fn fits(&self, piece: u32, ty: TypeId) -> bool {
        (piece as usize) < self.from.pieces.len() && ty <= TypeId::I64
    }

    fn piece(&mut self, module: &mut Module, piece: u32) -> ([MetadataId; 2], Location) {
        let ((nodes, bits), location) = self.from.pieces[piece as usize];
        let [variable, part] = nodes.map(|it| self.absorbed.node(it));
        (
            [variable, if bits.is_some() { module.md_piece(bits) } else { part }],
            self.moved(location),
        )
    }
}
