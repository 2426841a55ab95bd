//! What formats are taken, and how their values are spelled.

use dxilc_harness::suite::Random;
use dxilc_printf::{Format, ValueKind, ValueType};
use std::process::Command;

pub fn scalar(kind: ValueKind) -> Option<ValueType> {
    Some(ValueType { kind, components: 1 })
}

fn double(format: &str, value: f64) -> String {
    let mut format = Format::parse(format).unwrap();
    format.fit(&[scalar(ValueKind::Double)]).unwrap();
    format.render([value.to_bits() as u32, (value.to_bits() >> 32) as u32]).unwrap()
}

/// Compares with coreutils' `printf`, which hands each specifier to the C library.
fn compare(format: &str, cases: impl Iterator<Item = (String, String)>) {
    let (arguments, ours): (Vec<_>, Vec<_>) = cases.unzip();
    let mut command = Command::new("printf");
    let output = command.env("LC_ALL", "C").arg(format!("{format}\n")).args(&arguments).output();
    let theirs = String::from_utf8(output.unwrap().stdout).unwrap();
    assert_eq!(theirs.lines().count(), ours.len());
    for ((argument, ours), theirs) in arguments.iter().zip(ours).zip(theirs.lines()) {
        assert_eq!(ours, theirs, "{format} of {argument}");
    }
}

const FIELDS: [&str; 9] = ["", "14", "014", ".0", ".", ".1", "016.3", "12.9", ".40"];

#[test]
fn floats_are_spelled_as_in_c() {
    let mut random = Random(1);
    let mut values =
        vec![0.0, -0.0, 0.5, 1.5, 2.5, 0.125, 9.9999995, 999999.5, 1e5, 1e6, 1e-4, 9.9999e-5];
    values.extend([f64::MAX, f64::MIN_POSITIVE, 5e-324, f64::INFINITY, -f64::INFINITY, f64::NAN]);
    values.extend((0..60).map(|_| f64::from_bits(random.bits())));
    values.extend((0..60).map(|_| random.below(1 << 24) as f64 / 4096.0 - 2048.0));
    for field in FIELDS {
        for conversion in "eEfFgG".chars() {
            let format = format!("%{field}{conversion}");
            // `%a` is exact, so this checks it as well.
            compare(&format, values.iter().map(|&it| (double("%a", it), double(&format, it))));
        }
    }
}

#[test]
fn integers_are_spelled_as_in_c() {
    let values = [0, 1, 255, 1 << 31, u32::MAX, 123_456_789];
    for field in FIELDS {
        for conversion in "diuoxX".chars() {
            let text = format!("%{field}{conversion}");
            let format = Format::parse(&text).unwrap();
            let spell = |value: u32| match conversion {
                'd' | 'i' => (value as i32).to_string(),
                _ => value.to_string(),
            };
            compare(&text, values.into_iter().map(|it| (spell(it), format.render([it]).unwrap())));
        }
    }
}

#[test]
fn hexadecimal_floats_round_to_even() {
    for (format, value, text) in [
        ("%a", 1.0, "0x1p+0"),
        ("%A", -0.1, "-0X1.999999999999AP-4"),
        ("%a", 5e-324, "0x0.0000000000001p-1022"),
        ("%.0a", 1.5, "0x2p+0"),
        ("%.1a", 1.03125, "0x1.0p+0"),
        ("%.1a", 1.09375, "0x1.2p+0"),
        ("%012.2a", -3.0, "-0x001.80p+1"),
        ("%.15a", 0.0, "0x0.000000000000000p+0"),
    ] {
        assert_eq!(double(format, value), text);
    }
}

#[test]
fn percent_signs_stay_apart_from_specifiers() {
    let format = Format::parse("%%%d%%%%d é%3v2u%%").unwrap();
    assert_eq!(format.render([1, 2, 3]).unwrap(), "%1%%d é  2,   3%");
    assert_eq!((format.render([1, 2]), format.render([1, 2, 3, 4])), (None, None));
}

#[test]
fn a_bad_specifier_is_shown() {
    for (format, start) in [
        ("a %s b", "`%s`: shaders have no strings"),
        ("%c", "`%c`: shaders have no"),
        ("%.*f", "`%.*`: a width or precision must"),
        ("%-4d", "`%-`: the only flag"),
        ("100% sure", "`% `: the only flag"),
        ("%lf", "`%l`: only `ld`"),
        ("%llu", "`%l`: only `ld`"),
        ("%v5f", "`%v5`: a vector has"),
        ("%v2p", "`%v2p`: there are no vectors"),
        ("%é", "`%é`: there is no such"),
        ("50%", "`%`: the format ends"),
        ("%99999999999999999999d", "`%9999`: a width or precision is at most"),
        (&"%d".repeat(256), "the format has more than 255"),
    ] {
        let error = Format::parse(format).unwrap_err();
        assert!(error.starts_with(start), "{format}: {error}");
    }
}

#[test]
fn each_conversion_takes_its_own_types() {
    use ValueKind::*;
    for (format, taken) in [
        ("%x", &[Int][..]),
        ("%ul", &[Int64]),
        ("%g", &[Float, Double]),
        ("%p", &[Int64, Address]),
        ("%v2f", &[]),
    ] {
        let fits = |values: &[_]| Format::parse(format).unwrap().fit(values).is_ok();
        for kind in [Int, Int64, Float, Double, Address] {
            assert_eq!(fits(&[scalar(kind), None]), taken.contains(&kind), "{format} {kind:?}");
        }
        assert!(!fits(&[]) && !fits(&[None]));
    }
}
