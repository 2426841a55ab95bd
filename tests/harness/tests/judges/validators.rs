//! DXC and Microsoft's validator, on containers that DXC made.

use std::thread;

use dxilc_harness::{Dxc, Error, Wine, tools};

const PIXEL: &str = "float4 main(float x : X) : SV_Target { return sin(x); }";

/// DXC compiles this under `-Vd`, but a pixel shader may not use groupshared memory.
pub fn invalid_container(dxc: &Dxc) -> Vec<u8> {
    let source = "groupshared float shared_value[4];
        float main(uint i : I) : SV_Target { shared_value[i] = 1; return shared_value[i / 2]; }";
    dxc.compile(source, &["-T", "ps_6_0", "-Vd"]).unwrap()
}

pub fn valid_container(dxc: &Dxc) -> Vec<u8> {
    dxc.compile(PIXEL, &["-T", "ps_6_0"]).unwrap()
}

#[test]
fn dxc_tells_valid_from_invalid() {
    let dxc = Dxc::new().unwrap();
    let error = dxc.validate(&invalid_container(&dxc)).unwrap_err();
    assert!(error.to_string().contains("Thread Group Shared Memory"), "{error}");
    assert!(dxc.validate(b"").is_err());
    assert!(dxc.validate(b"not a container").is_err());
    dxc.validate(&valid_container(&dxc)).unwrap();
}

#[test]
fn dxc_compiles_for_both_targets_and_reports_errors() {
    let dxc = Dxc::new().unwrap();
    assert!(dxc.disassemble(&valid_container(&dxc)).unwrap().contains("Sin(value)"));
    tools::validate_spirv(&dxc.compile_to_spirv(PIXEL, &["-T", "ps_6_0"]).unwrap()).unwrap();
    let error = dxc.compile("void main() { x; }", &["named.hlsl", "-T", "ps_6_0"]).unwrap_err();
    assert!(error.to_string().contains("named.hlsl:1:15"), "{error}");
}

#[test]
fn dxc_serves_several_threads() {
    let dxc = Dxc::new().unwrap();
    thread::scope(|scope| {
        for number in 2..5 {
            let dxc = &dxc;
            scope.spawn(move || {
                let source = format!("uint main() : SV_Target {{ return {number}000; }}");
                let listing = dxc.disassemble(&dxc.compile(&source, &["-T", "ps_6_0"]).unwrap());
                assert!(listing.unwrap().contains(&format!("i32 {number}000)")));
            });
        }
    });
}

#[test]
fn microsofts_validator_judges_code_and_digest() {
    let (dxc, wine) = (Dxc::new().unwrap(), Wine::new().unwrap());
    let mut signed = wine.sign(&valid_container(&dxc)).unwrap();
    assert_ne!(signed[4..20], [0; 16]);
    wine.validate(&signed).unwrap();

    signed[10] ^= 1;
    assert!(wine.validate(&signed).unwrap_err().to_string().contains("digest"));
    assert!(matches!(wine.sign(&invalid_container(&dxc)), Err(Error::Rejected { .. })));
}
