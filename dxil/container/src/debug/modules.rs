//! The two further copies of a shader's module: STAT's, with no code, and ILDB's, with its lines.

use dxilc_bitcode::{CastOp, ConstantId, ConstantKind, DataLayout, Linkage, MetadataId, Module};
use dxilc_bitcode::{Patch, TypeId};
use dxilc_ops::OpTable;

use super::annotations::{Annotator, STRUCTS};
use super::rows::Rows;
use super::{CarriedDebugInfo, DataId, DataTypes, SourceMap, Sources, Trace, nodes};
use crate::enums::ResourceKind;
use crate::error::WriteError;
use crate::flags::ShaderFlags;
use crate::metadata::{RESOURCES, TYPE_ANNOTATIONS, VIEW_ID_STATE};
use crate::metadata::{annotate_functions, write_metadata};
use crate::parts::ProgramHeader;
use crate::program::{Program, Version};
use crate::usage::uniform_reads;

/// The field of a resource's record whose type describes it.
const SYMBOL: usize = 1;

/// What is known of the contents of buffers.
pub enum Contents<'a> {
    /// For each resource of the program, a struct of a constant buffer's variables, or the element of a
    /// structured buffer.
    Described(&'a DataTypes, &'a [Option<DataId>]),
    /// A module with annotations, whose resources are the first of each class here.
    Carried(&'a Module),
}

/// What the numbers in the traces stand for.
pub enum Lines<'a> {
    Mapped(&'a SourceMap, &'a DataTypes),
    Carried(&'a CarriedDebugInfo),
}

/// A finished module whose buffers have the types of their contents.
pub struct Annotated<'a> {
    module: Module,
    program: &'a Program,
    flags: ShaderFlags,
    has_16_bits: bool,
    /// What reflection cannot tell.
    pub warnings: Vec<String>,
}

impl<'a> Annotated<'a> {
    /// `module` and `flags` are as [`assemble`](crate::assemble) left them.
    pub fn new(
        module: Module,
        program: &'a Program,
        flags: ShaderFlags,
        ops: &OpTable,
        contents: Contents<'_>,
    ) -> Self {
        let has_16_bits = program.native_16_bit;
        let mut this = Self { module, program, flags, has_16_bits, warnings: Vec::new() };
        if this.module.named(TYPE_ANNOTATIONS).is_none() {
            annotate_functions(&mut this.module, &[]);
        }
        let (types, structs) = match contents {
            Contents::Described(types, buffers) => this.describe(types, buffers, ops),
            Contents::Carried(other) => this.carry(other),
        };
        for (resource, ty) in program.resources.iter().zip(&types) {
            if ty.is_none() && resource.kind == ResourceKind::CBuffer && !resource.name.is_empty() {
                let name = &resource.name;
                this.warnings.push(format!("the input does not name the variables of `{name}`"));
            }
        }
        this.retype_resources(&types);
        let mut lists = this.module.named_metadata.iter_mut();
        if let Some(list) = lists.find(|it| it.name == TYPE_ANNOTATIONS) {
            list.operands.splice(..0, structs);
        }
        this
    }

    /// Gives the pointer type of each resource that gets a new one, and the annotations of structs.
    fn describe(
        &mut self,
        types: &DataTypes,
        buffers: &[Option<DataId>],
        ops: &OpTable,
    ) -> (Vec<Option<TypeId>>, Option<MetadataId>) {
        let (module, resources) = (&mut self.module, &self.program.resources);
        let reads = uniform_reads(module, self.program, ops);
        let (mut rows, mut buffers) = (Rows::new(types.clone()), buffers.to_vec());
        for (resource, contents) in resources.iter().zip(&mut buffers) {
            if resource.kind == ResourceKind::CBuffer {
                *contents = contents.map(|it| rows.fit(it, true).0);
            }
        }
        let mut annotator = Annotator::new(module, &rows.types);
        let mut pointers = Vec::new();
        for ((resource, contents), reads) in resources.iter().zip(buffers).zip(&reads) {
            let one = contents.and_then(|it| annotator.buffer(module, resource, it, reads));
            pointers.push(one.map(|one| {
                let all = match resource.count {
                    Some(1) => one,
                    count => module.array_type(one, count.unwrap_or(0).into()),
                };
                module.pointer_type(all, 0)
            }));
        }
        self.has_16_bits |= annotator.has_16_bits;
        let list = [&[module.md_i32(STRUCTS)], &annotator.list[..]].concat();
        (pointers, (list.len() > 1).then(|| module.md_tuple(&list)))
    }

    /// As [`Self::describe`].
    fn carry(&mut self, other: &Module) -> (Vec<Option<TypeId>>, Option<MetadataId>) {
        let (absorbed, module) = (self.module.absorb_metadata(other), &self.module);
        let mut lists = other.named(TYPE_ANNOTATIONS).unwrap_or_default().iter().copied();
        let tag = |list| other.as_int((*other.as_tuple(list)?.first()?)?);
        let structs = lists.find(|&list| tag(list) == Some(STRUCTS.into()));
        let mut records = resource_records(other).map(Vec::into_iter);
        let pointers = self.program.resources.iter().map(|resource| {
            let symbol = (*records[resource.class as usize].next()?.get(SYMBOL)?)?;
            let ty = module[module.as_constant(absorbed.node(symbol))?].ty;
            // A library's buffer is a variable here, whose type need not be that which is annotated.
            module.pointee(ty).and(structs).and(Some(ty))
        });
        let pointers = pointers.collect();
        self.has_16_bits |= other.data_layout == DataLayout::Native16Bit.as_str();
        (pointers, structs.map(|it| absorbed.node(it)))
    }

