//! The elements that DXC makes of an entry point's parameters and result.
//!
//! Each scalar, vector or matrix in a struct is one element, and an array gives it more rows. A matrix
//! has a row for each of its columns, unless it is `row_major`. The outermost semantic counts, and
//! its index runs on through all that is under it.

use super::numbers::{Constants, Shape};
use crate::hlsl::declarations::Declarations;
use crate::hlsl::{Field, Function, Type, split_semantic};
use crate::{Options, Stage};
use dxilc_container::stated::StatedElement;
use dxilc_container::{ComponentType, Element, Interpolation, SystemValue};
use std::collections::HashMap;
use std::ptr;

type Result<T> = std::result::Result<T, String>;

const INPUTS: usize = 0;
const OUTPUTS: usize = 1;
const PATCH_OR_PRIMITIVE: usize = 2;

/// Far more fields and array elements than fit the registers.
const MOST_STEPS: u32 = 4096;

const INTERPOLATION_WORDS: [&str; 5] =
    ["nointerpolation", "linear", "centroid", "noperspective", "sample"];

struct Reader<'a> {
    stage: Stage,
    constants: &'a Constants<'a>,
    options: &'a Options,
    signatures: [Vec<StatedElement>; 3],
    steps: u32,
    side: usize,
    stream: u8,
    /// The element that the next leaf adds to. It goes back for each element of an array.
    next: usize,
    /// How many indices a field's semantic has given out: in DXIL, and in the SPIR-V.
    taken: HashMap<*const Field, (u32, u32)>,
}

pub(super) fn of(
    entry: &str,
    stage: Stage,
    declarations: &Declarations,
    constants: &Constants<'_>,
    options: &Options,
) -> Result<[Vec<StatedElement>; 3]> {
    use Stage::{Domain, Geometry, Hull, Mesh, Pixel, Vertex};
    let (signatures, taken) = Default::default();
    let mut reader = Reader {
        stage,
        constants,
        options,
        signatures,
        steps: 0,
        side: 0,
        stream: 0,
        next: 0,
        taken,
    };
    let find = |name: &str| {
        declarations.functions.get(name).ok_or_else(|| format!("`{name}` is not understood"))
    };
    if matches!(stage, Vertex | Hull | Domain | Geometry | Pixel | Mesh) {
        let function = find(entry)?;
        reader.function(function, OUTPUTS)?;
        if let Some(name) = function.patch_function.as_ref().filter(|_| stage == Hull) {
            reader.function(find(name)?, PATCH_OR_PRIMITIVE)?;
        }
    }
    for signature in &mut reader.signatures {
        join_distances(signature);
    }
    Ok(reader.signatures)
}

fn has(field: &Field, modifier: &str) -> bool {
    field.modifiers.split(' ').any(|word| word == modifier)
}

