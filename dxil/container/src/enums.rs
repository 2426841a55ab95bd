//! DXIL's enumerations, with the numbers that metadata and container parts store.

pub use dxilc_core::ShaderKind;
use serde::{Deserialize, Serialize};

dxilc_core::enumerations! {
    /// The register file of a resource: `t`, `u`, `b` or `s`.
    ResourceClass {
        #[default]
        Srv = 0,
        Uav = 1,
        Cbv = 2,
        Sampler = 3,
    }

    /// The shape of a resource.
    ResourceKind {
        #[default]
        Invalid = 0,
        Texture1D = 1,
        Texture2D = 2,
        Texture2DMS = 3,
        Texture3D = 4,
        TextureCube = 5,
        Texture1DArray = 6,
        Texture2DArray = 7,
        Texture2DMSArray = 8,
        TextureCubeArray = 9,
        TypedBuffer = 10,
        RawBuffer = 11,
        StructuredBuffer = 12,
        CBuffer = 13,
        Sampler = 14,
        TBuffer = 15,
        AccelerationStructure = 16,
        FeedbackTexture2D = 17,
        FeedbackTexture2DArray = 18,
    }

    /// The scalar type of a signature element or of a typed resource.
    ComponentType {
        #[default]
        Invalid = 0,
        I1 = 1,
        I16 = 2,
        U16 = 3,
        I32 = 4,
        U32 = 5,
        I64 = 6,
        U64 = 7,
        F16 = 8,
        F32 = 9,
        F64 = 10,
        SNormF16 = 11,
        UNormF16 = 12,
        SNormF32 = 13,
        UNormF32 = 14,
        SNormF64 = 15,
        UNormF64 = 16,
        PackedS8x32 = 17,
        PackedU8x32 = 18,
    }

    /// How the rasterizer interpolates an element. `Constant` is flat.
    Interpolation {
        #[default]
        Undefined = 0,
        Constant = 1,
        Linear = 2,
        LinearCentroid = 3,
        LinearNoPerspective = 4,
        LinearNoPerspectiveCentroid = 5,
        LinearSample = 6,
        LinearNoPerspectiveSample = 7,
    }

    /// The system value that an element carries. `Arbitrary` is a user's own semantic.
    SystemValue {
        #[default]
        Arbitrary = 0,
        VertexId = 1,
        InstanceId = 2,
        Position = 3,
        RenderTargetArrayIndex = 4,
        ViewportArrayIndex = 5,
        ClipDistance = 6,
        CullDistance = 7,
        OutputControlPointId = 8,
        DomainLocation = 9,
        PrimitiveId = 10,
        GsInstanceId = 11,
        SampleIndex = 12,
        IsFrontFace = 13,
        Coverage = 14,
        InnerCoverage = 15,
        Target = 16,
        Depth = 17,
        DepthLessEqual = 18,
        DepthGreaterEqual = 19,
        StencilRef = 20,
        DispatchThreadId = 21,
        GroupId = 22,
        GroupIndex = 23,
        GroupThreadId = 24,
        TessFactor = 25,
        InsideTessFactor = 26,
        ViewId = 27,
        Barycentrics = 28,
        ShadingRate = 29,
        CullPrimitive = 30,
        StartVertexLocation = 31,
        StartInstanceLocation = 32,
    }

    /// What a geometry shader writes.
    PrimitiveTopology {
        #[default]
        Undefined = 0,
        PointList = 1,
        LineList = 2,
        LineStrip = 3,
        TriangleList = 4,
        TriangleStrip = 5,
    }

    TessellatorDomain {
        #[default]
        Undefined = 0,
        IsoLine = 1,
        Triangle = 2,
        Quad = 3,
    }

    TessellatorPartitioning {
        #[default]
        Undefined = 0,
        Integer = 1,
        Pow2 = 2,
        FractionalOdd = 3,
        FractionalEven = 4,
    }

    TessellatorOutput {
        #[default]
        Undefined = 0,
        Point = 1,
        Line = 2,
        TriangleCw = 3,
        TriangleCcw = 4,
    }

    MeshTopology {
        #[default]
        Undefined = 0,
        Line = 1,
        Triangle = 2,
    }

    /// The stages that see a root parameter.
    Visibility {
        #[default]
        All = 0,
        Vertex = 1,
        Hull = 2,
        Domain = 3,
        Geometry = 4,
        Pixel = 5,
        Amplification = 6,
        Mesh = 7,
    }

    /// A shader flag that only says what the compiler was asked for, by its bit.
    ChosenFlag {
        #[default]
        DisableOptimizations = 0,
        DisableMathRefactoring = 1,
        AllResourcesBound = 8,
        Level9ComparisonFiltering = 14,
    }

    /// What a feedback texture records.
    FeedbackKind {
        #[default]
        MinMip = 0,
        MipRegionUsed = 1,
    }
}

/// What a geometry shader reads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum InputPrimitive {
    #[default]
    Undefined,
    Point,
    Line,
    Triangle,
    LineWithAdjacency,
    TriangleWithAdjacency,
    /// A patch of 1 to 32 control points.
    Patch(u8),
}