    fn retype_resources(&mut self, types: &[Option<TypeId>]) {
        let module = &mut self.module;
        let mut records = resource_records(module).map(Vec::into_iter);
        let mut lists: [Vec<MetadataId>; 4] = Default::default();
        for (resource, &ty) in self.program.resources.iter().zip(types) {
            let class = resource.class as usize;
            let mut record = records[class].next().expect("the program's metadata was written");
            if let Some((ty, old)) = ty.zip(record[SYMBOL].and_then(|it| module.as_constant(it))) {
                let symbol = retyped(module, old, ty);
                record[SYMBOL] = Some(module.md_constant(symbol));
            }
            lists[class].push(module.md_tuple(&record));
        }
        let lists = lists.map(|list| (!list.is_empty()).then(|| module.md_tuple(&list)));
        let node = module.md_tuple(&lists);
        for list in module.named_metadata.iter_mut().filter(|it| it.name == RESOURCES) {
            list.operands = vec![node];
        }
    }

    /// The contents of a STAT part.
    pub fn reflection_part(&self) -> Result<Vec<u8>, WriteError> {
        let (mut module, mut flags) = (self.module.clone(), self.flags);
        // For an older validator, reflection would look for what is used in the code.
        let validator = self.program.validator.max(Version::validator(5));
        // A buffer may hold halves that no code reads.
        if self.has_16_bits {
            flags |= ShaderFlags::NATIVE_16_BIT;
            DataLayout::Native16Bit.as_str().clone_into(&mut module.data_layout);
        }
        renew(&mut module, &Program { validator, ..self.program.clone() }, flags)?;
        for function in &mut module.functions {
            (function.body, function.linkage) = (None, Linkage::External);
        }
        module.remove_uncalled(|function| function.name.starts_with("dx.op."));
        Ok(self.part_of(&module).0)
    }

    /// The contents of an ILDB part, and the places of the patchable constants in its bitcode.
    /// `traces` has one for each function with a body.
    pub fn debug_part(
        &self,
        traces: &[Trace],
        lines: Lines<'_>,
        sources: &Sources,
    ) -> Result<(Vec<u8>, Vec<Patch>), WriteError> {
        let mut module = self.module.clone();
        renew(&mut module, self.program, self.flags)?;
        match lines {
            Lines::Mapped(map, types) => nodes::add(&mut module, traces, map, types),
            Lines::Carried(carried) => carried.add_to(&mut module, traces),
        }
        for (name, version) in [("Dwarf Version", 4), ("Debug Info Version", 3)] {
            // A linker is to warn if another module differs.
            let flag = [module.md_i32(2), module.md_string(name), module.md_i32(version)];
            let flag = module.md_tuple(&flag);
            module.add_named_metadata("llvm.module.flags", &[flag]);
        }
        sources.write(&mut module);
        Ok(self.part_of(&module))
    }

    fn part_of(&self, module: &Module) -> (Vec<u8>, Vec<Patch>) {
        let (bitcode, mut part) = (dxilc_bitcode::write(module), Vec::new());
        ProgramHeader::of(self.program).write(&bitcode.bytes, &mut part);
        (part, bitcode.patches)
    }
}

/// The fields of each resource's record, by class.
fn resource_records(module: &Module) -> [Vec<Vec<Option<MetadataId>>>; 4] {
    let items = |node: Option<MetadataId>| node.and_then(|it| module.as_tuple(it)).unwrap_or(&[]);
    let lists = items(module.named(RESOURCES).and_then(<[_]>::first).copied());
    std::array::from_fn(|class| {
        let records = items(lists.get(class).copied().flatten());
        records.iter().map(|&record| items(record).to_vec()).collect()
    })
}

/// A library's variable stays behind a cast.
fn retyped(module: &mut Module, symbol: ConstantId, ty: TypeId) -> ConstantId {
    let address =
        if let ConstantKind::Cast(_, inner) = module[symbol].kind { inner } else { symbol };
    match module[address].kind {
        ConstantKind::Global(_) if module[address].ty == ty => address,
        ConstantKind::Global(_) => {
            module.intern_constant(ty, ConstantKind::Cast(CastOp::BitCast, address))
        }
        _ => module.const_undef(ty),
    }
}

/// Writes the entry points again, since they name the list of resources.
fn renew(module: &mut Module, program: &Program, flags: ShaderFlags) -> Result<(), WriteError> {
    let first = |name| module.named(name)?.first().copied();
    let words = || {
        let state = (*module.as_tuple(first(VIEW_ID_STATE)?)?.first()?)?;
        module.int_array(module.as_constant(state)?)
    };
    let state: Vec<_> = words().into_iter().flatten().map(|word| word as u32).collect();
    let resources = first(RESOURCES);
    write_metadata(module, program, flags, &state, resources)
}
