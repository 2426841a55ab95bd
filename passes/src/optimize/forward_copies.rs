//! `forward-copies`: reads an input or a read-only buffer where the shader indexes a local copy of it.
//!
//! A patch, a primitive or a uniform struct that is passed by value is copied into local arrays. But DXIL
//! takes a vertex, a row or a position that is no constant itself.
//!
//! ```text
//! store (uniform.row B, 4).y, %copy[0]
//! store (uniform.row B, 6).y, %copy[1]
//! %x = load %copy[%i]                           %x = (uniform.row B, %i * 2 + 4).y
//! ```

use crate::analysis::pointers::element_index;
use crate::editor::Editor;
use crate::pass::{Pass, Unit};
use dxilc_llvm_glue::{Census, FunctionExt, Opcode, TypeKind, Value};
use dxilc_shader_ir::{Intrinsic, Result};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub(crate) const PASS: Pass = Pass {
    name: "forward-copies",
    has_work: |unit| unit.survey.census.contains(Census::ALLOCAS),
    run,
};

fn run(unit: &mut Unit<'_, '_>) -> Result<bool> {
    let (editor, mut changed) = (unit.editor(), false);
    let instructions = unit.module.definitions().flat_map(|function| function.instructions());
    let arrays: Vec<_> = instructions.filter(|it| it.opcode() == Some(Opcode::Alloca)).collect();
    // The lowering puts later arrays first, and a later one may be a copy of an earlier one.
    for copy in arrays.into_iter().rev().filter_map(|array| Copy::of(unit, array)) {
        let mut patterns = FxHashMap::default();
        for &load in &copy.loads {
            // Read only now, since it may be a load that has been replaced.
            let index = load.operand(0).operand(2);
            editor.position_before(load);
            let value = match index.as_int() {
                Some(element) => copy.sources.get(&element).map(|it| it.read(&editor, None)),
                None => {
                    let index = Index::of(&editor, index);
                    let key = (index.stride, index.offset % index.stride);
                    let pattern = patterns.entry(key).or_insert_with(|| copy.pattern(key));
                    pattern.map(|pattern| pattern.read(&editor, &index))
                }
            };
            if let Some(value) = value {
                load.remark(c"forward-copies", "this reads the original, and not the copy");
                load.replace(editor.bitcast(value, load.ty()));
                changed = true;
            }
        }
    }
    Ok(changed)
}

/// A read whose operands are constants, so that it gives the same anywhere.
#[derive(Clone, Copy)]
struct Source<'c> {
    call: Value<'c>,
    field: Option<u32>,
    /// The operands that may be other than constants in DXIL.
    free: &'static [usize],
}

impl<'c> Source<'c> {
    fn of(unit: &Unit<'_, 'c>, mut value: Value<'c>) -> Option<Self> {
        while matches!(value.opcode()?, Opcode::BitCast | Opcode::Freeze) {
            value = value.operand(0);
        }
        let (call, field) = match value.opcode()? {
            Opcode::ExtractValue => (value.operand(0), Some(value.aggregate_indices()[0])),
            _ => (value, None),
        };
        let resource = || unit.interface.resources.get(call.operand(0).as_int()? as usize);
        let free: &[usize] = match Intrinsic::of(call.callee()?)? {
            Intrinsic::Input => &[2],
            Intrinsic::BufferLoadConstant if field < Some(4) => &[3, 4],
            // Direct3D cannot index root constants, and a copy is how shaders get around that.
            Intrinsic::UniformRow if resource()?.fits_in_root() => &[],
            Intrinsic::UniformRow => &[3],
            _ => return None,
        };
        call.arguments().all(Value::is_constant).then_some(Self { call, field, free })
    }

    /// Whether two differ at most in one operand.
    fn is_like(&self, other: &Self, but_for: Option<usize>) -> bool {
        let mut pairs = self.call.arguments().zip(other.call.arguments()).enumerate();
        (self.call.callee(), self.field) == (other.call.callee(), other.field)
            && pairs.all(|(at, (a, b))| a == b || Some(at) == but_for)
    }

