//! The kinds of fault. `docs/spec/rules.md` explains each under the same name.

macro_rules! rules {
    ($($variant:ident = $name:literal,)+) => {
        /// A rule that a container can break.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Rule { $($variant,)+ }

        impl Rule {
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)+ }
            }
        }
    };
}

impl Rule {
    /// Whether a fault of this kind makes a container invalid. The others are advice: the validator
    /// takes the container and its meaning is clear, but a driver or the runtime may refuse it.
    pub fn is_fatal(self) -> bool {
        !matches!(
            self,
            Self::SidePart
                | Self::Runtime
                | Self::OpAttributes
                | Self::AggregatePhi
                | Self::DoubleRemainder
        )
    }
}

rules! {
    Container = "container",
    Digest = "digest",
    PartUnknown = "part-unknown",
    PartRepeated = "part-repeated",
    PartMissing = "part-missing",
    PartForbidden = "part-forbidden",
    PartMismatch = "part-mismatch",
    ShaderHash = "shader-hash",
    ProgramHeader = "program-header",
    RootSignature = "root-signature",
    SidePart = "side-part",

    Bitcode = "bitcode",
    Triple = "triple",
    DataLayout = "data-layout",
    Metadata = "metadata",
    MetadataUnknown = "metadata-unknown",
    Version = "version",
    ShaderFlags = "shader-flags",
    FeatureModel = "feature-model",
    UnusedDeclaration = "unused-declaration",
    Symbol = "symbol",
    Attributes = "attributes",
    ForeignFunction = "foreign-function",
    EntryFunction = "entry-function",
    Recursion = "recursion",

    ResourceShape = "resource-shape",
    ResourceOverlap = "resource-overlap",
    StageLimit = "stage-limit",
    Runtime = "runtime",
    GroupShared = "group-shared",
    Semantic = "semantic",
    SemanticRepeated = "semantic-repeated",
    ElementOverlap = "element-overlap",
    Packing = "packing",
    Interpolation = "interpolation",
    TessFactors = "tess-factors",
    Node = "node",

    OpUnknown = "op-unknown",
    OpOverload = "op-overload",
    OpSignature = "op-signature",
    OpAttributes = "op-attributes",
    OpStage = "op-stage",
    OpModel = "op-model",
    OperandConstant = "operand-constant",
    OperandRange = "operand-range",
    Barrier = "barrier",
    Handle = "handle",
    ResourceUse = "resource-use",
    Coordinates = "coordinates",
    StoreMask = "store-mask",
    ElementAccess = "element-access",
    OutputUnwritten = "output-unwritten",
    OpOrder = "op-order",
    HitObject = "hit-object",

    Instruction = "instruction",
    OperandType = "operand-type",
    Pointer = "pointer",
    Attachment = "attachment",
    IntegerWidth = "integer-width",
    ValueType = "value-type",
    AggregatePhi = "aggregate-phi",
    DoubleRemainder = "double-remainder",
    UndefinedOperand = "undefined-operand",
    DivisionByZero = "division-by-zero",
    Dominance = "dominance",
    PhiEdges = "phi-edges",
    IrreducibleLoop = "irreducible-loop",
    EndlessLoop = "endless-loop",
}
