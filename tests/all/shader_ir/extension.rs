//! The examples that use inkwell.

use dxilc::{Compiler, ErrorKind, Hook};

use super::run_beside;
use crate::support::{example, options, refusal};
use crate::{custom_pass, inkwell_shader};

#[test]
fn a_shader_built_with_inkwell_runs() {
    let test = "dxilc-test 1
shader compute glsl
#version 450
layout(local_size_x = 2) in;
layout(binding = 0) buffer B { vec4 n[]; };
void main() { uint i = gl_GlobalInvocationID.x; n[i] = n[i] * n[i] + 1; }
end
buffer numbers bind=0.0 f32 0..8
dispatch 1
expect numbers f32 1 2 5 10 17 26 37 50";
    run_beside(test, |_, _, options| inkwell_shader::compile(&options).unwrap());
}

#[test]
fn a_custom_pass_changes_what_is_drawn() {
    let test = "dxilc-test 1
expected-only the pass changes the result
shader fragment glsl
#version 450
layout(binding = 0) uniform U { vec4 tint; };
layout(location = 0) out vec4 color;
void main() { color = tint; }
end
buffer tint bind=0.0 f32 -3 0.25 7 inf
texture target format=rgba32f size=1x1
draw 3 targets=target
expect target f32 0 0.25 1 1";
    run_beside(test, |index, spirv, mut options| {
        options.hooks.extend((index == 1).then(custom_pass::hook));
        Compiler::new().compile(spirv, &options).unwrap()
    });
}

#[test]
fn what_a_custom_pass_leaves_is_verified() {
    let refuse = |hook| refusal(&example("scale.comp"), &options(|it| it.hooks.push(hook)));
    assert_eq!(
        refuse(Hook::before_optimizing(|_| Err("not today".into()))).to_string(),
        "not today"
    );
    let error = refuse(Hook::after_optimizing(|module| {
        module.get_context().append_basic_block(module.get_function("main").unwrap(), "");
        Ok(())
    }));
    assert!(error.kind() == ErrorKind::InvalidInput && error.to_string().contains("terminator"));
}
