//! Damaged formats, tables and buffers give an error or a result, and never a panic.

use crate::stored::{buffer, message, table};
use dxilc_harness::suite::{self, Random};
use dxilc_printf::{Format, Log, Table};

/// Runs `take` on damaged copies. It says whether it took one, and both answers must occur.
fn mutate(original: &[u8], likely: &[u8], mut take: impl FnMut(&[u8], &mut Random) -> bool) {
    suite::mutate(3000, |random| {
        let mut bytes = original.to_vec();
        for _ in 0..=random.below(4) {
            let (at, byte) = (random.below(bytes.len()), likely[random.below(likely.len())]);
            match random.below(8) {
                0 => bytes.truncate(at + 1),
                1 if bytes.len() > 1 => _ = bytes.remove(at),
                2 | 3 => bytes.insert(at, byte),
                4 => bytes[at] = random.bits() as u8,
                _ => bytes[at] = byte,
            }
        }
        take(&bytes, random)
    });
}

#[test]
fn formats() {
    let original = "%d %08.3v2f é %% %lu %v3ul %.2a %12G %p %.0e";
    mutate(original.as_bytes(), b"%%0129.vvluxdaefgp", |bytes, random| {
        let Ok(format) = Format::parse(&String::from_utf8_lossy(bytes)) else { return false };
        assert!(format.render((0..format.value_words()).map(|_| random.bits() as u32)).is_some());
        let mut table = Table::default();
        table.add(&format, "a", 1).unwrap();
        assert_eq!(Table::from_json(&table.to_json()).unwrap(), table);
        true
    });
}

#[test]
fn tables() {
    mutate(table().to_json().as_bytes(), b"019 \",[]{}%f", |bytes, _| {
        let Ok(table) = Table::from_json(&String::from_utf8_lossy(bytes)) else { return false };
        assert_eq!(Table::from_json(&table.to_json()).unwrap(), table);
        true
    });
}

#[test]
fn buffers() {
    let table = table();
    let original = buffer(&[&[21, 0, 1, 0], &message(1, 8), &message(2, 0), &message(3, 8)]);
    mutate(&original, &[0, 0, 1, 3, 4, 7, 14, 128, 255], |bytes, _| {
        let Ok(log) = Log::new(&table, bytes) else { return false };
        // Each message takes 16 bytes, as does the header, and one error may end the list.
        let messages: Vec<_> = log.take(bytes.len()).collect();
        assert!(messages.len() <= bytes.len() / 16);
        messages.iter().all(Result::is_ok)
    });
}
