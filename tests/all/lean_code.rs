//! Each file under `tests/lean` says how many operations it may have at the default level.

use std::path::Path;

use dxilc_inspect::{Shader, operations};
use dxilc_ops::OpTable;

use crate::folder::{Folder, assert_has};

fn check(path: &Path) {
    let (text, folder) = (std::fs::read_to_string(path).unwrap(), Folder::new());
    let limit = |key| text.lines().find_map(|line| line.strip_prefix(key)?.parse::<u64>().ok());
    let name = path.file_name().unwrap().to_str().unwrap();
    folder.write(name, &text);
    folder.run(&format!("{name} -o out.dxil"), 0);
    let listing = folder.listing("out.dxil");
    let count =
        operations(&Shader::open(&folder.read("out.dxil")).unwrap().module, OpTable::standard());
    assert!(count <= limit("// operations: ").unwrap(), "{count}:\n{listing}");
    if let Some(limit) = limit("// in the last loop: ") {
        let last =
            listing.split("; <label>").filter(|block| block.contains(" = phi ")).last().unwrap();
        let count = last.lines().filter(|line| line.starts_with("  ")).count() as u64;
        assert!(count <= limit, "{count}:\n{listing}");
    }
}

dxilc_test_listing::each_file!("tests/lean", check);

#[test]
fn remarks_have_lines_and_change_no_byte() {
    let folder = Folder::new();
    folder.write("a.comp", include_str!("../lean/invariant_load_past_store.comp"));
    for (flags, remark) in [
        ("-O2", "a.comp:10: note: hoist-invariants: "),
        ("--passes function(loop-mssa(loop-rotate,licm))", "a.comp:10: note: licm: hoisting call"),
    ] {
        let done = folder.run(&format!("a.comp -o - --remarks {flags}"), 0);
        assert_has(&done.stderr, remark);
        assert!(done.stdout == folder.compile(&format!("a.comp {flags}")));
    }
}

#[test]
fn statistics_show_what_optimizing_removed() {
    let folder = Folder::new();
    folder.write("a.vert", include_str!("../lean/uniform_array_by_value.vert"));
    let table = folder.run("a.vert -o a.dxil --stats", 0).stderr;
    assert_has(&table, "       128         4  CBufferLoadLegacy\n");
    assert_has(&table, "      2048         0  private bytes\n");
}
