//! The layouts of the nodes of debug information, for the reader, the printer and the parser.

/// How a field is stored and shown.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Node,
    /// A node that is a string, shown in place.
    Text,
    Number,
    /// Two's complement.
    Signed,
    /// The sign in the lowest bit, and a negative number's other bits inverted.
    Zigzag,
    Bool,
    Flags,
    /// A DWARF constant of the set that has this prefix.
    Dwarf(&'static str),
}

pub struct Field {
    /// The position among the fields, which start after the record's `distinct` operand.
    pub position: usize,
    pub name: &'static str,
    pub form: Form,
    /// The text leaves the field out when it has this value.
    pub default: Option<u64>,
}

pub struct Layout {
    pub name: &'static str,
    /// In the order of the text. A `DIExpression` has any number of numbers instead.
    pub fields: &'static [Field],
}

pub const EXPRESSION: u8 = 29;
pub const LAST_CODE: u8 = 31;

const fn optional(position: usize, name: &'static str, form: Form) -> Field {
    Field { position, name, form, default: Some(0) }
}

const fn shown(position: usize, name: &'static str, form: Form) -> Field {
    Field { position, name, form, default: None }
}

const fn tag(default: Option<u64>) -> Field {
    Field { position: 0, name: "tag", form: Form::Dwarf("DW_TAG_"), default }
}

/// The layout of the node with this record code, if HLSL can give rise to it.
#[rustfmt::skip]
pub fn layout(code: u8) -> Option<Layout> {
    use Form::*;
    macro_rules! node {
        ($name:literal: $($field:expr),* $(,)?) => {
            Some(Layout { name: $name, fields: const { &[$($field),*] } })
        };
    }
    match code {
        7 => node!("DILocation": shown(0, "line", Number), optional(1, "column", Number),
            shown(2, "scope", Node), optional(3, "inlinedAt", Node)),
        13 => node!("DISubrange": shown(0, "count", Signed), optional(1, "lowerBound", Zigzag)),
        14 => node!("DIEnumerator": shown(1, "name", Text), shown(0, "value", Zigzag)),
        15 => node!("DIBasicType": tag(Some(0x24)), optional(1, "name", Text),
            optional(2, "size", Number), optional(3, "align", Number),
            optional(4, "encoding", Dwarf("DW_ATE_"))),
        16 => node!("DIFile": shown(0, "filename", Text), shown(1, "directory", Text)),
        17 => node!("DIDerivedType": tag(None), optional(1, "name", Text),
            optional(4, "scope", Node), optional(2, "file", Node), optional(3, "line", Number),
            shown(5, "baseType", Node), optional(6, "size", Number), optional(7, "align", Number),
            optional(8, "offset", Number), optional(9, "flags", Flags),
            optional(10, "extraData", Node)),
        18 => node!("DICompositeType": tag(None), optional(1, "name", Text),
            optional(4, "scope", Node), optional(2, "file", Node), optional(3, "line", Number),
            optional(5, "baseType", Node), optional(6, "size", Number),
            optional(7, "align", Number), optional(8, "offset", Number),
            optional(9, "flags", Flags), optional(10, "elements", Node),
            optional(11, "runtimeLang", Dwarf("DW_LANG_")), optional(12, "vtableHolder", Node),
            optional(13, "templateParams", Node), optional(14, "identifier", Text)),
        19 => node!("DISubroutineType": optional(0, "flags", Flags), shown(1, "types", Node)),
        20 => node!("DICompileUnit": shown(0, "language", Dwarf("DW_LANG_")),
            shown(1, "file", Node), optional(2, "producer", Text), shown(3, "isOptimized", Bool),
            optional(4, "flags", Text), shown(5, "runtimeVersion", Number),
            optional(6, "splitDebugFilename", Text), shown(7, "emissionKind", Number),
            optional(8, "enums", Node), optional(9, "retainedTypes", Node),
            optional(10, "subprograms", Node), optional(11, "globals", Node),
            optional(12, "imports", Node), optional(13, "dwoId", Number)),
        21 => node!("DISubprogram": optional(1, "name", Text), optional(2, "linkageName", Text),
            shown(0, "scope", Node), optional(3, "file", Node), optional(4, "line", Number),
            optional(5, "type", Node), shown(6, "isLocal", Bool), shown(7, "isDefinition", Bool),
            optional(8, "scopeLine", Number), optional(9, "containingType", Node),
            optional(10, "virtuality", Dwarf("DW_VIRTUALITY_")),
            optional(11, "virtualIndex", Number), optional(12, "flags", Flags),
            shown(13, "isOptimized", Bool), optional(14, "function", Node),
            optional(15, "templateParams", Node), optional(16, "declaration", Node),
            optional(17, "variables", Node)),
        22 => node!("DILexicalBlock": shown(0, "scope", Node), optional(1, "file", Node),
            optional(2, "line", Number), optional(3, "column", Number)),
        23 => node!("DILexicalBlockFile": shown(0, "scope", Node), optional(1, "file", Node),
            shown(2, "discriminator", Number)),
        24 => node!("DINamespace": optional(2, "name", Text), shown(0, "scope", Node),
            optional(1, "file", Node), optional(3, "line", Number)),
        25 => node!("DITemplateTypeParameter": optional(0, "name", Text), shown(1, "type", Node)),
        26 => node!("DITemplateValueParameter": tag(Some(0x30)), optional(1, "name", Text),
            optional(2, "type", Node), shown(3, "value", Node)),
        27 => node!("DIGlobalVariable": optional(1, "name", Text),
            optional(2, "linkageName", Text), shown(0, "scope", Node), optional(3, "file", Node),
            optional(4, "line", Number), optional(5, "type", Node), shown(6, "isLocal", Bool),
            shown(7, "isDefinition", Bool), optional(8, "variable", Node),
            optional(9, "declaration", Node)),
        28 => node!("DILocalVariable": tag(None), optional(2, "name", Text),
            optional(6, "arg", Number), shown(1, "scope", Node), optional(3, "file", Node),
            optional(4, "line", Number), optional(5, "type", Node), optional(7, "flags", Flags)),
        EXPRESSION => node!("DIExpression":),
        LAST_CODE => node!("DIImportedEntity": tag(None), optional(4, "name", Text),
            shown(1, "scope", Node), optional(2, "entity", Node), optional(3, "line", Number)),
        _ => None,
    }
}

