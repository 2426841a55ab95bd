//! HLSL means in SPIR-V what it means in Direct3D.

use crate::reflect::Module;
use crate::{BOTH, attempt, through, translate};
use dxilc_frontends::{HlslFrontend, Severity};
use spirv::{Decoration, Op};

fn each(source: &str, check: impl Fn(&Module)) {
    for frontend in BOTH {
        println!("{frontend:?}");
        check(&Module::new(&translate("a.ps.hlsl", source, &through(frontend)).spirv));
    }
}

fn variable(module: &Module, name: &str) -> u32 {
    module.variables().find(|variable| module.name(variable.id) == name).expect(name).id
}

#[test]
fn buffers_say_what_they_are() {
    let source = "
        StructuredBuffer<uint> a; ByteAddressBuffer b; globallycoherent RWByteAddressBuffer c;
        RWStructuredBuffer<uint> d; AppendStructuredBuffer<uint> e;
        float4 main() : SV_Target { e.Append(1); return a[0] + b.Load(0) + c.Load(0) + d.IncrementCounter(); }";
    each(source, |module| {
        let facts = ["a", "b", "c", "d", "e"].map(|name| {
            let id = variable(module, name);
            let marks = [
                (Decoration::NonWritable, " t"),
                (Decoration::Coherent, " coherent"),
                (Decoration::CounterBuffer, " counter"),
            ];
            let marks = marks.into_iter().filter(|mark| module.decoration(id, mark.0).is_some());
            module.text(id, Decoration::UserTypeGOOGLE).unwrap()
                + &marks.map(|mark| mark.1).collect::<String>()
        });
        let expected = [
            "structuredbuffer t",
            "byteaddressbuffer t",
            "rwbyteaddressbuffer coherent",
            "rwstructuredbuffer counter",
            "appendstructuredbuffer counter",
        ];
        assert_eq!(facts, expected);
    });
}

#[test]
fn a_texture_read_in_two_ways_is_one_variable() {
    let source = "
        Texture2D<float> t; SamplerState s; SamplerComparisonState c;
        float compare(Texture2D<float> from) { return from.SampleCmp(c, 0.5, 0.5); }
        float4 main() : SV_Target { return t.Sample(s, 0.5) + compare(t) + t.SampleCmpLevelZero(c, 0.5, 0.5); }";
    each(source, |module| {
        assert_eq!(
            module.variables().filter(|variable| module.name(variable.id) == "t").count(),
            1
        );
    });
}

#[test]
fn remainders_keep_the_sign_of_the_dividend() {
    each(
        "float4 main(float2 f : F, int2 i : I) : SV_Target { return fmod(f.x, f.y) + i.x % i.y; }",
        |module| {
            assert!(
                module.has(Op::FRem)
                    && module.has(Op::SRem)
                    && !module.has(Op::FMod)
                    && !module.has(Op::SMod)
            );
        },
    );
}

/// The lowering of HLSL gives `FragCoord` Direct3D's w, so the front end must not invert it too.
#[test]
fn position_is_left_as_it_is() {
    each("float4 main(float4 p : SV_Position) : SV_Target { return p; }", |module| {
        assert!(!module.has(Op::FDiv))
    });
}

#[test]
fn discard_leaves_a_helper_lane() {
    each(
        "float4 main(float x : X) : SV_Target { clip(x); if (x > 1) discard; return ddx(x); }",
        |module| {
            assert!(module.has(Op::DemoteToHelperInvocation));
            assert!(!module.has(Op::Kill) && !module.has(Op::TerminateInvocation));
        },
    );
}

#[test]
fn a_non_uniform_index_is_marked() {
    let source = "Texture2D t[4];
        float4 main(uint n : N) : SV_Target { return t[NonUniformResourceIndex(n)].Load(0.xxx); }";
    each(source, |module| {
        let chain =
            module.all(Op::AccessChain).find(|chain| chain[2] == variable(module, "t")).unwrap();
        assert!(module.decoration(chain[3], Decoration::NonUniform).is_some());
    });
}