impl InputPrimitive {
    pub fn number(self) -> u32 {
        match self {
            Self::Undefined => 0,
            Self::Point => 1,
            Self::Line => 2,
            Self::Triangle => 3,
            Self::LineWithAdjacency => 6,
            Self::TriangleWithAdjacency => 7,
            Self::Patch(points) => 7 + u32::from(points),
        }
    }

    pub fn from_number(number: u32) -> Option<Self> {
        Some(match number {
            0 => Self::Undefined,
            1 => Self::Point,
            2 => Self::Line,
            3 => Self::Triangle,
            6 => Self::LineWithAdjacency,
            7 => Self::TriangleWithAdjacency,
            8..=39 => Self::Patch(number as u8 - 7),
            _ => return None,
        })
    }
}

impl Visibility {
    /// The narrowest visibility that a kind of shader sees.
    pub fn of(kind: ShaderKind) -> Self {
        match kind {
            ShaderKind::Vertex => Self::Vertex,
            ShaderKind::Hull => Self::Hull,
            ShaderKind::Domain => Self::Domain,
            ShaderKind::Geometry => Self::Geometry,
            ShaderKind::Pixel => Self::Pixel,
            ShaderKind::Amplification => Self::Amplification,
            ShaderKind::Mesh => Self::Mesh,
            _ => Self::All,
        }
    }
}

impl ResourceClass {
    /// The letter of HLSL's `register()`.
    pub fn letter(self) -> char {
        ['t', 'u', 'b', 's'][self as usize]
    }
}

impl ResourceKind {
    /// Whether elements have a format: textures and typed buffers.
    pub fn is_typed(self) -> bool {
        (Self::Texture1D..=Self::TypedBuffer).contains(&self)
    }

    pub fn is_multisampled(self) -> bool {
        matches!(self, Self::Texture2DMS | Self::Texture2DMSArray)
    }

    pub fn is_feedback(self) -> bool {
        matches!(self, Self::FeedbackTexture2D | Self::FeedbackTexture2DArray)
    }
}

impl ComponentType {
    pub fn is_16_bit(self) -> bool {
        matches!(self, Self::I16 | Self::U16 | Self::F16 | Self::SNormF16 | Self::UNormF16)
    }

    pub fn is_64_bit(self) -> bool {
        matches!(self, Self::I64 | Self::U64 | Self::F64 | Self::SNormF64 | Self::UNormF64)
    }

    pub fn is_float(self) -> bool {
        (Self::F16..=Self::UNormF64).contains(&self)
    }
}

impl Interpolation {
    pub fn is_per_sample(self) -> bool {
        matches!(self, Self::LinearSample | Self::LinearNoPerspectiveSample)
    }
}

impl SystemValue {
    pub fn is_depth(self) -> bool {
        matches!(self, Self::Depth | Self::DepthLessEqual | Self::DepthGreaterEqual)
    }

    /// The semantic name that goes with this value; `Arbitrary` has none.
    pub fn semantic(self) -> Option<&'static str> {
        Some(match self {
            Self::Arbitrary => return None,
            Self::VertexId => "SV_VertexID",
            Self::InstanceId => "SV_InstanceID",
            Self::Position => "SV_Position",
            Self::RenderTargetArrayIndex => "SV_RenderTargetArrayIndex",
            Self::ViewportArrayIndex => "SV_ViewportArrayIndex",
            Self::ClipDistance => "SV_ClipDistance",
            Self::CullDistance => "SV_CullDistance",
            Self::OutputControlPointId => "SV_OutputControlPointID",
            Self::DomainLocation => "SV_DomainLocation",
            Self::PrimitiveId => "SV_PrimitiveID",
            Self::GsInstanceId => "SV_GSInstanceID",
            Self::SampleIndex => "SV_SampleIndex",
            Self::IsFrontFace => "SV_IsFrontFace",
            Self::Coverage => "SV_Coverage",
            Self::InnerCoverage => "SV_InnerCoverage",
            Self::Target => "SV_Target",
            Self::Depth => "SV_Depth",
            Self::DepthLessEqual => "SV_DepthLessEqual",
            Self::DepthGreaterEqual => "SV_DepthGreaterEqual",
            Self::StencilRef => "SV_StencilRef",
            Self::DispatchThreadId => "SV_DispatchThreadID",
            Self::GroupId => "SV_GroupID",
            Self::GroupIndex => "SV_GroupIndex",
            Self::GroupThreadId => "SV_GroupThreadID",
            Self::TessFactor => "SV_TessFactor",
            Self::InsideTessFactor => "SV_InsideTessFactor",
            Self::ViewId => "SV_ViewID",
            Self::Barycentrics => "SV_Barycentrics",
            Self::ShadingRate => "SV_ShadingRate",
            Self::CullPrimitive => "SV_CullPrimitive",
            Self::StartVertexLocation => "SV_StartVertexLocation",
            Self::StartInstanceLocation => "SV_StartInstanceLocation",
        })
    }
}
