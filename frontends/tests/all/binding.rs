//! What a Direct3D 12 program binds by, against DXC's DXIL from the same source.
//!
//! In the files of `tests/hlsl`, a line `// check FLAGS` asks for one comparison with each front
//! end, and `// check-dxc FLAGS` for one with DXC's alone.

use crate::reflect::{Module, Variable, string};
use crate::{BOTH, through, translate};
use dxilc_frontends::{HlslFrontend, Profile, UNASSIGNED_REGISTER};
use dxilc_harness::suite::{DXC, compile};
use spirv::{Decoration, Op, StorageClass};
use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

/// The rows of the first table with this title in DXC's listing, split into words.
fn table<'a>(listing: &'a str, title: &str) -> Vec<Vec<&'a str>> {
    let Some((_, rest)) = listing.split_once(&format!("; {title}:\n")) else { return vec![] };
    let rows = rest.lines().skip(3).map(|line| line.split_whitespace().skip(1).collect::<Vec<_>>());
    rows.take_while(|row| row.len() > 2).collect()
}

/// Each resource as `name t3,space1`, after assigning registers as the compiler does.
fn used_registers(module: &Module, used: &[Variable]) -> BTreeSet<String> {
    let place = |variable: &Variable| {
        let class = match &module.text(variable.id, Decoration::UserTypeGOOGLE).unwrap()[..2] {
            "cb" => "cb",
            "sa" => "s",
            "rw" | "ap" | "co" => "u",
            _ => "t",
        };
        let number = |decoration| module.number(variable.id, decoration).unwrap();
        (
            class,
            number(Decoration::DescriptorSet),
            number(Decoration::Binding),
            module.element(variable.ty).1,
        )
    };
    let mut taken: Vec<_> =
        used.iter().map(place).filter(|place| place.2 != UNASSIGNED_REGISTER).collect();
    let mut registers = BTreeSet::new();
    for variable in used {
        let (class, space, mut first, count) = place(variable);
        if first == UNASSIGNED_REGISTER {
            let is_free = |first: &u32| {
                taken.iter().all(|other| {
                    (other.0, other.1) != (class, space)
                        || other.2 >= first + count
                        || other.2 + other.3 <= *first
                })
            };
            first = (0..).find(is_free).unwrap();
            taken.push((class, space, first, count));
        }
        let space = if space == 0 { String::new() } else { format!(",space{space}") };
        registers.insert(format!("{} {class}{first}{space}", module.name(variable.id)));
    }
    registers
}

/// Each member's name and offset. A matrix's name has its order in front, in HLSL's terms.
fn members(module: &Module, ty: u32, base: u32, found: &mut BTreeSet<(String, u32)>) {
    let ty = module.element(ty).0;
    for (index, &member) in (0..).zip(module.after(Op::TypeStruct, &[ty]).unwrap_or_default()) {
        let decoration = |decoration: Decoration| {
            module.after(Op::MemberDecorate, &[ty, index, decoration as u32])
        };
        let offset = base + decoration(Decoration::Offset).unwrap()[0];
        let order = match (decoration(Decoration::MatrixStride), decoration(Decoration::RowMajor)) {
            (None, _) => "",
            (_, Some(_)) => "column_major ",
            (_, None) => "row_major ",
        };
        let name = string(module.after(Op::MemberName, &[ty, index]).unwrap_or_default());
        found.insert((format!("{order}{name}"), offset));
        members(module, member, offset, found);
    }
}

fn check_layout(module: &Module, variable: Variable, listing: &str, context: &str) {
    let name = module.name(variable.id);
    let titles = [format!("; cbuffer {name}\n"), format!("; Resource bind info for {name}\n")];
    let Some((_, rest)) = titles.iter().find_map(|title| listing.split_once(title)) else { return };
    let mut ours = BTreeSet::new();
    members(module, variable.ty, 0, &mut ours);
    for line in rest.lines().take_while(|line| *line != "; }") {
        let Some((declaration, numbers)) = line.split_once("; Offset:") else { continue };
        if let Some((_, size)) = numbers.split_once("Size:") {
            let block = module.after(Op::TypeStruct, &[module.element(variable.ty).0]).unwrap();
            if module.after(Op::TypeRuntimeArray, &block[..1]).is_some() {
                assert_eq!(
                    module.number(block[0], Decoration::ArrayStride),
                    size.trim().parse().ok(),
                    "{context}: {name}"
                );
            }
            continue;
        }
        let words: Vec<&str> =
            declaration.split([' ', ';']).filter(|word| !word.is_empty()).collect();
        let member = words.last().unwrap().split('[').next().unwrap();
        let order =
            if words[0].ends_with("_major") { format!("{} ", words[0]) } else { String::new() };
        let theirs = (format!("{order}{member}"), numbers.trim().parse().unwrap());
        // DXC wraps a `ConstantBuffer` in a struct of the same name.
        assert!(
            ours.contains(&theirs) || member == name,
            "{context}: {name} lacks {theirs:?}: {ours:?}"
        );
    }
}

