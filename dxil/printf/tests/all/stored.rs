//! Tables and buffers, as `docs/printf.md` lays them out.

use crate::formats::scalar;
use dxilc_printf::{Format, Log, Table, ValueKind};

pub fn format() -> Format {
    let mut format = Format::parse("%u is %f").unwrap();
    format.fit(&[scalar(ValueKind::Int), scalar(ValueKind::Double)]).unwrap();
    format
}

pub fn table() -> Table {
    let mut table = Table::default();
    table.add(&format(), "a.comp", 8).unwrap();
    table
}

/// Prints `number is 1.000000`.
pub fn message(number: u32, line: u32) -> [u32; 7] {
    let id = format().id();
    [7, id as u32, (id >> 32) as u32, line, number, 0, 0x3ff0_0000]
}

pub fn buffer(parts: &[&[u32]]) -> Vec<u8> {
    parts.concat().into_iter().flat_map(u32::to_le_bytes).collect()
}

fn lines(table: &Table, parts: &[&[u32]]) -> Vec<String> {
    let buffer = buffer(parts);
    let log = Log::new(table, &buffer).unwrap();
    log.map(|message| message.map_or_else(|error| error, |it| it.to_string())).collect()
}

#[test]
fn the_manuals_table_is_read_and_written() {
    let manual = include_str!("../../../../docs/printf.md");
    let json = manual.split("```json").nth(1).unwrap().split("```").next().unwrap();
    assert_eq!(Table::from_json(json).unwrap(), table());
    assert_eq!(Table::from_json(&table().to_json()).unwrap(), table());

    let refusal = |from, to| Table::from_json(&json.replace(from, to)).unwrap_err();
    assert!(refusal("\"version\": 1", "\"version\": 2").contains("version 2"));
    assert!(refusal(" is ", " was ").contains("the id is not"));
    assert!(refusal("[1]", "[0]").contains("value 0 is no float"));
}

#[test]
fn a_line_finds_its_file_unless_two_share_it() {
    let (mut table, mut other) = (table(), Table::default());
    for (file, line) in [("a.comp", 8), ("b.comp", 9), ("c.comp", 9)] {
        other.add(&format(), file, line).unwrap();
    }
    table.merge(&other).unwrap();
    assert_eq!(
        lines(&table, &[&[21, 0, 1, 0], &message(1, 8), &message(2, 9), &message(3, 0)]),
        ["a.comp:8: 1 is 1.000000", "line 9: 2 is 1.000000", "3 is 1.000000"]
    );
}

#[test]
fn what_an_earlier_run_left_is_not_read() {
    let (new, old) = (message(1, 0), message(2, 0));
    assert_eq!(lines(&table(), &[&[0; 4], &old]), [""; 0]);
    assert_eq!(lines(&table(), &[&[7, 0, 1, 0], &new, &old]), ["1 is 1.000000"]);
    assert_eq!(lines(&table(), &[&[99, 1, 1, 0], &new, &[0], &old]), ["1 is 1.000000"]);
}

#[test]
fn damage_is_reported_with_its_place() {
    let good = message(1, 0);
    let short = [&[4], &good[1..4]].concat();
    assert_eq!(
        lines(&table(), &[&[22, 0, 1, 0], &[4, 5, 0, 0], &short, &good, &good[..5]]),
        [
            "the message at byte 16: its format 0000000000000005 is in no table",
            "the message at byte 32: its length does not fit its format",
            "1 is 1.000000",
            "the message at byte 76: the buffer is cut short or damaged here",
        ]
    );
    let refusal = |words: &[u32]| Log::new(&table(), &buffer(&[words])).unwrap_err();
    assert!(refusal(&[0, 0, 2, 0]).contains("version 2"));
    assert!(refusal(&[0, 0, 1]).contains("too small"));
}
