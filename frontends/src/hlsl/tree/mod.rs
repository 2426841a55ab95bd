//! A program with its names resolved, its types known and its conversions spelled out.
//!
//! Little of HLSL is left in it: an operator, an intrinsic or a method is SPIR-V's instructions already.

mod basic;
mod layout;
mod types;

pub use basic::{Basic, Family, Number, Width};
pub use layout::Packing;
pub use types::{Field, Form, Image, Modifiers, Object, Record, Shape, Type};

use spirv::{Decoration, ExecutionMode, LoopControl, Op, SelectionControl, StorageClass};
use std::rc::Rc;

/// Of a value. The lowering has the same limit.
pub const MAX_LANES: u64 = 1 << 18;

pub const GLSL_SET: &str = "GLSL.std.450";

pub type Decorations = Vec<(Decoration, Vec<u32>)>;

pub struct Variable {
    pub name: String,
    pub ty: Type,
    pub modifiers: Modifiers,
    pub storage: Storage,
}

pub enum Storage {
    Local,
    /// An `out` or `inout` parameter, which nothing else can name while its function runs.
    Reference,
    /// The object of a method, which may be in any memory.
    This,
    /// It stands for what a [`Step`] gave it.
    Bound,
    /// With its first value if that is a constant, and else zeros.
    Static(Option<Expr>),
    Shared,
    Resource(Decorations),
    /// Those with the same class, decorations and type are one variable.
    Interface(StorageClass, Decorations),
}

impl Variable {
    pub fn new(name: &str, ty: Type, modifiers: Modifiers, storage: Storage) -> Rc<Self> {
        Rc::new(Self { name: name.to_owned(), ty, modifiers, storage })
    }
}

pub type Expr = Rc<Node>;

pub struct Node {
    pub kind: Kind,
    pub ty: Type,
    pub is_writable: bool,
    /// Evaluating it does no harm where the source would not have.
    pub is_plain: bool,
}

pub enum Kind {
    Constant(Vec<Number>),
    Variable(Rc<Variable>),
    Member(Expr, u32),
    /// Of an array, a matrix or a vector.
    Element(Expr, Expr),
    /// Some lanes of a value, in any order.
    Pick(Expr, Vec<u32>),
    /// What a constant buffer holds, or the array of a structured buffer.
    Contents(Expr),
    Counter(Expr),
    /// What lies in a raw buffer, at an index that counts this many bytes.
    Raw(Expr, Expr, u32),
    Accessor(Rc<Accessor>),
    /// The lanes of all parts, each converted to the type of its place in the result.
    Construct(Vec<Expr>),
    /// `by_lane` repeats it for each lane of the result. An operand of one lane then serves all.
    Instruction {
        op: Op,
        operands: Vec<Operand>,
        by_lane: bool,
    },
    /// Without `branches` both sides are evaluated, and the condition may have a lane for each.
    Choice {
        condition: Expr,
        yes: Expr,
        no: Expr,
        branches: bool,
    },
    /// The value is evaluated before the target, and is the result.
    Assign {
        target: Expr,
        value: Expr,
    },
    Steps(Vec<Step>, Expr),
    /// With the function's index in the [`Program`].
    Call(usize, Vec<Operand>),
}

/// What can be read and written, though no pointer leads to it: a texel, or a bit field.
pub struct Accessor {
    pub read: Expr,
    /// Stores what `written` stands for.
    pub write: Expr,
    pub written: Rc<Variable>,
    /// The image and the coordinates, for atomics.
    pub texel: Option<[Expr; 2]>,
}

pub enum Operand {
    Word(u32),
    /// An extended instruction set.
    Set(&'static str),
    Text(String),
    Value(Expr),
    Pointer(Expr),
    /// The pointer to a buffer's block.
    Block(Expr),
}

pub enum Step {
    Run(Expr),
    Value(Rc<Variable>, Expr),
    /// Evaluates where a value is, and does not read it.
    Place(Rc<Variable>, Expr),
}

impl Node {
    pub fn new(kind: Kind, ty: Type) -> Expr {
        let is_writable = match &kind {
            Kind::Variable(variable) => {
                !variable.modifiers.contains(Modifiers::CONST)
                    && !matches!(variable.storage, Storage::Resource(_))
            }
            Kind::Member(whole, _) | Kind::Element(whole, _) | Kind::Steps(_, whole) => {
                whole.is_writable
            }
            Kind::Pick(whole, lanes) => {
                whole.is_writable
                    && (1..lanes.len()).all(|at| !lanes[at..].contains(&lanes[at - 1]))
            }
            Kind::Contents(buffer) | Kind::Counter(buffer) | Kind::Raw(buffer, ..) => {
                buffer.ty.object().is_some_and(|object| object.is_writable())
            }
            Kind::Accessor(_) => true,
            _ => false,
        };
        Rc::new(Self { is_plain: kind.is_plain(), is_writable, kind, ty })
    }

