//! The top-level modules of each crate depend one way.
//!
//! This reads words, and is no parser. It sees paths that start at the crate's root, also through the
//! root's re-exports, and calls of the methods that another module adds to a type.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

struct File {
    /// Empty for the crate's root.
    module: String,
    /// How many times `super` leads to the root.
    depth: usize,
    tokens: Vec<String>,
}

impl File {
    fn new(path: &Path, text: &str) -> Self {
        let path = path.with_extension("");
        let mut names: Vec<_> = path.iter().map(|name| name.to_string_lossy()).collect();
        names.pop_if(|name| ["mod", "lib", "main"].contains(&&**name));
        let mut tokens = Vec::new();
        for line in text.lines().take_while(|&line| line != "mod tests {") {
            let code = line.split("//").next().unwrap();
            // The formatter starts each item, and ends its body, at the margin.
            tokens.extend(code.starts_with(char::is_alphabetic).then(|| "\n".to_owned()));
            let is_mark = |letter: char| !letter.is_alphanumeric() && letter != '_';
            for piece in code.split_inclusive(is_mark) {
                let (word, mark) = piece.split_at(piece.trim_end_matches(is_mark).len());
                tokens.extend(
                    [word, mark].into_iter().filter(|it| !" :".contains(it)).map(String::from),
                );
            }
        }
        Self { module: names.first().map_or("", |name| name).into(), depth: names.len(), tokens }
    }

    fn items(&self) -> impl Iterator<Item = &[String]> {
        self.tokens.split(|token| token == "\n")
    }

    /// The names that it takes from the crate's root.
    fn imports(&self) -> Vec<&String> {
        let mut names = Vec::new();
        for (at, token) in
            self.tokens.iter().enumerate().filter(|it| it.1 == "crate" || it.1 == "super")
        {
            let steps = self.tokens[at..].iter().take_while(|&next| next == token).count();
            if token == "super" && steps != self.depth {
                continue;
            }
            let mut nesting = 0;
            for pair in self.tokens[at + steps - 1..].windows(2) {
                names.extend(
                    (nesting == 0 || nesting == 1 && "{,".contains(&pair[0])).then_some(&pair[1]),
                );
                nesting += i32::from(pair[1] == "{") - i32::from(pair[1] == "}");
                if nesting <= 0 {
                    break;
                }
            }
        }
        names
    }
}

/// The type of an `impl` that is not for a trait.
fn extended_type(item: &[String]) -> Option<&String> {
    let head = item.split(|token| token == "{").next()?;
    let is_inherent = head.first()? == "impl" && !head.iter().any(|token| token == "for");
    head.iter().find(|name| is_inherent && name.len() > 1 && name.starts_with(char::is_uppercase))
}

/// For each module, the others that it uses, each with a name that shows it.
fn uses(files: &[File]) -> BTreeMap<&String, BTreeMap<&String, &String>> {
    let mut homes: BTreeMap<_, _> = files.iter().map(|it| (&it.module, &it.module)).collect();
    let modules = BTreeSet::from_iter(homes.keys().copied());
    let mut methods = BTreeMap::new();
    for (file, item) in files.iter().flat_map(|file| file.items().map(move |item| (file, item))) {
        if let (0, Some(at)) = (file.depth, item.iter().position(|token| token == "use"))
            && modules.contains(&item[at + 1])
        {
            item[at + 2..].iter().for_each(|name| _ = homes.entry(name).or_insert(&item[at + 1]));
        }
        if let Some(ty) = extended_type(item) {
            let names = item.windows(2).filter(|pair| pair[0] == "fn");
            methods.extend(names.map(|pair| ((ty.to_lowercase(), &pair[1]), &file.module)));
        }
    }
    homes.retain(|name, _| name.starts_with(char::is_alphabetic));
    let mut uses = BTreeMap::<_, BTreeMap<_, _>>::new();
    for file in files.iter().filter(|file| file.depth > 0) {
        let used = uses.entry(&file.module).or_default();
        used.extend(file.imports().into_iter().filter_map(|name| Some((*homes.get(name)?, name))));
        for item in file.items() {
            for call in item.windows(4).filter(|call| call[1] == "." && call[3] == "(") {
                // Any other receiver counts if it is named after its type.
                let ty = match &*call[0] {
                    "self" | "this" => extended_type(item).map(|ty| ty.to_lowercase()),
                    other => Some(other.to_owned()),
                };
                used.extend(ty.and_then(|ty| Some((*methods.get(&(ty, &call[2]))?, &call[2]))));
            }
        }
        used.remove(&file.module);
    }
    uses
}

