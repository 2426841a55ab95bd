//! The code that appends a message to the buffer of debug printf. `docs/printf.md` has the layout.

use crate::{Access, Binding, Emitter, Interface, Intrinsic, Resource, ResourceKind};
use dxilc_llvm_glue::{IntPredicate, Opcode, Value};
use dxilc_printf::{Format, layout};

/// What becomes of a shader's calls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Printf {
    #[default]
    Strip,
    Buffer,
    /// Calls [`INTRINSICS`].
    Op,
}

/// One starts a message, and each call of the other gives four words of it. An op file has their rules.
pub const INTRINSICS: [&str; 2] = ["debug.printf.begin", "debug.printf.values"];

/// Builds what the second argument builds, for the lanes in which the first is true.
pub type When<'a, 'c> = &'a dyn Fn(Value<'c>, &dyn Fn());

/// The words before a message's values.
pub fn header(format: &Format, line: u32) -> [u32; layout::MESSAGE_HEADER_WORDS as usize] {
    let (id, length) = (format.id(), layout::MESSAGE_HEADER_WORDS + format.value_words() as u32);
    [length, id as u32, (id >> 32) as u32, line]
}

/// The arguments of the second intrinsic, for each of its calls.
pub fn in_fours<'c>(
    emitter: &Emitter<'_, 'c>,
    token: Value<'c>,
    values: &[Value<'c>],
) -> Vec<[Value<'c>; 6]> {
    let arguments = |(four, first): (&[Value<'c>], u32)| {
        let mut arguments = [emitter.word(0); 6];
        arguments[..2].copy_from_slice(&[token, emitter.word(first)]);
        arguments[2..][..four.len()].copy_from_slice(four);
        arguments
    };
    values.chunks(4).zip((0..).step_by(4)).map(arguments).collect()
}

/// The buffer's number, which it is given if it has none.
pub fn resource(interface: &mut Interface) -> u32 {
    let resources = &mut interface.resources;
    let known = resources.iter().position(|resource| resource.binding == Binding::Printf);
    known.unwrap_or_else(|| {
        let buffer = Resource::new("printf_buffer", Binding::Printf, ResourceKind::Buffer);
        resources.push(Resource { access: Access::ReadWrite, ..buffer });
        resources.len() - 1
    }) as u32
}

/// Helper lanes need no test: Direct3D drops their stores and atomics.
pub fn append<'c>(
    emitter: &Emitter<'_, 'c>,
    buffer: u32,
    message: &[Value<'c>],
    when: When<'_, 'c>,
) {
    let (word, unused) = (|value| emitter.word(value), emitter.i32.undef());
    let with = |opcode, value, constant| emitter.binary(opcode, value, word(constant));
    let call = |intrinsic, arguments: &[Value<'c>]| {
        let resource = [word(buffer), word(0), emitter.boolean(false)];
        emitter.intrinsic(intrinsic, &[&resource, arguments].concat())
    };
    let atomic =
        |intrinsic, at, value| call(intrinsic, &[word(4 * at), unused, unused, word(value)]);
    let store = |at, words: &[Value<'c>]| {
        let [x, y, z, w] = std::array::from_fn(|at| words.get(at).copied().unwrap_or(unused));
        let count = word(words.len() as u32);
        call(Intrinsic::BufferStore, &[with(Opcode::Shl, at, 2), unused, x, y, z, w, count]);
    };

    let length = message.len() as u32;
    store(word(layout::VERSION_AT), &[word(layout::VERSION)]);
    let before = atomic(Intrinsic::AtomicAdd, layout::REQUESTED, length);
    let start = with(Opcode::Add, before, layout::HEADER_WORDS);
    let capacity =
        with(Opcode::LShr, emitter.extract(call(Intrinsic::Dimensions, &[unused]), 0), 2);
    let ends = |how, words| emitter.compare_ints(how, with(Opcode::Add, start, words), capacity);
    when(ends(IntPredicate::ULE, length), &|| {
        for (four, first) in message.chunks(4).zip((0..).step_by(4)) {
            store(if first == 0 { start } else { with(Opcode::Add, start, first) }, four);
        }
    });
    when(ends(IntPredicate::UGT, length), &|| {
        atomic(Intrinsic::AtomicAdd, layout::DROPPED, 1);
        atomic(Intrinsic::AtomicUMin, layout::REQUESTED, layout::MOST_REQUESTED);
        // The first message that does not fit marks the end, so that a host clears only the header.
        when(ends(IntPredicate::ULE, 1), &|| store(start, &[word(0)]));
    });
}
