//! The files that a compile can write, and where each goes.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use clap::Args;
use dxilc::{Output, RootSignature};

use crate::debug_flags::DebugFlags;
use crate::failure::{Failure, Result};
use crate::input::{CONTAINER_EXTENSIONS, Reader};
use crate::{files, formats};

#[derive(Args)]
#[command(
    next_help_heading = "Outputs (each is a folder where there are several inputs; - is standard output)"
)]
pub struct OutputFlags {
    /// The container
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// The container's listing
    #[arg(long, value_name = "FILE")]
    listing: Option<PathBuf>,
    /// The container as an array in a C header
    #[arg(long, value_name = "FILE")]
    header: Option<PathBuf>,
    /// The name of that array [default: g_ and the entry point]
    #[arg(long, value_name = "NAME", value_parser = formats::parse_identifier)]
    pub header_variable: Option<String>,
    /// Resources, signatures and features, as JSON
    #[arg(long, value_name = "FILE")]
    reflect: Option<PathBuf>,
    /// What ID3D12ShaderReflection reads, which the container then holds too
    #[arg(long, value_name = "FILE")]
    pub direct3d_reflection: Option<PathBuf>,
    /// The shader's root signature, or else one that fits it, in a container of its own
    #[arg(long, value_name = "FILE")]
    root_signature: Option<PathBuf>,
    /// Keeps specialization constants patchable, and writes their places as JSON
    #[arg(long, value_name = "FILE")]
    pub patch_table: Option<PathBuf>,
    /// The formats of debug printf, as JSON
    #[arg(long, value_name = "FILE")]
    printf_table: Option<PathBuf>,
    /// The files that were read, as a rule for Make or Ninja
    #[arg(long, value_name = "FILE")]
    depfile: Option<PathBuf>,
    /// The same, beside the output with .d added to its name
    #[arg(long)]
    write_depfile: bool,
    /// The target of that rule [default: the output]
    #[arg(long, value_name = "NAME")]
    pub depfile_target: Option<PathBuf>,
    #[command(flatten)]
    pub debug: DebugFlags,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Product {
    /// The container, or the text that `--emit` asks for.
    Main,
    Listing,
    Header,
    Reflection,
    Direct3dReflection,
    Pdb,
    RootSignature,
    PatchTable,
    PrintfTable,
    Depfile,
}

/// One input, and the files to make of it.
pub struct Job {
    pub input: PathBuf,
    pub outputs: Vec<(Product, PathBuf)>,
}

impl OutputFlags {
    fn requested<'a>(
        &'a self,
        main_extension: &'a str,
    ) -> impl Iterator<Item = (Product, &'a Path, &'a str)> {
        [
            (Product::Main, &self.output, main_extension),
            (Product::Header, &self.header, "h"),
            (Product::Listing, &self.listing, "txt"),
            (Product::Reflection, &self.reflect, "json"),
            (Product::Direct3dReflection, &self.direct3d_reflection, "refl"),
            (Product::RootSignature, &self.root_signature, "rts"),
            (Product::PatchTable, &self.patch_table, "patch.json"),
            (Product::PrintfTable, &self.printf_table, "printf.json"),
            (Product::Depfile, &self.depfile, "d"),
        ]
        .into_iter()
        .filter_map(|(product, path, extension)| Some((product, path.as_deref()?, extension)))
    }

