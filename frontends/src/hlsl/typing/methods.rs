//! The methods of resources.

use super::{Steps, Typed, buffers, needs_dxc, textures};
use crate::hlsl::tree::{Expr, Form, Object, Type};

pub use textures::texel;

/// `stated` is the type in angle brackets after the name.
pub fn call(
    target: &Expr,
    object: &Object,
    (name, stated): (&str, Option<&Type>),
    arguments: &[Expr],
) -> Typed<Expr> {
    let mut steps = Steps::default();
    let target = steps.value(target.clone());
    let result = match object.form {
        Form::Raw => buffers::raw(steps, &target, object, (name, stated), arguments)?,
        _ if stated.is_some() => None,
        Form::Structured => buffers::structured(steps, &target, object, name, arguments)?,
        Form::Image(_) if name.starts_with("GatherRaw") || name.starts_with("WriteSampler") => {
            return Err(needs_dxc(format_args!("`{name}`")));
        }
        Form::Image(image) => textures::method(steps, &target, object, image, name, arguments)?,
        _ => None,
    };
    let count = arguments.len();
    result.ok_or_else(|| format!("`{}` has no method `{name}` of {count} arguments", target.ty))
}