#[test]
fn the_source_takes_its_direct3d_branches() {
    let source = "
        #if defined(__spirv__) || defined(VULKAN) || __SHADER_TARGET_STAGE != __SHADER_STAGE_PIXEL
        #error wrong branch
        #endif
        uint main() : SV_Target { return __SHADER_TARGET_MAJOR * 1000 + __SHADER_TARGET_MINOR; }";
    each(source, |module| assert!(module.has_constant(6006)));
}

#[test]
fn a_uniform_loses_its_value_with_one_warning() {
    for frontend in BOTH {
        let source = "\nconst float gain = 7.5;\nfloat main() : SV_Target { return gain; }";
        let translation = translate("a.ps.hlsl", source, &through(frontend));
        assert!(!Module::new(&translation.spirv).has_constant(7.5f32.to_bits()));
        let warnings =
            translation.warnings.iter().filter(|found| found.severity == Severity::Warning);
        assert_eq!(warnings.map(|warning| warning.line).collect::<Vec<_>>(), [2], "{frontend:?}");
    }
}

#[test]
fn register_c_places_a_global() {
    each("float a; float b : register(c2); float main() : SV_Target { return a + b; }", |module| {
        let block =
            module.variables().find(|variable| module.name(variable.id) == "$Globals").unwrap().ty;
        let offset = |index| {
            module.after(Op::MemberDecorate, &[block, index, Decoration::Offset as u32]).unwrap()[0]
        };
        assert_eq!([offset(0), offset(1)], [36, 32]);
    });
}

/// Seen in DXC's DXIL, which lists the struct as an empty member at that row.
#[test]
fn a_struct_of_resources_moves_the_globals_behind_its_register() {
    let source = "struct S { Texture2D t; }; float a; S s : register(t3);
        float main() : SV_Target { return a; }";
    each(source, |module| {
        let block =
            module.variables().find(|variable| module.name(variable.id) == "$Globals").unwrap().ty;
        let offset = module.after(Op::MemberDecorate, &[block, 0, Decoration::Offset as u32]);
        assert_eq!(offset.unwrap(), [48]);
    });
}

#[test]
fn what_cannot_be_kept_is_refused() {
    for (declarations, message) in [
        ("Texture2D t : register(u0);", "`t` needs a `t` register"),
        ("Texture2D t : register(t);", "expected a register"),
        ("Texture2D t : register(t4294967295);", "too large"),
        ("cbuffer B { float x : packoffset(c0.q); }", "expected an offset"),
        ("tbuffer B { float x; }", "texture buffer"),
        ("struct S { Texture2D t; float x; }; S s[2];", "array"),
    ] {
        for frontend in BOTH {
            let source = format!("\n{declarations}\nfloat main() : SV_Target {{ return 0; }}");
            let error = attempt("a.ps.hlsl", source, &through(frontend)).unwrap_err();
            let first = &error.diagnostics[0];
            assert!(first.message.contains(message), "{error}");
            assert_eq!(
                (first.file.to_str(), first.line, &*first.source_line),
                (Some("a.ps.hlsl"), 2, declarations)
            );
        }
    }
}

#[test]
fn what_is_lacking_points_to_dxc() {
    for (name, source) in [
        (
            "a.ps.hlsl",
            "template <typename T, int N> struct S {}; template <typename T> struct S<T, 1> {};
             float main() : SV_Target { return 1; }",
        ),
        ("a.ps.hlsl", "float main() : SV_Target { RayQuery<0> query; return 1; }"),
        ("a.lib.hlsl", "[shader(\"raygeneration\")] void start() {}"),
    ] {
        let error = attempt(name, source, &through(HlslFrontend::Glslang)).unwrap_err();
        assert!(error.to_string().contains("--frontend dxc"), "{error}");
        translate(name, source, &through(HlslFrontend::Dxc));
    }
}

#[test]
fn a_missing_entry_point_or_semantic_is_an_error() {
    for frontend in BOTH {
        for (source, word) in [
            ("float other() : SV_Target { return 0; }", "entry point"),
            ("float main(float x) : SV_Target { return x; }", "semantic"),
        ] {
            let error = attempt("a.ps.hlsl", source, &through(frontend)).unwrap_err();
            assert!(error.to_string().contains(word), "{error}");
        }
    }
}