    /// Finds the inputs in folders, and names every output. A job for which nothing is asked gets
    /// `fallback` on standard output.
    pub fn plan(
        &self,
        inputs: &[PathBuf],
        reader: &Reader,
        main_extension: &str,
        fallback: Option<Product>,
    ) -> Result<Vec<Job>> {
        let is_many = inputs.len() > 1 || inputs.iter().any(|input| input.is_dir());
        let mut jobs = Vec::new();
        for (input, name) in find_inputs(inputs, reader)? {
            let mut outputs = Vec::new();
            for (product, path, extension) in self.requested(main_extension) {
                if is_many && (files::is_standard_stream(path) || path.is_file()) {
                    let message = "with several inputs, an output must be a folder";
                    return Err(Failure::wrong_call(message).in_file(path));
                }
                let is_folder = is_many
                    || path.is_dir()
                    || path.to_string_lossy().ends_with(std::path::is_separator);
                let path = if is_folder {
                    path.join(files::with_suffix(&name, extension))
                } else {
                    path.into()
                };
                outputs.push((product, path));
            }
            if self.write_depfile && self.depfile.is_none() {
                let beside = outputs.first().filter(|(_, path)| !files::is_standard_stream(path));
                let (_, beside) = beside
                    .ok_or_else(|| Failure::wrong_call("-MD needs an output file, or -MF"))?;
                outputs.push((Product::Depfile, files::with_suffix(beside, "d")));
            }
            if outputs.is_empty() {
                outputs.extend(fallback.map(|product| (product, "-".into())));
            }
            outputs.extend(self.debug.pdb_file(is_many)?.map(|path| (Product::Pdb, path.into())));
            jobs.push(Job { input, outputs });
        }
        let outputs = jobs.iter().flat_map(|job| &job.outputs).map(|(_, path)| &**path);
        files::refuse_clashes(jobs.iter().map(|job| &*job.input), outputs)?;
        Ok(jobs)
    }

    /// The contents of a product other than the depfile.
    pub fn render(&self, product: Product, output: &Output) -> Result<Vec<u8>> {
        Ok(match product {
            Product::Main | Product::Depfile => output.bytes().into(),
            Product::Listing => output.listing()?.into(),
            Product::Header => self.header(output).into(),
            Product::Reflection => output.reflection().to_json().into(),
            Product::Direct3dReflection => output.direct3d_reflection().unwrap_or_default().into(),
            Product::Pdb => output.pdb().unwrap_or_default().into(),
            Product::RootSignature => RootSignature::new([output])?.to_bytes(),
            Product::PatchTable => output.patch_table().to_json().into(),
            Product::PrintfTable => output.printf_table().to_json().into(),
        })
    }

    /// The same, where `-T rootsig_1_1` has made a container of nothing else.
    pub fn render_root_signature(
        &self,
        product: Product,
        root: &[u8],
        reader: &Reader,
    ) -> Result<Vec<u8>> {
        let name = reader.options.root_signature_define.as_deref().unwrap_or_default();
        let variable = self.header_variable.clone().unwrap_or_else(|| formats::variable_for(name));
        match product {
            Product::Main | Product::RootSignature => Ok(root.into()),
            Product::Header => Ok(formats::c_header(&variable, root).into()),
            _ => {
                Err(Failure::wrong_call("a root signature alone is written with -Fo, -Frs or -Fh"))
            }
        }
    }

    fn header(&self, output: &Output) -> String {
        let variable = self.header_variable.clone().unwrap_or_else(|| {
            let entry_points = output.reflection().entry_points;
            formats::variable_for(entry_points.first().map_or("", |entry| &entry.name))
        });
        formats::c_header(&variable, output.bytes())
    }

    pub fn depfile<'a>(
        &self,
        job: &Job,
        sources: impl Iterator<Item = &'a Path>,
    ) -> Result<Vec<u8>> {
        let target = self.depfile_target.as_ref().unwrap_or(&job.outputs[0].1);
        formats::depfile(target, sources.filter(|source| !files::is_standard_stream(source)))
    }
}

/// Each input, with the relative path that its outputs have in their folders.
fn find_inputs(inputs: &[PathBuf], reader: &Reader) -> Result<Vec<(PathBuf, PathBuf)>> {
    let mut found = files::expand_folders(inputs, |path| reader.is_shader(path))?;
    // `a.vert.spv` gives `a.vert.dxil`, unless `a.vert` is compiled too.
    let names: HashSet<PathBuf> = found.iter().map(|(_, name)| name.clone()).collect();
    for (_, name) in &mut found {
        let is_compiled = files::has_extension(name, &["spv"])
            || files::has_extension(name, CONTAINER_EXTENSIONS);
        if is_compiled && !names.contains(&name.with_extension("")) {
            name.set_extension("");
        }
    }
    Ok(found)
}
