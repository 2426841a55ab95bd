//! Takes a container through the reader and the writer, with DXC judging both.

use std::error::Error;

use dxilc_container::{Container, PartName, ProgramHeader, sign, write_container};
use dxilc_harness::Dxc;

pub type Result<T> = std::result::Result<T, Box<dyn Error>>;

const MODULE_PARTS: [PartName; 3] =
    [PartName::PROGRAM, PartName::DEBUG_PROGRAM, PartName::STATISTICS];

/// The bitcode of every part that holds a module.
pub fn modules(container: &[u8]) -> Result<Vec<&[u8]>> {
    let parts = Container::read(container)?.parts.into_iter();
    let parts = parts.filter(|part| MODULE_PARTS.contains(&part.name));
    parts.map(|part| Ok(ProgramHeader::read(part.data)?.1)).collect()
}

/// Whether reading and writing the container's program gives the same bits.
pub fn is_rewritten_as_it_was(container: &[u8]) -> Result<bool> {
    // DXC puts the program last.
    let bitcode = modules(container)?.pop().ok_or("the container has no module")?;
    Ok(dxilc_bitcode::write(&dxilc_bitcode::read(bitcode)?).bytes == bitcode)
}

/// Checks that we list each module as DXC does, that DXC lists our rewriting of it the same, and
/// that the validator accepts the container with those modules. Gives that container.
pub fn round_trip(dxc: &Dxc, container: &[u8]) -> Result<Vec<u8>> {
    let mut parts = Vec::new();
    for part in Container::read(container)?.parts {
        let mut data = Vec::new();
        if MODULE_PARTS.contains(&part.name) {
            let (header, bitcode) = ProgramHeader::read(part.data)?;
            let rewritten = rewrite(dxc, bitcode).map_err(|why| format!("{}: {why}", part.name))?;
            header.write(&rewritten, &mut data);
        } else {
            data.extend(part.data);
        }
        parts.push((part.name, data));
    }
    let mut rewritten = write_container(parts.iter().map(|(name, data)| (*name, &data[..])))?;
    sign(&mut rewritten)?;
    dxc.validate(&rewritten)?;
    Ok(rewritten)
}

fn rewrite(dxc: &Dxc, bitcode: &[u8]) -> Result<Vec<u8>> {
    let module = dxilc_bitcode::read(bitcode)?;
    let reference = dxc.disassemble(bitcode)?;
    compare("our listing", &module.to_string(), &reference)?;
    let rewritten = dxilc_bitcode::write(&module).bytes;
    compare("DXC's listing of our bitcode", &dxc.disassemble(&rewritten)?, &reference)?;
    let reread = dxilc_bitcode::read(&rewritten)?.to_string();
    compare("our listing of our bitcode", &reread, &reference)?;
    Ok(rewritten)
}

/// The lines of a listing, without comments and blank lines. Block labels stay.
fn code_lines(listing: &str) -> impl Iterator<Item = &str> {
    let code = listing.lines().map(|line| {
        let mut quoted = false;
        let is_comment = |&(index, character): &(usize, char)| {
            quoted ^= character == '"';
            character == ';' && !quoted && !line[index..].starts_with("; <label>")
        };
        line.char_indices().find(is_comment).map_or(line, |(index, _)| &line[..index]).trim_end()
    });
    code.filter(|line| !line.is_empty())
}

fn compare(what: &str, listing: &str, reference: &str) -> Result<()> {
    let [lines, expected] = [listing, reference].map(|text| code_lines(text).chain(["(the end)"]));
    match lines.zip(expected).find(|(line, expected)| line != expected) {
        Some((line, expected)) => {
            Err(format!("{what} has\n{line}\nwhere DXC has\n{expected}").into())
        }
        None => Ok(()),
    }
}
