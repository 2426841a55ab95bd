//! Turns the records of op files into a checked [`OpTable`].

mod intrinsics;
mod ops;
mod roles;
mod rules;
mod types;
mod version;

use crate::error::{Result, fault};
use crate::semantics::Semantics;
use crate::tablegen::{self, Node, Records};
use crate::{Error, OpFile, OpTable, ShaderFlag};
use std::collections::HashSet;
use std::sync::LazyLock;

/// The name and text of the standard op file.
pub(crate) const STANDARD: (&str, &str) = ("dxil-ops.td", include_str!(env!("DXIL_OPS_TD")));

impl OpTable {
    /// The table of `dxil-ops.td`, which is read on first use.
    pub fn standard() -> &'static Self {
        static TABLE: LazyLock<OpTable> = LazyLock::new(|| {
            OpTable::read(STANDARD.0, STANDARD.1).unwrap_or_else(|error| panic!("{error}"))
        });
        &TABLE
    }

    /// Reads a file that stands alone, classes included, as `dxil-ops.td` does.
    pub fn read(name: &str, text: &str) -> std::result::Result<Self, Error> {
        read_files(&[(name, text)])
    }

    /// The standard table with this table's extensions and then one more op file.
    ///
    /// The file sees every class and def before it. Its rules are tried before earlier ones.
    pub fn extended(&self, name: &str, text: &str) -> std::result::Result<Self, Error> {
        let mut extensions = self.extensions.to_vec();
        extensions.push(OpFile { name: name.to_owned().into(), text: text.to_owned().into() });
        let mut files = vec![STANDARD];
        files.extend(extensions.iter().map(|file| (&*file.name, &*file.text)));
        let table = read_files(&files)?;
        Ok(Self { extensions: extensions.into(), ..table })
    }
}

fn read_files(files: &[(&str, &str)]) -> std::result::Result<OpTable, Error> {
    for (index, (_, text)) in files.iter().enumerate() {
        version::check(index, text).map_err(|fault| fault.locate(files))?;
    }
    build(&tablegen::read(files)?).map_err(|fault| fault.locate(files))
}

fn build(records: &Records) -> Result<OpTable> {
    let (flags, flag_models): (Vec<_>, Vec<_>) = read_flags(records)?.into_iter().unzip();
    let mut table = OpTable {
        structs: types::read_structs(records)?.into(),
        flags: flags.into(),
        ops: vec![].into(),
        ops_by_name: vec![].into(),
        rules: vec![].into(),
        spirv_bindings: vec![].into(),
        extensions: vec![].into(),
        semantics: Semantics { flag_models: flag_models.into(), ..Semantics::default() },
    };
    let (op_defs, ops): (Vec<_>, Vec<_>) = ops::read_ops(records, &table)?.into_iter().unzip();
    table.ops = ops.into();
    table.semantics.ops =
        op_defs.iter().map(|&def| ops::read_semantics(def)).collect::<Result<_>>()?;
    let mut by_name: Vec<u32> = (0..).take(table.ops.len()).collect();
    by_name.sort_by_key(|&index| &table.ops[index as usize].name);
    table.ops_by_name = by_name.into();
    let rules = rules::read_rules(records, &table)?;
    table.semantics.intrinsics = intrinsics::read(records, &table, &op_defs, &rules)?.into();
    table.rules = rules.into_iter().map(|(_, rule)| rule).collect();
    table.spirv_bindings = rules::read_bindings(records, &table)?.into();
    Ok(table)
}

/// Each with the minor number of its first model.
fn read_flags(records: &Records) -> Result<Vec<(ShaderFlag, u8)>> {
    let mut flags: Vec<(ShaderFlag, u8)> = vec![];
    for def in records.defs("ShaderFlag") {
        let bit = bit_number(def.get("position")?)?;
        if let Some((other, _)) = flags.iter().find(|(flag, _)| flag.bit == bit) {
            return fault(def.at(), format!("bit {bit} already belongs to `{}`", other.name));
        }
        // The suffix keeps flags apart from ops of the same name.
        let name = def.name().strip_suffix("Flag").unwrap_or(def.name()).to_owned().into();
        let feature_bit = def.optional("feature").map(bit_number).transpose()?;
        let minor = ops::read_model(def.get("since")?.def()?)?.minor;
        flags.push((ShaderFlag { name, doc: def.get("doc")?.text()?, bit, feature_bit }, minor));
    }
    flags.sort_by_key(|(flag, _)| flag.bit);
    Ok(flags)
}

fn bit_number(node: Node<'_>) -> Result<u8> {
    match node.int()? {
        bit @ 0..64 => Ok(bit),
        _ => fault(node.at(), "shader flags have 64 bits"),
    }
}

/// A string that becomes part of a function's or a type's name.
fn symbol(node: Node<'_>) -> Result<crate::Text> {
    let text = node.string()?;
    if text.is_empty() || !text.chars().all(|c| c.is_ascii_alphanumeric() || "_.".contains(c)) {
        return fault(node.at(), "a name is made of letters, digits, `_` and `.`");
    }
    node.text()
}

/// The arguments of `(ins ...)`, each of which has a label of its own.
fn labelled(node: Node<'_>) -> Result<Vec<(Node<'_>, &str)>> {
    let (operator, arguments) = node.dag()?;
    if operator.def()?.name() != "ins" {
        return fault(operator.at(), "expected `ins`");
    }
    let mut seen = HashSet::new();
    let check = |(node, label)| match label {
        Some(label) if seen.insert(label) => Ok((node, label)),
        Some(label) => fault(Node::at(node), format!("`${label}` is declared twice")),
        None => fault(Node::at(node), "this operand needs a `$name`"),
    };
    arguments.into_iter().map(check).collect()
}
