//! An HLSL library through glslang, which compiles one entry point at a time.
//!
//! The modules are then joined. What they declare alike is declared once, so that a resource is one
//! variable and gets one register.

use super::{path_of, preprocess_library, translate_hlsl};
use crate::files::Files;
use crate::hlsl::stated::library_shaders;
use crate::{Error, Job, Options, Result, UNASSIGNED_REGISTER};
use rspirv::binary::Assemble;
use rspirv::dr::{self, Instruction, Operand};
use spirv::{Decoration, Op, StorageClass};
use std::collections::{HashMap, HashSet};

/// What `__SHADER_TARGET_STAGE` is in a library.
pub(super) const STAGE_NUMBER: u32 = 6;

pub(super) fn translate(job: &mut Job<'_>) -> Result<Vec<u32>> {
    let text = preprocess_library(job)?;
    let shaders = library_shaders(&text).map_err(|mut error| {
        for diagnostic in &mut error.diagnostics {
            diagnostic.file = path_of(&diagnostic.file.to_string_lossy(), &job.files);
        }
        error
    })?;
    if shaders.is_empty() {
        return Err(Error::invalid(
            "a library without a `[shader]` function needs `--frontend dxc`",
        ));
    }
    let mut joined = Joined::default();
    for (name, stage) in shaders {
        let entry = Some(name.to_owned());
        let options = &Options { entry, is_for_library: true, ..job.options.clone() };
        let main = job.files.main();
        let files = Files::new(&main.path, main.text.clone(), job.files.folders);
        let mut member = Job { options, stage: Some(stage), files, warnings: vec![] };
        let module = dr::load_words(translate_hlsl(&mut member)?)
            .map_err(|_| Error::invalid("the front end wrote broken SPIR-V"))?;
        joined.add(module)?;
        member.warnings.retain(|warning| !job.warnings.contains(warning));
        job.warnings.append(&mut member.warnings);
    }
    Ok(joined.module.assemble())
}

#[derive(Default)]
struct Joined {
    module: dr::Module,
    /// The id of each shared declaration, by its words and by how many like it came before in its module.
    declared: HashMap<(Vec<u32>, usize), u32>,
    /// The names of the resources that have no register.
    unbound: HashSet<String>,
}

impl Joined {
    fn add(&mut self, mut new: dr::Module) -> Result<()> {
        let header = new.header.take().expect("a loaded module has one");
        let shift = self.module.header.as_ref().map_or(0, |it| it.bound);
        new.all_inst_iter_mut().for_each(|it| rename(it, |id| id + shift));
        let same = self.find_same(&new)?;

        let is_new = |it: &Instruction| {
            let id = it.result_id.or(target(it));
            id.is_none_or(|id| !same.contains_key(&id))
        };
        for list in [&mut new.debug_names, &mut new.annotations, &mut new.types_global_values] {
            list.retain(is_new);
        }
        new.all_inst_iter_mut()
            .for_each(|it| rename(it, |id| same.get(&id).copied().unwrap_or(id)));

        let all = &mut self.module;
        new.capabilities.retain(|it| !all.capabilities.contains(it));
        new.extensions.retain(|it| !all.extensions.contains(it));
        all.header = Some(dr::ModuleHeader { bound: shift + header.bound, ..header });
        all.memory_model = new.memory_model;
        all.capabilities.append(&mut new.capabilities);
        all.extensions.append(&mut new.extensions);
        all.ext_inst_imports.append(&mut new.ext_inst_imports);
        all.entry_points.append(&mut new.entry_points);
        all.execution_modes.append(&mut new.execution_modes);
        all.debug_string_source.append(&mut new.debug_string_source);
        all.debug_names.append(&mut new.debug_names);
        all.annotations.append(&mut new.annotations);
        all.types_global_values.append(&mut new.types_global_values);
        all.functions.append(&mut new.functions);
        Ok(())
    }

    /// For each type, constant and resource that an earlier module has too, the id that it has there.
    fn find_same(&mut self, new: &dr::Module) -> Result<HashMap<u32, u32>> {
        let mut notes = HashMap::<u32, Vec<&Instruction>>::new();
        for note in new.debug_names.iter().chain(&new.annotations) {
            notes.entry(target(note).unwrap_or_default()).or_default().push(note);
        }
        let (mut same, mut seen, mut unbound) = (HashMap::new(), HashMap::new(), vec![]);
        for declaration in new.types_global_values.iter().filter(|it| is_shared(it)) {
            let Some(own) = declaration.result_id else { continue };
            let notes = notes.get(&own).map_or(&[][..], Vec::as_slice);
            let mut words = vec![];
            for mut part in [declaration].iter().chain(notes).map(|&it| it.clone()) {
                rename(&mut part, |id| if id == own { 0 } else { *same.get(&id).unwrap_or(&id) });
                part.assemble_into(&mut words);
            }
            let count = *seen.entry(words.clone()).and_modify(|count| *count += 1).or_insert(0);
            let first = *self.declared.entry((words, count)).or_insert(own);
            if first != own {
                same.insert(own, first);
            } else if let Some(name) = unbound_name(notes) {
                if self.unbound.contains(name) {
                    return Err(Error::invalid(format!(
                        "the shaders use `{name}` in different ways: give it a register, or pass `--frontend dxc`"
                    )));
                }
                unbound.push(name.to_owned());
            }
        }
        self.unbound.extend(unbound);
        Ok(same)
    }
}

fn is_shared(declaration: &Instruction) -> bool {
    use StorageClass::{StorageBuffer, Uniform, UniformConstant};
    declaration.class.opcode != Op::Variable
        || matches!(
            declaration.operands[0],
            Operand::StorageClass(Uniform | UniformConstant | StorageBuffer)
        )
}

/// The name among a variable's notes, if they give it no register.
fn unbound_name<'a>(notes: &[&'a Instruction]) -> Option<&'a str> {
    let binding =
        [Operand::Decoration(Decoration::Binding), Operand::LiteralBit32(UNASSIGNED_REGISTER)];
    let name = notes.iter().find(|note| note.class.opcode == Op::Name)?;
    let is_unbound = notes.iter().any(|note| note.operands.ends_with(&binding));
    is_unbound.then(|| name.operands[1].unwrap_literal_string())
}

/// What a name or a decoration is on.
fn target(note: &Instruction) -> Option<u32> {
    note.operands.first()?.id_ref_any()
}

fn rename(instruction: &mut Instruction, new: impl Fn(u32) -> u32) {
    let operands = instruction.operands.iter_mut().filter_map(Operand::id_ref_any_mut);
    for id in operands.chain(&mut instruction.result_id).chain(&mut instruction.result_type) {
        *id = new(*id);
    }
}