impl Reader<'_> {
    /// `results` is the signature of its result and its `out` parameters.
    fn function(&mut self, function: &Function, results: usize) -> Result<()> {
        let results = (self.stage != Stage::Pixel).then_some(results);
        if let Some(side) = results.filter(|_| function.result.resolved != "void") {
            self.parameter(&function.result, side, false)?;
        }
        let mut streams = 0..;
        let has_inputs = !self.signatures[INPUTS].is_empty();
        for field in function.parameters.iter().filter(|field| !has(field, "uniform")) {
            let wrapper = field.resolved.split_once(" < ").map_or("", |(name, _)| name);
            let is_of_primitive = ["point", "line", "triangle", "lineadj", "triangleadj"]
                .iter()
                .any(|it| has(field, it));
            match self.stage {
                Stage::Hull if wrapper == "InputPatch" && !has_inputs => {
                    self.parameter(field, INPUTS, false)?
                }
                Stage::Domain if wrapper == "OutputPatch" => {
                    self.parameter(field, INPUTS, false)?
                }
                Stage::Geometry if wrapper.ends_with("Stream") => {
                    self.stream = streams.next().unwrap_or_default();
                    self.parameter(field, OUTPUTS, false)?;
                    self.stream = 0;
                }
                Stage::Geometry if is_of_primitive => self.parameter(field, INPUTS, true)?,
                Stage::Mesh if has(field, "vertices") => self.parameter(field, OUTPUTS, true)?,
                Stage::Mesh if has(field, "primitives") => {
                    self.parameter(field, PATCH_OR_PRIMITIVE, true)?
                }
                Stage::Geometry | Stage::Mesh => {}
                stage => {
                    let is_output = field.is_output || has(field, "inout");
                    if stage != Stage::Hull && (!field.is_output || has(field, "in")) {
                        let side = if stage == Stage::Domain { PATCH_OR_PRIMITIVE } else { INPUTS };
                        self.parameter(field, side, false)?;
                    }
                    if let Some(side) = results.filter(|_| is_output) {
                        self.parameter(field, side, false)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// `is_arrayed`: its first dimension counts vertices or primitives.
    fn parameter(&mut self, field: &Field, side: usize, is_arrayed: bool) -> Result<()> {
        (self.side, self.next) = (side, self.signatures[side].len());
        self.taken.clear();
        let mut field = field.clone();
        if is_arrayed {
            field.dimensions = field.dimensions.split_once(']').unwrap_or_default().1.into();
        }
        if let Some((wrapper, inner)) = field.resolved.split_once(" < ")
            && (wrapper.ends_with("Patch") || wrapper.ends_with("Stream"))
        {
            field.resolved = inner.split(' ').next().unwrap_or_default().into();
        }
        self.field(&field, None, None)
    }

    /// `owner` is the field whose semantic counts, and `mode` the one whose interpolation does.
    fn field(&mut self, field: &Field, owner: Option<&Field>, mode: Option<&Field>) -> Result<()> {
        let unknown = |what| format!("the {what} of `{}` is not a plain one", field.name);
        let owner = owner.or(field.semantic.as_ref().map(|_| field));
        let mode = INTERPOLATION_WORDS.iter().any(|it| has(field, it)).then_some(field).or(mode);
        let lengths = self.constants.lengths(&field.dimensions).ok_or_else(|| unknown("length"))?;
        let first = self.next;
        let before = owner.and_then(|owner| self.taken.get(&ptr::from_ref(owner))).map(|it| it.1);
        for _ in 0..lengths.into_iter().fold(1, u32::saturating_mul) {
            (self.next, self.steps) = (first, self.steps + 1);
            if self.steps > MOST_STEPS {
                return Err("they need more than the 32 registers that Direct3D has".into());
            }
            if let Type::Struct(definition) = &field.ty {
                definition.fields.iter().try_for_each(|inner| self.field(inner, owner, mode))?;
                continue;
            }
            let shape = self.constants.shape(&field.resolved, self.options.enable_16bit_types);
            let owner = owner.ok_or_else(|| format!("`{}` has no semantic", field.name))?;
            self.leaf(field, shape.ok_or_else(|| unknown("type"))?, owner, mode)?;
        }
        // In DXC's SPIR-V an array or a matrix moves the next field's index on by only one.
        if let (Some(owner), Type::Plain) = (owner, &field.ty) {
            let start =
                before.unwrap_or(split_semantic(owner.semantic.as_deref().unwrap_or_default()).1);
            self.taken.entry(ptr::from_ref(owner)).and_modify(|it| it.1 = start.wrapping_add(1));
        }
        Ok(())
    }

    fn leaf(
        &mut self,
        field: &Field,
        shape: Shape,
        owner: &Field,
        mode: Option<&Field>,
    ) -> Result<()> {
        let (name, first) = split_semantic(owner.semantic.as_deref().unwrap_or_default());
        let is_attribute = (self.stage, self.side) == (Stage::Vertex, INPUTS);
        let by_columns = shape.is_matrix && !field.row_major;
        let (rows, columns) =
            if by_columns { (shape.columns, shape.rows) } else { (shape.rows, shape.columns) };
        let is_unsigned = shape.scalar == ComponentType::I32 && has(field, "unsigned");
        let scalar = if is_unsigned { ComponentType::U32 } else { shape.scalar };
        let side = Side { stage: self.stage, index: self.side, stream: self.stream };
        let says = |word: &str| mode.is_some_and(|field| has(field, word));
        let Some(element) = side.element(&field.name, name, scalar, columns as u8, says)? else {
            return Ok(());
        };
        let has_matrix_type = element.component_type == ComponentType::F32;
        if self.next == self.signatures[self.side].len() {
            self.signatures[self.side].push(StatedElement { element, sources: vec![] });
        }
        let stated = &mut self.signatures[self.side][self.next];
        self.next += 1;

        // In the SPIR-V a thin matrix is a vector, and any other has an index for each of HLSL's rows,
        // but where `normalize` has turned a vertex input.
        let is_thin = rows == 1 || columns == 1;
        let is_across = by_columns && !(is_attribute && has_matrix_type);
        let taken = self.taken.entry(ptr::from_ref(owner)).or_insert((first, first));
        for row in 0..rows {
            stated.element.indices.push(taken.0.wrapping_add(row));
            stated.sources.extend((0..columns).map(|column| {
                let (step, component) = match () {
                    () if is_thin => (0, row + column),
                    () if is_across => (column, row),
                    () => (row, column),
                };
                (taken.1.wrapping_add(step), component as u8)
            }));
        }
        let locations = if is_thin {
            1
        } else if is_across {
            columns
        } else {
            rows
        };
        *taken = (taken.0.wrapping_add(rows), taken.1.wrapping_add(locations));
        Ok(())
    }
}

/// One of a stage's signatures.
#[derive(Clone, Copy)]
pub(in crate::hlsl) struct Side {
    pub stage: Stage,
    /// In [`Stated::signatures`](dxilc_container::stated::Stated::signatures).
    pub index: usize,
    pub stream: u8,
}

impl Side {
    /// An element without rows, or `None` if it takes no register. `says` tells its interpolation modifiers.
    pub fn element(
        &self,
        name: &str,
        semantic: &str,
        scalar: ComponentType,
        columns: u8,
        says: impl Fn(&str) -> bool,
    ) -> Result<Option<Element>> {
        let Some(system_value) = self.system_value(semantic) else { return Ok(None) };
        let is_attribute = (self.stage, self.index) == (Stage::Vertex, INPUTS);
        let component_type = match scalar {
            // The input assembler converts to whichever width the shader asks for.
            ComponentType::F16 if is_attribute => ComponentType::F32,
            ComponentType::I16 if is_attribute => ComponentType::I32,
            ComponentType::U16 if is_attribute => ComponentType::U32,
            narrow if narrow.is_16_bit() => return Err(format!("`{name}` has 16 bits")),
            scalar => scalar,
        };
        Ok(Some(Element {
            semantic: system_value
                .semantic()
                .map_or_else(|| semantic.to_owned().into(), Into::into),
            system_value,
            component_type,
            interpolation: self.interpolation(system_value, component_type, says),
            columns,
            stream: self.stream,
            ..Element::default()
        }))
    }

    /// What a semantic is in this signature. `None` if it takes no register there.
    fn system_value(&self, name: &str) -> Option<SystemValue> {
        use SystemValue::*;
        let is_named =
            |it: &&SystemValue| it.semantic().is_some_and(|it| it.eq_ignore_ascii_case(name));
        let value = SystemValue::ALL.iter().find(is_named).copied().unwrap_or(Arbitrary);
        let is_attribute = (self.stage, self.index) == (Stage::Vertex, INPUTS);
        let is_of_patch = self.index == PATCH_OR_PRIMITIVE && self.stage != Stage::Mesh;
        match value {
            Arbitrary | VertexId | TessFactor | InsideTessFactor | ShadingRate | IsFrontFace => {
                Some(value)
            }
            InstanceId => Some(if is_attribute { value } else { Arbitrary }),
            Position
            | RenderTargetArrayIndex
            | ViewportArrayIndex
            | ClipDistance
            | CullDistance => Some(if is_attribute || is_of_patch { Arbitrary } else { value }),
            PrimitiveId if self.stage == Stage::Pixel => Some(value),
            PrimitiveId if self.index != INPUTS && !is_of_patch => Some(value),
            _ => None,
        }
    }

    fn interpolation(
        &self,
        value: SystemValue,
        ty: ComponentType,
        says: impl Fn(&str) -> bool,
    ) -> Interpolation {
        use Interpolation::*;
        match (self.stage, self.index) {
            (Stage::Mesh, PATCH_OR_PRIMITIVE) => return Constant,
            (Stage::Vertex, INPUTS) | (_, PATCH_OR_PRIMITIVE) => return Undefined,
            _ if ty != ComponentType::F32 || says("nointerpolation") => return Constant,
            _ => {}
        }
        let place = if says("sample") { 2 } else { usize::from(says("centroid")) };
        match value == SystemValue::Position || says("noperspective") {
            true => {
                [LinearNoPerspective, LinearNoPerspectiveCentroid, LinearNoPerspectiveSample][place]
            }
            false => [Linear, LinearCentroid, LinearSample][place],
        }
    }
}

/// The back end makes one array of the clip distances, in the order of their indices, and one of the
/// cull distances. The factors are arrays too.
fn join_distances(signature: &mut [StatedElement]) {
    use SystemValue::{ClipDistance, CullDistance, InsideTessFactor, TessFactor};
    let mut pieces: Vec<_> = signature.iter_mut().collect();
    pieces.sort_by_key(|piece| piece.element.indices[0]);
    let mut ends = HashMap::new();
    for StatedElement { element, sources } in pieces {
        if matches!(
            element.system_value,
            ClipDistance | CullDistance | TessFactor | InsideTessFactor
        ) {
            let end: &mut usize = ends.entry((element.system_value, element.stream)).or_default();
            for source in sources {
                (*source, *end) = ((0, *end as u8), *end + 1);
            }
        }
    }
}
