//! The example of each engine's conventions gives what that engine binds by.

use dxilc::Compiler;

use crate::support::{DXC, example, glsl, judge, registers};
use crate::{librashader, sdl_gpu};

#[test]
fn librashader_needs_no_runtime_data() {
    let mut compiler = Compiler::new();
    let fragment = librashader::compile(&mut compiler, &example("triangle.frag")).unwrap();
    judge(&fragment);
    assert_eq!(registers(&fragment), ["b1 space0", "s1 space0", "t1 space0"]);

    let source = "#version 450
        layout(binding = 0) uniform U { mat4 mvp; };
        layout(location = 0) in vec4 position;
        void main() { gl_Position = mvp * position + float(gl_VertexIndex); }";
    let vertex = librashader::compile(&mut compiler, &glsl("vert", source)).unwrap();
    judge(&vertex);
    assert_eq!(registers(&vertex), ["b0 space0"]);
    assert!(DXC.disassemble(&vertex).unwrap().contains(r#"!{!"vs", i32 6, i32 0}"#));
}

#[test]
fn sdl_reads_through_srvs_and_raw_buffers() {
    let source = "#version 450
        layout(local_size_x = 8) in;
        layout(set = 0, binding = 0) uniform sampler2D sampled;
        layout(set = 0, binding = 1, rgba8) readonly uniform image2D stored;
        layout(set = 0, binding = 2) readonly buffer In { vec4 read[]; };
        layout(set = 1, binding = 0, rgba8) writeonly uniform image2D target;
        layout(set = 1, binding = 1) buffer Out { vec4 written[]; };
        layout(set = 2, binding = 0) uniform U { ivec2 at; };
        void main() {
            written[0] = read[0] + textureLod(sampled, vec2(at), 0);
            imageStore(target, at, imageLoad(stored, at));
        }";
    let (container, counts) =
        sdl_gpu::compile(&mut Compiler::new(), &glsl("comp", source)).unwrap();
    judge(&container);
    let expected =
        ["b0 space2", "s0 space0", "t0 space0", "t1 space0", "t2 space0", "u0 space1", "u1 space1"];
    assert_eq!(registers(&container), expected);
    let one_of_each = sdl_gpu::Counts {
        samplers: 1,
        read_only_storage_textures: 1,
        read_only_storage_buffers: 1,
        read_write_storage_textures: 1,
        read_write_storage_buffers: 1,
        uniform_buffers: 1,
    };
    assert_eq!(counts, one_of_each);
}