/// Each location's semantic, index and component count, in the order of the locations.
fn signature(module: &Module, class: StorageClass, per_vertex: bool) -> Vec<(String, u32, usize)> {
    let mut rows = vec![];
    for variable in module.variables().filter(|variable| variable.class == class) {
        let Some(location) = module.number(variable.id, Decoration::Location) else { continue };
        if module.decoration(variable.id, Decoration::Patch).is_some() {
            continue;
        }
        let semantic = module.text(variable.id, Decoration::UserSemantic).unwrap();
        let name = semantic.trim_end_matches(|c: char| c.is_ascii_digit());
        let first: u32 = semantic[name.len()..].parse().unwrap_or(0);
        let ty = if per_vertex {
            module.after(Op::TypeArray, &[variable.ty]).unwrap()[0]
        } else {
            variable.ty
        };
        let (ty, count) = module.element(ty);
        let (vector, columns) =
            module.after(Op::TypeMatrix, &[ty]).map_or((ty, 1), |matrix| (matrix[0], matrix[1]));
        let width = module.after(Op::TypeVector, &[vector]).map_or(1, |vector| vector[1] as usize);
        rows.extend(
            (0..count * columns).map(|row| (location + row, (name.to_owned(), first + row, width))),
        );
    }
    rows.sort();
    assert!(rows.windows(2).all(|pair| pair[0].0 != pair[1].0), "locations overlap: {rows:?}");
    rows.into_iter().map(|row| row.1).collect()
}

fn check(source: &str, flags: &[&str], frontend: HlslFrontend, listing: &str) {
    let context = &format!("{frontend:?} {flags:?}");
    let value = |flag| flags.iter().position(|found| *found == flag).map(|at| flags[at + 1]);
    let profile: Profile = value("-T").unwrap().parse().unwrap();
    let mut options = through(frontend);
    (options.stage, options.model) = (Some(profile.stage), Some(profile.model));
    options.entry = value("-E").map(String::from);
    options.row_major = flags.contains(&"-Zpr");
    options.enable_16bit_types = flags.contains(&"-enable-16bit-types");
    let module = &Module::new(&translate("test.hlsl", source, &options).spirv);

    let bindings = table(listing, "Resource Bindings");
    let theirs: BTreeSet<_> = bindings
        .iter()
        .map(|row| format!("{} {}", row[0], row[5].trim_end_matches("unbounded")))
        .collect();
    let is_used = |variable: &Variable| {
        module.decoration(variable.id, Decoration::UserTypeGOOGLE).is_some()
            && bindings.iter().any(|row| row[0] == module.name(variable.id))
    };
    let used: Vec<Variable> = module.variables().filter(is_used).collect();
    assert_eq!(used_registers(module, &used), theirs, "{context}");
    used.iter().for_each(|&variable| check_layout(module, variable, listing, context));

    let prefix = &value("-T").unwrap()[..2];
    for (title, class, per_vertex) in [
        ("Input signature", StorageClass::Input, ["hs", "ds", "gs"].contains(&prefix)),
        ("Output signature", StorageClass::Output, prefix == "hs"),
    ] {
        let mut rows = table(listing, title);
        rows.retain(|row| ["NONE", "TARGET"].contains(&row[4]));
        let mut theirs: Vec<_> = rows
            .iter()
            .map(|row| (row[0].to_owned(), row[1].parse().unwrap(), row[2].len()))
            .collect();
        let mut ours = signature(module, class, per_vertex);
        // Between stages DXC packs several elements into one register.
        if !matches!((prefix, class), ("vs", StorageClass::Input) | ("ps", StorageClass::Output)) {
            ours.sort();
            theirs.sort();
        }
        assert_eq!(ours, theirs, "{context}: {title}");
    }
}

dxilc_test_listing::each_file!("frontends/tests/hlsl", check_file);

fn check_file(path: &Path) {
    let source = fs::read_to_string(path).unwrap();
    let checks: Vec<&str> =
        source.lines().filter_map(|line| line.strip_prefix("// check")).collect();
    assert!(!checks.is_empty());
    for line in checks {
        let (suffix, flags) = line.split_once(' ').unwrap();
        let listing = DXC.disassemble(&compile(&source, flags)).unwrap();
        let flags: Vec<&str> = flags.split(' ').collect();
        for &frontend in &BOTH[usize::from(suffix == "-dxc")..] {
            check(&source, &flags, frontend, &listing);
        }
    }
}