/// The name of a DWARF constant, without its set's prefix.
pub fn dwarf_name(prefix: &str, value: u64) -> Option<&'static str> {
    dwarf_set(prefix).iter().find(|(known, _)| *known == value).map(|(_, name)| *name)
}

/// The DWARF constant of this full name.
pub fn dwarf_number(prefix: &str, name: &str) -> Option<u64> {
    let name = name.strip_prefix(prefix)?;
    dwarf_set(prefix).iter().find(|(_, known)| *known == name).map(|(value, _)| *value)
}

#[rustfmt::skip]
fn dwarf_set(prefix: &str) -> &'static [(u64, &'static str)] {
    match prefix {
        "DW_TAG_" => &[
            (0x01, "array_type"), (0x02, "class_type"), (0x04, "enumeration_type"),
            (0x08, "imported_declaration"), (0x0D, "member"), (0x0F, "pointer_type"),
            (0x10, "reference_type"), (0x13, "structure_type"), (0x15, "subroutine_type"),
            (0x16, "typedef"), (0x17, "union_type"), (0x1C, "inheritance"), (0x24, "base_type"),
            (0x26, "const_type"), (0x30, "template_value_parameter"), (0x35, "volatile_type"),
            (0x37, "restrict_type"), (0x3A, "imported_module"), (0x3B, "unspecified_type"),
            (0x100, "auto_variable"), (0x101, "arg_variable"),
        ],
        "DW_ATE_" => &[
            (2, "boolean"), (4, "float"), (5, "signed"), (6, "signed_char"), (7, "unsigned"),
            (8, "unsigned_char"),
        ],
        "DW_LANG_" => &[(4, "C_plus_plus"), (12, "C99")],
        "DW_VIRTUALITY_" => &[(1, "virtual"), (2, "pure_virtual")],
        "DW_OP_" => &[(0x06, "deref"), (0x22, "plus"), (0x9D, "bit_piece")],
        _ => &[],
    }
}

/// The values 1 to 3 of the two lowest bits of a `flags` field.
pub const ACCESS_NAMES: [&str; 3] = ["Private", "Protected", "Public"];

/// The bits of a `flags` field, from bit 2.
#[rustfmt::skip]
pub const FLAG_NAMES: [&str; 13] = [
    "FwdDecl", "AppleBlock", "BlockByrefStruct", "Virtual", "Artificial", "Explicit", "Prototyped",
    "ObjcClassComplete", "ObjectPointer", "Vector", "StaticMember", "LValueReference",
    "RValueReference",
];