    /// The lanes of a constant, or of a variable that is one.
    pub fn numbers(&self) -> Option<&[Number]> {
        match &self.kind {
            Kind::Constant(numbers) => Some(numbers),
            Kind::Variable(variable) if !self.is_writable => match &variable.storage {
                Storage::Static(value) => value.as_ref()?.numbers(),
                _ => None,
            },
            _ => None,
        }
    }

    pub fn number(&self) -> Option<Number> {
        self.numbers()?.first().copied()
    }

    /// What it is a member or an element of, at any depth.
    pub fn root(&self) -> &Kind {
        match &self.kind {
            Kind::Member(whole, _) | Kind::Element(whole, _) => whole.root(),
            kind => kind,
        }
    }

    /// Whether a pointer can lead to it.
    pub fn has_address(&self) -> bool {
        match self.root() {
            Kind::Variable(variable) => !matches!(variable.storage, Storage::Bound),
            root => matches!(root, Kind::Contents(_)),
        }
    }
}

impl Kind {
    fn is_plain(&self) -> bool {
        match self {
            Self::Constant(_) | Self::Variable(_) => true,
            Self::Member(whole, _) | Self::Pick(whole, _) => whole.is_plain,
            Self::Element(whole, index) => whole.is_plain && index.numbers().is_some(),
            Self::Contents(buffer) => {
                buffer.is_plain && buffer.ty.object().is_some_and(|it| it.form == Form::Constants)
            }
            Self::Construct(parts) => parts.iter().all(|part| part.is_plain),
            Self::Instruction { op, operands, .. } => {
                (*op == Op::ExtInst || (Op::ConvertFToU..=Op::BitCount).contains(op))
                    && operands.iter().all(|operand| match operand {
                        Operand::Value(value) => value.is_plain,
                        Operand::Set(set) => *set == GLSL_SET,
                        other => matches!(other, Operand::Word(_)),
                    })
            }
            Self::Choice { condition, yes, no, .. } => {
                [condition, yes, no].iter().all(|part| part.is_plain)
            }
            Self::Steps(steps, result) => {
                let is_plain =
                    |(Step::Run(it) | Step::Value(_, it) | Step::Place(_, it)): &Step| it.is_plain;
                result.is_plain && steps.iter().all(is_plain)
            }
            _ => false,
        }
    }
}

pub enum Statement {
    /// What follows comes from the line of this token.
    Line(usize),
    Run(Expr),
    If {
        condition: Expr,
        yes: Vec<Statement>,
        no: Vec<Statement>,
        control: SelectionControl,
    },
    Loop(Loop),
    Switch {
        selector: Expr,
        cases: Vec<Case>,
        control: SelectionControl,
    },
    Break,
    Continue,
    Return(Option<Expr>),
}

pub struct Loop {
    /// Tested before each trip.
    pub enters: Option<Expr>,
    pub body: Vec<Statement>,
    pub step: Option<Expr>,
    /// Tested after the step.
    pub repeats: Option<Expr>,
    pub control: LoopControl,
}

/// It falls through to the next one.
pub struct Case {
    /// `None` is `default`.
    pub labels: Vec<Option<Number>>,
    pub body: Vec<Statement>,
}

#[derive(Clone)]
pub struct Attribute {
    /// In lower case.
    pub name: String,
    pub at: usize,
    pub numbers: Vec<Number>,
    pub text: String,
}

#[derive(Clone)]
pub struct Parameter {
    pub field: Field,
    pub variable: Rc<Variable>,
    pub default: Option<Expr>,
}

#[derive(Clone)]
pub struct Signature {
    /// With the function's name.
    pub result: Field,
    pub this: Option<Rc<Variable>>,
    pub parameters: Vec<Parameter>,
    pub attributes: Vec<Attribute>,
}

impl Signature {
    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().rfind(|attribute| attribute.name == name)
    }
}

pub struct Function {
    pub signature: Rc<Signature>,
    pub body: Option<Vec<Statement>>,
    /// It is no method, and no instance of a template.
    pub is_free: bool,
}

#[derive(Default)]
pub struct Program {
    pub functions: Vec<Function>,
    /// In the order in which those without a register get one.
    pub resources: Vec<Rc<Variable>>,
    /// Those that can change.
    pub statics: Vec<Rc<Variable>>,
    /// What gives static variables the values that are no constants.
    pub initializers: Vec<(usize, Expr)>,
    /// Whether any buffer's counter is stepped.
    pub uses_counters: bool,
    /// The methods of streams, to which the entry point gives their bodies.
    pub stream_functions: Vec<usize>,
    /// Only for a debugger: the token at which each call starts, since a statement may have many lines.
    pub calls: std::collections::HashMap<*const Node, (Expr, usize)>,
}

/// What the host calls.
pub struct Entry {
    pub name: String,
    pub body: Vec<Statement>,
    /// The bodies of the program's `stream_functions`.
    pub stream_bodies: Vec<Vec<Statement>>,
    pub modes: Vec<(ExecutionMode, Vec<u32>)>,
    /// Its inputs and outputs, which count even where nothing reads or writes them.
    pub interface: Vec<Rc<Variable>>,
}
