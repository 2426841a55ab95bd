//! Keeps one input for each kind of panic and goes on, where libFuzzer would stop at the first.

use std::cell::{Cell, RefCell};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::Path;
use std::{fs, panic};

thread_local! {
    /// The first panic of this execution, even if the library caught it.
    static PANIC: RefCell<Option<String>> = const { RefCell::new(None) };
    static EXECUTIONS: Cell<u64> = const { Cell::new(0) };
}

pub fn note_panics() {
    panic::set_hook(Box::new(|panic| {
        PANIC.with_borrow_mut(|first| _ = first.get_or_insert_with(|| panic.to_string()));
    }));
}

pub fn keep(folder: &Path, input: &[u8], read: crate::readers::Reader) {
    EXECUTIONS.set(EXECUTIONS.get() + 1);
    PANIC.take();
    let _ = panic::catch_unwind(|| read(input));
    let Some(report) = PANIC.take() else { return };
    let (place, message) = report.split_once('\n').unwrap_or((&report, ""));
    let words: String = message.chars().filter(|it| !it.is_ascii_digit()).take(110).collect();
    let kind = BuildHasherDefault::<DefaultHasher>::new().hash_one((place, words));
    let path = folder.join(format!("panic-{:08x}", kind as u32));
    if fs::metadata(&path).is_ok_and(|kept| kept.len() <= input.len() as u64) {
        return;
    }
    eprintln!("execution {} gives {}", EXECUTIONS.get(), path.display());
    fs::write(&path, input).unwrap();
    fs::write(path.with_extension("txt"), report + "\n").unwrap();
}