    fn read(&self, editor: &Editor<'_, 'c>, other: Option<(usize, Value<'c>)>) -> Value<'c> {
        let mut arguments: SmallVec<[_; 8]> = self.call.arguments().collect();
        other.into_iter().for_each(|(at, operand)| arguments[at] = operand);
        let call = editor.call(self.call.callee().expect("it calls an intrinsic"), &arguments);
        self.field.map_or(call, |field| editor.extract(call, field))
    }
}

/// An array whose elements are stored at constant indices. Until then they are undefined, so it does not
/// matter whether a load comes later.
struct Copy<'c> {
    length: u64,
    /// Of the elements that are only ever given one read's value.
    sources: FxHashMap<u64, Source<'c>>,
    loads: Vec<Value<'c>>,
}

impl<'c> Copy<'c> {
    fn of(unit: &Unit<'_, 'c>, array: Value<'c>) -> Option<Self> {
        let ty = array.allocated_type();
        let TypeKind::Array(length) = ty.kind() else { return None };
        let (mut stored, mut loads) = (FxHashMap::default(), Vec::new());
        for address in array.users() {
            let index = element_index(address, ty).filter(|it| it.ty().bits() == 32)?;
            for access in address.users() {
                match access.opcode()? {
                    Opcode::Load if Some(access.ty()) == ty.element() => loads.push(access),
                    Opcode::Store
                        if Some(access.operand(0).ty()) == ty.element()
                            && access.operand(1) == address =>
                    {
                        let source = Source::of(unit, access.operand(0));
                        let known = stored.entry(index.as_int()?).or_insert(source);
                        *known = source.filter(|new| known.is_some_and(|it| it.is_like(new, None)));
                    }
                    _ => return None,
                }
            }
        }
        let sources = stored.into_iter().filter_map(|(at, source)| Some((at, source?))).collect();
        Some(Self { length, sources, loads })
    }

    /// How every `stride`th element from `first` on is read, if one operand goes up in even steps.
    fn pattern(&self, (stride, first): (u64, u64)) -> Option<Pattern<'c>> {
        let (source, second) = (*self.sources.get(&first)?, self.sources.get(&(first + stride))?);
        let at = *source.free.iter().find(|&&at| source.is_like(second, Some(at)))?;
        let operand = |source: &Source<'c>| source.call.operand(at).as_int();
        let start = operand(&source)?;
        let step = operand(second)?.checked_sub(start)?;
        let fits = |(element, number): (u64, u64)| {
            self.sources.get(&element).is_some_and(|it| {
                it.is_like(&source, Some(at)) && operand(it) == Some(start + number * step)
            })
        };
        let mut elements = (first..self.length).step_by(stride as usize).zip(0..);
        elements.all(fits).then_some(Pattern {
            source,
            at,
            start,
            step,
            last: (self.length - 1 - first) / stride,
        })
    }
}

#[derive(Clone, Copy)]
struct Pattern<'c> {
    source: Source<'c>,
    /// The operand that steps.
    at: usize,
    start: u64,
    step: u64,
    /// The number of the last element.
    last: u64,
}

impl<'c> Pattern<'c> {
    fn read(&self, editor: &Editor<'_, 'c>, index: &Index<'c>) -> Value<'c> {
        let with = |value, opcode, constant, neutral| match constant == neutral {
            true => value,
            false => editor.with(opcode, value, constant),
        };
        let shifted = with(index.value, Opcode::LShr, index.shift, 0);
        let mut number = with(shifted, Opcode::Add, index.offset / index.stride, 0);
        // Past the end of a copy a shader reads some value. Past that of a root descriptor it may fault.
        if self.source.field.is_some() && number.unsigned_max(editor.module) > self.last {
            number = editor.intrinsic(Intrinsic::UMin, &[number, editor.word(self.last as u32)]);
        }
        let operand = with(with(number, Opcode::Mul, self.step, 1), Opcode::Add, self.start, 0);
        self.source.read(editor, Some((self.at, operand)))
    }
}

/// `(value >> shift) * stride + offset`.
struct Index<'c> {
    value: Value<'c>,
    shift: u64,
    stride: u64,
    offset: u64,
}

impl<'c> Index<'c> {
    fn of(editor: &Editor<'_, 'c>, index: Value<'c>) -> Self {
        // A negative term would not divide as the rest does.
        let with_constant = |value: Value<'c>, opcode| {
            let constant =
                (value.opcode() == Some(opcode)).then(|| value.operand(1).as_int())??;
            (1..1 << 31).contains(&constant).then(|| (value.operand(0), constant))
        };
        let (scaled, offset) = with_constant(index, Opcode::Add).unwrap_or((index, 0));
        let shifted =
            || with_constant(scaled, Opcode::Shl).map(|(it, bits)| (it, 1 << bits.min(32)));
        match with_constant(scaled, Opcode::Mul).or_else(shifted) {
            Some((value, stride)) => Self { value, shift: 0, stride, offset },
            // A sum of multiples, as a column of a matrix in an array has.
            None if offset < 4 && scaled.known_zero_bits(editor.module) & 3 == 3 => {
                Self { value: scaled, shift: 2, stride: 4, offset }
            }
            None => Self { value: scaled, shift: 0, stride: 1, offset },
        }
    }
}
