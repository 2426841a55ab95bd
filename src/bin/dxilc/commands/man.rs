//! `dxilc man`.

use clap::CommandFactory;
use clap_mangen::Man;

use crate::failure::Result;
use crate::files;

pub fn run() -> Result<()> {
    let mut page = Vec::new();
    write_page(&mut page).expect("writing to memory does not fail");
    files::print(page)
}

/// One page for all, with a short section for each subcommand.
fn write_page(page: &mut Vec<u8>) -> std::io::Result<()> {
    let mut command = crate::Arguments::command();
    command.build();
    let manual = Man::new(command.clone());
    manual.render_title(page)?;
    manual.render_name_section(page)?;
    manual.render_synopsis_section(page)?;
    manual.render_options_section(page)?;
    page.extend(b".SH COMMANDS\n");
    for subcommand in command.get_subcommands_mut() {
        let (name, usage) =
            (subcommand.get_name().to_owned(), subcommand.render_usage().to_string());
        let about = subcommand.get_about().map(ToString::to_string).unwrap_or_default();
        let mut entry = clap_mangen::roff::Roff::new();
        entry
            .control("TP", [])
            .text([clap_mangen::roff::bold(usage.trim_start_matches("Usage: "))]);
        entry.text([format!("{about}. See dxilc {name} --help.").into()]).to_writer(page)?;
    }
    manual.render_extra_section(page)
}
