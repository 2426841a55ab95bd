//! HLSL's text of a root signature, against what DXC makes of it.

use dxilc_container::root_signature::RootVersion::{self, V1_0, V1_1};
use dxilc_container::{Container, PartName, RootSignature};
use dxilc_harness::suite::{DXC, mutate};

/// These have no descriptor flags, so that both versions take them.
const PLAIN: &[&str] = &[
    "RootFlags(0), CBV(b0),",
    "rootflags(allow_input_assembler_input_layout | DENY_VERTEX_SHADER_ROOT_ACCESS \
     | DENY_HULL_SHADER_ROOT_ACCESS | DENY_DOMAIN_SHADER_ROOT_ACCESS | ALLOW_STREAM_OUTPUT)",
    "RootFlags(DENY_GEOMETRY_SHADER_ROOT_ACCESS|DENY_MESH_SHADER_ROOT_ACCESS\
     |SAMPLER_HEAP_DIRECTLY_INDEXED)",
    "RootFlags(DENY_PIXEL_SHADER_ROOT_ACCESS | DENY_AMPLIFICATION_SHADER_ROOT_ACCESS \
     | CBV_SRV_UAV_HEAP_DIRECTLY_INDEXED)",
    "StaticSampler(s3), RootConstants(b7, space=+2, num32BitConstants=090), UAV(space = 9, u1), \
     SRV(t4, visibility = SHADER_VISIBILITY_HULL), SRV(t4, visibility = SHADER_VISIBILITY_MESH)",
    "DescriptorTable(visibility = SHADER_VISIBILITY_ALL), DescriptorTable(CBV(b1), \
     visibility = SHADER_VISIBILITY_GEOMETRY, SRV(t2, numDescriptors = unbounded, space = 3), \
     UAV(u0, offset = 5, numDescriptors = 4), UAV(u4, offset = DESCRIPTOR_RANGE_OFFSET_APPEND)), \
     DescriptorTable(Sampler(s0, numDescriptors = 4294967295, offset = 4294967295))",
    "StaticSampler(s1, filter = FILTER_COMPARISON_MIN_LINEAR_MAG_POINT_MIP_LINEAR, space = 4, \
     addressU = TEXTURE_ADDRESS_MIRROR, addressV = TEXTURE_ADDRESS_BORDER, mipLODBias = -16, \
     addressW = TEXTURE_ADDRESS_MIRROR_ONCE, maxAnisotropy = 0, minLOD = -3.402823466e+38f, \
     comparisonFunc = COMPARISON_GREATER_EQUAL, maxLOD = .1, \
     borderColor = STATIC_BORDER_COLOR_TRANSPARENT_BLACK, visibility = SHADER_VISIBILITY_PIXEL)",
    "StaticSampler(s0, filter = FILTER_MAXIMUM_ANISOTROPIC, mipLODBias = 15.99f, minLOD = -0), \
     StaticSampler(s1, filter = FILTER_MINIMUM_MIN_MAG_MIP_POINT, minLOD = -0.0, maxLOD = 7F)",
];

const FLAGGED: &str = "CBV(b0, flags = DATA_STATIC), UAV(u0, flags = 0), DescriptorTable(\
    SRV(t0, flags = DESCRIPTORS_VOLATILE | DATA_STATIC_WHILE_SET_AT_EXECUTE), \
    UAV(u1, flags = DESCRIPTORS_STATIC_KEEPING_BUFFER_BOUNDS_CHECKS | DATA_VOLATILE))";

fn dxcs_part(text: &str, version: RootVersion) -> Option<Vec<u8>> {
    let profile = if version == V1_0 { "rootsig_1_0" } else { "rootsig_1_1" };
    let bytes = DXC.compile(&format!("#define R \"{text}\""), &["-T", profile, "-E", "R"]).ok()?;
    Some(Container::read(&bytes).unwrap().part(PartName::ROOT_SIGNATURE).unwrap().data.to_vec())
}