/// The uses that are left when the modules at either end of a chain have been taken away.
fn circles(files: &[File]) -> Vec<String> {
    let mut uses = uses(files);
    loop {
        let used = BTreeSet::from_iter(uses.values().flat_map(|others| others.keys().copied()));
        let inner = BTreeSet::from_iter(
            used.into_iter().filter(|it| uses.get(it).is_some_and(|others| !others.is_empty())),
        );
        let before = uses.clone();
        uses.retain(|module, _| inner.contains(module));
        uses.values_mut().for_each(|others| others.retain(|other, _| inner.contains(other)));
        if uses == before {
            let edges = uses.iter().flat_map(|(from, others)| {
                others.iter().map(move |(to, name)| format!("{from} uses {to} for `{name}`"))
            });
            return edges.collect();
        }
    }
}

fn sources(folder: &Path, skipped: &[&str]) -> impl Iterator<Item = PathBuf> {
    let entries = WalkDir::new(folder)
        .min_depth(1)
        .into_iter()
        .filter_entry(move |entry| skipped.iter().all(|&name| entry.file_name() != name));
    entries
        .map(|entry| entry.unwrap().into_path())
        .filter(|path| path.extension().is_some_and(|it| it == "rs"))
}

#[test]
fn the_modules_of_each_crate_depend_one_way() {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR"));
    let (mut crates, mut found) = (0, Vec::new());
    // The glue has no folders, and its files mirror LLVM's values, types and blocks, which name each other.
    for root in sources(workspace, &["target", ".git", "llvm-glue"]) {
        let folder = root.parent().unwrap();
        let name = folder.strip_prefix(workspace).unwrap();
        if name.iter().any(|it| it == "src")
            && (root.ends_with("lib.rs") || root.ends_with("main.rs"))
        {
            let read = |path: PathBuf| {
                File::new(path.strip_prefix(folder).unwrap(), &fs::read_to_string(&path).unwrap())
            };
            let files: Vec<_> = sources(folder, &["bin", "tests.rs"]).map(read).collect();
            found.extend(circles(&files).iter().map(|it| format!("{}: {it}", name.display())));
            crates += 1;
        }
    }
    assert!(crates > 15, "only {crates} crates were found");
    assert!(found.is_empty(), "these are in a circle:\n{}", found.join("\n"));
}

#[test]
fn each_kind_of_use_can_close_a_circle() {
    let circles_with = |low: &str| {
        circles(&[
            File::new(Path::new("lib.rs"), "pub use high::{Other, Top};"),
            File::new(Path::new("high.rs"), "use crate::low::Base;\nimpl Base {\n fn up() {}\n}"),
            File::new(Path::new("low/base.rs"), low),
        ])
    };
    assert_eq!(circles_with("use super::high;\nuse crate::{low::{high}}; // crate::high"), [""; 0]);
    for (low, name) in [
        ("use crate::{low::{A, B}, high};", "high"),
        ("fn f() { super::super::high::g() }", "high"),
        ("use crate::Top;", "Top"),
        ("impl<'a> Base<'a> {\n fn f(&self) { self\n  .up() }\n}", "up"),
        ("fn f(base: Base) { base.up() }", "up"),
    ] {
        let expected = ["high uses low for `low`".into(), format!("low uses high for `{name}`")];
        assert_eq!(circles_with(low), expected, "{low}");
    }
}
