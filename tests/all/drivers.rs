//! Shapes that are valid, but that a driver or another reader of DXIL is known to get wrong.

use dxilc::{Optimization, Output, ShaderModel};

use crate::support::*;

fn at_every_level(spirv: &[u32], check: impl Fn(&str)) {
    for level in [Optimization::O0, Optimization::O1, Optimization::O2, Optimization::O3] {
        check(&listing(&compile_with(spirv, &options(|it| it.optimization = level))));
    }
}

fn with_model(spirv: &[u32], model: ShaderModel) -> Output {
    compile_with(spirv, &options(|it| it.shader_model = Some(model)))
}

#[test]
fn a_module_names_its_producer() {
    at_every_level(&example("triangle.frag"), |listing| {
        assert!(listing.contains("!llvm.ident = "), "{listing}");
        assert!(listing.contains(concat!("!{!\"dxilc ", env!("CARGO_PKG_VERSION"))), "{listing}");
    });
}

#[test]
fn no_phi_has_itself_as_a_value() {
    let source = "#version 450
        layout(binding = 0) buffer Data { uint count; vec4 data; };
        void main() {
            vec4 v = data;
            for (uint i = 0; i < count; i++) v.xy = v.yx * v.z + v.w;
            data = v;
        }";
    at_every_level(&glsl("comp", source), |listing| {
        let phis: Vec<_> = listing.lines().filter_map(|line| line.split_once(" = phi ")).collect();
        assert!(!phis.is_empty());
        for (name, values) in phis {
            assert!(!values.contains(&format!("[ {},", name.trim())), "{listing}");
        }
    });
}

#[test]
fn no_branch_tests_a_negation() {
    let source = "#version 450
        layout(local_size_x = 4) in;
        layout(binding = 0) buffer Data { uint values[]; };
        void main() {
            uint i = gl_LocalInvocationIndex, v = values[i];
            bool wanted = v != 7;
            if (!wanted) return;
            values[i] = v * 5 + i;
        }";
    at_every_level(&glsl("comp", source), |listing| {
        assert!(listing.contains("br i1") && !listing.contains("xor i1"), "{listing}");
    });
}

#[cfg(feature = "pipelines")]
#[test]
fn paths_that_cross_are_nested_only_as_a_workaround() {
    let source = "#version 450
        layout(binding = 0) buffer Data { uint a, b, c, d; };
        void main() {
            bool found = false;
            if (a == 1) { c++; found = b == 2; }
            if (found) d = 1; else c = a;
        }";
    let spirv = glsl("comp", source);
    for no_workarounds in [false, true] {
        let options = options(|it| {
            it.optimization = Optimization::Pipeline(dxilc::Pipeline::new("jump-threading"));
            it.no_workarounds = no_workarounds;
        });
        // The structurizer brings back the flag that was threaded away.
        let code = code(compile_with(&spirv, &options).bytes());
        assert_eq!(code.contains("phi i1"), !no_workarounds, "{code}");
    }
}

#[test]
fn an_array_of_structs_is_an_array_for_each_scalar() {
    let source = "#version 450
        struct Joint { vec4 place, turn; };
        layout(binding = 0) buffer Data { uint count, pick; vec4 result; Joint given[24]; };
        void main() {
            Joint joints[24] = given;
            for (uint i = 0; i < count; i++) joints[i].turn.x = float(i);
            result = joints[pick].place + joints[pick].turn;
        }";
    at_every_level(&glsl("comp", source), |listing| {
        assert_eq!(listing.matches("alloca [24 x float]").count(), 8, "{listing}");
        assert_eq!(listing.matches("alloca").count(), 8, "{listing}");
    });
}

#[test]
fn maximal_reconvergence_counts_helper_lanes() {
    let shader = |mode: &str| {
        let source = format!(
            "#version 450
            #extension GL_EXT_maximal_reconvergence : require
            #extension GL_KHR_shader_subgroup_arithmetic : require
            layout(location = 0) in float height;
            layout(location = 0) out vec4 color;
            void main() {mode} {{ color = vec4(subgroupAdd(1.0), dFdx(height), 0, 1); }}"
        );
        glsl("frag", &source)
    };
    let counts = |output: &Output| listing(output).contains("\"waveops-include-helper-lanes\"");
    let maximal = shader("[[maximally_reconverges]]");
    for output in [compile(&maximal), with_model(&maximal, ShaderModel::V6_7)] {
        assert!(counts(&output) && output.warnings().is_empty());
    }
    let older = with_model(&maximal, ShaderModel::V6_6);
    assert!(!counts(&older) && older.warnings()[0].to_string().contains("6.7"));
    assert!(!counts(&with_model(&shader(""), ShaderModel::V6_7)));
}

#[test]
fn a_level_query_shares_the_shadow_sampler_or_warns() {
    let source = "#version 450
        layout(binding = 1) uniform sampler2DShadow shadows;
        layout(location = 0) in vec3 place;
        layout(location = 0) out vec3 color;
        void main() { color = vec3(texture(shadows, place), textureQueryLod(shadows, place.xy)); }";
    let spirv = glsl("frag", source);
    let output = compile(&spirv);
    assert_eq!(registers(output.bytes()), ["s1 space0", "t1 space0"]);
    assert!(output.warnings().is_empty());
    let older = with_model(&spirv, ShaderModel::V6_0);
    assert_eq!(registers(older.bytes()).len(), 3);
    assert!(older.warnings().iter().any(|it| it.to_string().contains("level query")));
}
