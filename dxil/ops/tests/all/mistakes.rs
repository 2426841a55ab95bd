//! Op files that must be refused, each with the right place and message.

use dxilc_ops::{Error, OpTable};
use std::fs;
use std::path::Path;

fn refusal(text: &str) -> Error {
    OpTable::standard().extended("new.td", text).err().unwrap_or_else(|| panic!("accepted: {text}"))
}

dxilc_test_listing::each_file!("dxil/ops/tests/fail", fails_where_it_says);

/// The last line of each file is a comment: a caret under the mistake, then the message.
fn fails_where_it_says(path: &Path) {
    let text = fs::read_to_string(path).unwrap();
    let (indent, message) = text.lines().last().unwrap().split_once("^ ").unwrap();
    let error = refusal(&text);
    assert_eq!(
        (error.line, error.column, error.message.as_str()),
        (text.lines().count() - 1, indent.len() + 1, message)
    );
}

#[test]
fn the_version_is_read_before_the_syntax() {
    let error = refusal("\u{feff}// dxilc-ops 2\r\n%% later syntax");
    assert_eq!((error.line, error.column), (1, 14), "{error}");
}

#[test]
fn an_error_shows_the_line_and_a_caret() {
    let error = refusal("\u{feff}// é\r\n\tdef X : /* é */ Nothing;\r\ndef Y;\r\n");
    let expected =
        "new.td:2:18: unknown class `Nothing`\n def X : /* é */ Nothing;\n                 ^";
    assert_eq!(error.to_string(), expected);
}

#[test]
fn a_long_line_is_cut_around_the_caret() {
    let shown = refusal(&format!("{}%{}", " ".repeat(100_000), "x".repeat(100_000))).to_string();
    let lines: Vec<&str> = shown.lines().collect();
    assert!(shown.len() < 1000);
    assert_eq!(lines[1].find('%'), lines[2].find('^'));
}

#[test]
fn deep_nesting_is_refused() {
    let chain = |link: &dyn Fn(usize) -> String| (1..5000).map(link).collect::<String>();
    for text in [
        format!("defvar X = {}", "[".repeat(100_000)),
        format!("defvar X = {}", "(ins ".repeat(100_000)),
        format!("defvar X = {}", "Imm<".repeat(100_000)),
        "let a = 1 in ".repeat(100_000),
        format!("class C0; {}", chain(&|n| format!("class C{n} : C{};", n - 1))),
        format!("defvar V0 = 1; {}", chain(&|n| format!("defvar V{n} = [V{}];", n - 1))),
    ] {
        assert_eq!(refusal(&text).message, "values or classes are nested too deeply");
    }
    assert!(refusal(&format!("class X {{ {}", "list<".repeat(100_000))).message.contains("a type"));
}

#[test]
fn exponential_growth_is_refused() {
    let chain = |link: &dyn Fn(usize) -> String| (1..16).map(link).collect::<String>();
    let values = chain(&|n| format!("defvar V{n} = [{}];", format!("V{},", n - 1).repeat(9)));
    let classes = chain(&|n| {
        format!("class C{n} {{ dag d = (ins {}0); }}", format!("C{}<>,", n - 1).repeat(9))
    });
    for text in [format!("defvar V0 = 1; {values}"), format!("class C0; {classes} def X : C15;")] {
        assert_eq!(refusal(&text).message, "the file expands to too many values");
    }
}