#[test]
fn the_bytes_are_dxcs_and_the_printed_text_means_the_same() {
    let plain = PLAIN.iter().flat_map(|&text| [(text, V1_0), (text, V1_1)]);
    for (text, version) in plain.chain([(FLAGGED, V1_1)]) {
        let (ours, theirs) = (RootSignature::parse(text, version), dxcs_part(text, version));
        let (ours, theirs) = (ours.unwrap(), theirs.expect(text));
        assert_eq!(ours.to_part(), theirs, "{text}");
        assert_eq!(RootSignature::read(&theirs).as_ref(), Ok(&ours), "{text}");
        assert_eq!(dxcs_part(&ours.to_string(), version), Some(theirs), "{ours}");
    }
}

#[test]
fn what_dxc_refuses_is_refused_at_its_place() {
    // The place follows the caret.
    let mistakes = [
        ("CBV(b0) ^SRV(t0)", "expected `,`"),
        ("CBV(b0^", "the text ends"),
        ("DescriptorTable(^)", "an argument"),
        ("^Sampler(s0)", "expected RootFlags"),
        ("CBV(^t0)", "such as b0"),
        ("CBV(b0, ^b1)", "no place"),
        ("CBV(b0, ^offset = 1)", "no place"),
        ("CBV(b0, space = 1, ^SPACE = 1)", "twice"),
        ("CBV(b0, space = ^0x10)", "decimal"),
        ("CBV(b0, space = ^4294967296)", "32 bits"),
        ("CBV(b0, visibility = ^PIXEL)", "SHADER_VISIBILITY_PIXEL"),
        ("^RootConstants(b0)", "num32BitConstants"),
        ("RootFlags(0), ^RootFlags(0)", "twice"),
        ("RootFlags(^1)", "one of"),
        ("StaticSampler(s0, maxLOD = ^3.5e38)", "fits a float"),
        ("StaticSampler(s0, maxLOD = ^NaN)", "fits a float"),
        ("CBV(b0), ^CBV(b1, space = 4294967280)", "reserved"),
        ("SRV(t3), CBV(b0), ^DescriptorTable(SRV(t1, numDescriptors = 3))", "t3 in space 0 twice"),
        ("DescriptorTable(Sampler(s0)), ^StaticSampler(s0)", "twice"),
        ("^DescriptorTable(Sampler(s0), SRV(t0))", "mixes"),
        ("^DescriptorTable(SRV(t0, numDescriptors = 0))", "empty"),
        ("^DescriptorTable(SRV(t4294967295, numDescriptors = 2))", "too long"),
        ("^DescriptorTable(SRV(t0, numDescriptors = 3, offset = 4294967294))", "too long"),
        ("^DescriptorTable(SRV(t0, numDescriptors = unbounded), CBV(b0))", "appends"),
        ("^DescriptorTable(Sampler(s0, flags = DATA_STATIC))", "not for its kind"),
        ("^DescriptorTable(SRV(t0, flags = DATA_STATIC | DESCRIPTORS_VOLATILE))", "together"),
        ("^CBV(b0, flags = DESCRIPTORS_VOLATILE)", "not for its kind"),
        ("^CBV(b0, flags = DATA_STATIC | DATA_VOLATILE)", "more than one"),
        ("^StaticSampler(s0, mipLODBias = 16)", "mipLODBias"),
        ("^StaticSampler(s0, maxAnisotropy = 17)", "maxAnisotropy"),
    ];
    let cases = mistakes.into_iter().map(|(text, message)| (text, message, V1_1));
    for (marked, message, version) in cases.chain([("CBV(b0, flags = ^0)", "1.1", V1_0)]) {
        let text = marked.replace('^', "");
        let error = RootSignature::parse(&text, version).expect_err(marked);
        assert_eq!(Some(error.offset), marked.find('^'), "{marked}: {error}");
        assert!(error.message.contains(message), "{marked}: {error}");
        assert_eq!(dxcs_part(&text, version), None, "{marked}");
    }
}

#[test]
fn damaged_text_is_refused_or_survives_printing() {
    mutate(2000, |random| {
        let mut letters: Vec<char> = PLAIN[random.below(PLAIN.len())].chars().collect();
        let at = random.below(letters.len());
        letters[at] = ['(', ')', ',', '=', '|', ' ', '9', '-', 'é'][random.below(9)];
        let parsed = RootSignature::parse(&String::from_iter(letters), V1_1);
        parsed.map(|it| assert_eq!(RootSignature::parse(&it.to_string(), V1_1), Ok(it))).is_ok()
    });
}
