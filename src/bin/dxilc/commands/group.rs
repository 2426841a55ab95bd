//! Files that are compiled together: the way from them to written files, for `link` and `library`.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use dxilc::{Form, Options, Output, RootSignature};

use super::build::BuildFlags;
use super::outputs::{Job, Product};
use crate::failure::{Failure, Result, Severity};
use crate::input::{Input, Reader};
use crate::report::Reporter;
use crate::{batch, files};

/// What is made of a group: a result for each input, or one for all. Each SPIR-V has its own options.
pub trait Work {
    fn compile(&self, modules: &[(&[u32], &Options)]) -> dxilc::Result<Vec<Output>>;
    fn emit(&self, modules: &[(&[u32], &Options)], form: Form) -> dxilc::Result<Vec<String>>;
}

pub struct Group<'a> {
    build: &'a BuildFlags,
    reporter: &'a Reporter,
    paths: Vec<PathBuf>,
    inputs: Vec<Input>,
}

impl<'a> Group<'a> {
    pub fn read(
        build: &'a BuildFlags,
        reporter: &'a Reporter,
        mut reader: Reader,
        paths: Vec<PathBuf>,
    ) -> Result<Self> {
        reader.options.takes_dxil = false;
        let read = |(): &mut (), path: &PathBuf| {
            let unlinkable = |what| {
                Failure::refused(format_args!("{what} cannot be linked: compile it by itself"))
            };
            let input = reader.read(path).and_then(|input| match input {
                Input { ir: Some(_), .. } => Err(unlinkable("shader IR")),
                Input { dxil: Some(_), .. } => Err(unlinkable("a container")),
                input => Ok(input),
            });
            input.map_err(|failure| failure.in_file(path))
        };
        let mut inputs = Vec::new();
        // Each thread starts a front end, which takes longer than reading a few files.
        let threads = build.jobs.or(Some(NonZeroUsize::MIN));
        batch::run(&paths, threads, build.shows_progress(reporter), read, |it| inputs.push(it));
        Ok(Self { build, reporter, paths, inputs: inputs.into_iter().collect::<Result<_>>()? })
    }

    /// `jobs` has an entry for each result of `work`.
    pub fn run(&self, jobs: &[Job], options: &Options, work: &impl Work) -> Result<()> {
        let Self { build, reporter, .. } = self;
        if let Some(form) = build.form_short_of_dxil() {
            let texts = self.with_modules(options, |modules| work.emit(modules, form))?;
            self.show_warnings(&[])?;
            return self.write(jobs, &[], |index, _| Ok(texts[index].clone().into()));
        }
        let compile = |options: &Options| self.with_modules(options, |it| work.compile(it));
        let outputs = compile(options)?;
        self.show_warnings(&outputs)?;
        let plain = build.options_for_stats(options).map_or(Ok(Vec::new()), |it| compile(&it))?;
        for (index, output) in outputs.iter().enumerate() {
            let input = (outputs.len() == self.inputs.len()).then(|| &self.inputs[index]);
            reporter.show(Severity::Info, &build.information(input, output, plain.get(index))?);
            build.validate_if_asked(output).map_err(|it| it.in_file(&jobs[index].input))?;
        }
        self.write(jobs, &outputs, |index, product| match product {
            Product::RootSignature => Ok(RootSignature::new(&outputs)?.to_bytes()),
            _ => build.render(product, &outputs[index]),
        })
    }

    /// Gives an error the file and source line of the input at fault, if one is.
    fn with_modules<T>(
        &self,
        options: &Options,
        work: impl FnOnce(&[(&[u32], &Options)]) -> dxilc::Result<T>,
    ) -> Result<T> {
        let options: Vec<_> = self.inputs.iter().map(|input| input.adapt(options)).collect();
        let modules: Vec<_> = self.inputs.iter().map(|it| &it.spirv[..]).zip(&options).collect();
        work(&modules).map_err(|error| match error.stage_index() {
            Some(index) => self.inputs[index].failure(error),
            None => error.into(),
        })
    }

    /// A library's own warnings come with its first input's.
    fn show_warnings(&self, outputs: &[Output]) -> Result<()> {
        let inputs = self.inputs.iter().enumerate();
        let warnings = inputs.flat_map(|(index, input)| input.warnings(outputs.get(index)));
        self.reporter.show(Severity::Warning, &self.build.sift_warnings(warnings.collect())?);
        Ok(())
    }

    /// Every file depends on the sources of the whole group.
    fn write(
        &self,
        jobs: &[Job],
        compiled: &[Output],
        render: impl Fn(usize, Product) -> Result<Vec<u8>>,
    ) -> Result<()> {
        let BuildFlags { outputs, flags, .. } = self.build;
        let includes = self.inputs.iter().flat_map(|input| &input.includes);
        let sources = self.paths.iter().chain(includes).map(PathBuf::as_path);
        let sources: Vec<&Path> = sources.chain(flags.op_files.paths()).collect();
        let mut contents = Vec::new();
        for (index, job) in jobs.iter().enumerate() {
            for (product, path) in &job.outputs {
                let bytes = match product {
                    Product::Depfile => outputs.depfile(job, sources.iter().copied())?,
                    _ => render(index, *product)?,
                };
                contents.push((path.as_path(), bytes));
            }
        }
        files::refuse_clashes(sources, contents.iter().map(|file| file.0))?;
        let pdbs = Vec::from_iter(compiled.iter().filter_map(|it| outputs.debug.pdb_in_folder(it)));
        contents.extend(pdbs.iter().map(|(path, bytes)| (path.as_path(), bytes.to_vec())));
        files::write_all(&contents)
    }
}
