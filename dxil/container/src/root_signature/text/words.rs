//! The keywords and the numbers that they stand for, which the parser and the printer share.

use crate::enums::ResourceClass;

/// The values that one setting can have. Each is spelled as the prefix and a name.
pub(super) struct Words {
    pub prefix: &'static str,
    pub names: &'static [(&'static str, u32)],
}

impl Words {
    pub fn number(&self, word: &str) -> Option<u32> {
        let (prefix, rest) = word.split_at_checked(self.prefix.len())?;
        let found = self.names.iter().find(|(name, _)| name.eq_ignore_ascii_case(rest));
        found.filter(|_| prefix.eq_ignore_ascii_case(self.prefix)).map(|&(_, number)| number)
    }

    pub fn spell(&self, number: u32) -> Option<String> {
        let (name, _) = self.names.iter().find(|&&(_, known)| known == number)?;
        Some(format!("{}{name}", self.prefix))
    }
}

pub(super) fn class_keyword(class: ResourceClass) -> &'static str {
    ["SRV", "UAV", "CBV", "Sampler"][class as usize]
}

pub(super) const ROOT_FLAGS: Words = Words {
    prefix: "",
    names: &[
        ("ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT", 0x1),
        ("DENY_VERTEX_SHADER_ROOT_ACCESS", 0x2),
        ("DENY_HULL_SHADER_ROOT_ACCESS", 0x4),
        ("DENY_DOMAIN_SHADER_ROOT_ACCESS", 0x8),
        ("DENY_GEOMETRY_SHADER_ROOT_ACCESS", 0x10),
        ("DENY_PIXEL_SHADER_ROOT_ACCESS", 0x20),
        ("ALLOW_STREAM_OUTPUT", 0x40),
        ("LOCAL_ROOT_SIGNATURE", 0x80),
        ("DENY_AMPLIFICATION_SHADER_ROOT_ACCESS", 0x100),
        ("DENY_MESH_SHADER_ROOT_ACCESS", 0x200),
        ("CBV_SRV_UAV_HEAP_DIRECTLY_INDEXED", 0x400),
        ("SAMPLER_HEAP_DIRECTLY_INDEXED", 0x800),
    ],
};

pub(super) const DESCRIPTOR_FLAGS: Words = Words {
    prefix: "",
    names: &[
        ("DESCRIPTORS_VOLATILE", 0x1),
        ("DATA_VOLATILE", 0x2),
        ("DATA_STATIC_WHILE_SET_AT_EXECUTE", 0x4),
        ("DATA_STATIC", 0x8),
        ("DESCRIPTORS_STATIC_KEEPING_BUFFER_BOUNDS_CHECKS", 0x10000),
    ],
};

pub(super) const VISIBILITIES: Words = Words {
    prefix: "SHADER_VISIBILITY_",
    names: &[
        ("ALL", 0),
        ("VERTEX", 1),
        ("HULL", 2),
        ("DOMAIN", 3),
        ("GEOMETRY", 4),
        ("PIXEL", 5),
        ("AMPLIFICATION", 6),
        ("MESH", 7),
    ],
};

const ADDRESS_MODES: Words = Words {
    prefix: "TEXTURE_ADDRESS_",
    names: &[("WRAP", 1), ("MIRROR", 2), ("CLAMP", 3), ("BORDER", 4), ("MIRROR_ONCE", 5)],
};

const COMPARISONS: Words = Words {
    prefix: "COMPARISON_",
    names: &[
        ("NONE", 0),
        ("NEVER", 1),
        ("LESS", 2),
        ("EQUAL", 3),
        ("LESS_EQUAL", 4),
        ("GREATER", 5),
        ("NOT_EQUAL", 6),
        ("GREATER_EQUAL", 7),
        ("ALWAYS", 8),
    ],
};

const BORDER_COLORS: Words = Words {
    prefix: "STATIC_BORDER_COLOR_",
    names: &[
        ("TRANSPARENT_BLACK", 0),
        ("OPAQUE_BLACK", 1),
        ("OPAQUE_WHITE", 2),
        ("OPAQUE_BLACK_UINT", 3),
        ("OPAQUE_WHITE_UINT", 4),
    ],
};

const INTERPOLATIONS: &[(&str, u32)] = &[
    ("MIN_MAG_MIP_POINT", 0x0),
    ("MIN_MAG_POINT_MIP_LINEAR", 0x1),
    ("MIN_POINT_MAG_LINEAR_MIP_POINT", 0x4),
    ("MIN_POINT_MAG_MIP_LINEAR", 0x5),
    ("MIN_LINEAR_MAG_MIP_POINT", 0x10),
    ("MIN_LINEAR_MAG_POINT_MIP_LINEAR", 0x11),
    ("MIN_MAG_LINEAR_MIP_POINT", 0x14),
    ("MIN_MAG_MIP_LINEAR", 0x15),
    ("ANISOTROPIC", 0x55),
];

/// A filter's number has its reduction, an index of this list, above the seven bits of its interpolation.
const FILTERS: [Words; 4] = [
    Words { prefix: "FILTER_", names: INTERPOLATIONS },
    Words { prefix: "FILTER_COMPARISON_", names: INTERPOLATIONS },
    Words { prefix: "FILTER_MINIMUM_", names: INTERPOLATIONS },
    Words { prefix: "FILTER_MAXIMUM_", names: INTERPOLATIONS },
];

pub(super) fn filter_number(word: &str) -> Option<u32> {
    (0..).zip(&FILTERS).find_map(|(reduction, words)| Some(reduction << 7 | words.number(word)?))
}

pub(super) fn spell_filter(number: u32) -> Option<String> {
    FILTERS.get(number as usize >> 7)?.spell(number & 0x7f)
}

/// How a word of a static sampler is written.
pub(super) enum Form {
    Filter,
    Named(Words),
    Integer,
    Float,
}

/// The key, form and default of each word of [`StaticSampler::state`](super::super::StaticSampler::state).
pub(super) const SAMPLER_STATE: [(&str, Form, u32); 10] = [
    ("filter", Form::Filter, 0x55),
    ("addressU", Form::Named(ADDRESS_MODES), 1),
    ("addressV", Form::Named(ADDRESS_MODES), 1),
    ("addressW", Form::Named(ADDRESS_MODES), 1),
    ("mipLODBias", Form::Float, 0),
    ("maxAnisotropy", Form::Integer, 16),
    ("comparisonFunc", Form::Named(COMPARISONS), 4),
    ("borderColor", Form::Named(BORDER_COLORS), 2),
    ("minLOD", Form::Float, 0),
    ("maxLOD", Form::Float, f32::MAX.to_bits()),
];
