//! How a recompiled container compares with its input.

use std::collections::BTreeSet;

use dxilc_container::{Container, PartName};
use dxilc_inspect::{CompareOptions, Error, compare, reflect};
use dxilc_ops::OpTable;

#[derive(Debug)]
#[non_exhaustive]
pub struct Likeness {
    /// The first thing in which the interfaces differ.
    pub difference: Option<String>,
    /// The output's operations over the input's.
    pub operations: f64,
}

impl Likeness {
    pub fn of(input: &[u8], output: &[u8]) -> Result<Self, Error> {
        let comparison = compare(input, output, OpTable::standard(), CompareOptions::default())?;
        let (before, after) = (interface(input)?, interface(output)?);
        let lost = before.difference(&after).map(|fact| format!("loses {fact}"));
        let gained = after.difference(&before).map(|fact| format!("gains {fact}"));
        let mut features = reflect(output)?.features;
        let needed_before = reflect(input)?.features;
        features.retain(|feature| !needed_before.contains(feature));
        let features = features.iter().map(|feature| format!("also needs {feature}"));
        let root = (root_signature(input)? != root_signature(output)?)
            .then(|| "has another root signature".to_owned());
        Ok(Self {
            difference: lost.chain(gained).chain(features).chain(root).next(),
            operations: comparison.operations.ratio(),
        })
    }
}

fn root_signature(bytes: &[u8]) -> Result<Option<&[u8]>, Error> {
    Ok(Container::read(bytes)?.part(PartName::ROOT_SIGNATURE).map(|part| part.data))
}

/// Stricter than `dxilc compare`: all but the names of resources, and which columns the code uses.
fn interface(bytes: &[u8]) -> Result<BTreeSet<String>, Error> {
    let reflection = reflect(bytes)?;
    let mut facts = BTreeSet::from([format!("the profile {}", reflection.profile)]);
    for it in &reflection.resources {
        let place = format!("{} {} space {}", it.class.letter(), it.register, it.space);
        facts.insert(format!("{} {:?} at {place} {:?}", it.kind, it.count, it.properties));
    }
    for mut entry in reflection.entry_points {
        entry.properties.remove("patch_function");
        let name = &entry.name;
        facts.insert(format!("the {} shader '{name}' {:?}", entry.stage, entry.properties));
        let sides = ["input", "output", "patch or primitive value"];
        for (side, rows) in
            sides.iter().zip([entry.inputs, entry.outputs, entry.patch_or_primitive])
        {
            for mut row in rows {
                row.used = 0;
                facts.insert(format!("the {side} of '{name}' {row:?}"));
            }
        }
    }
    Ok(facts)
}
