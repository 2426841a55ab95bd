//! What accompanies a program on request: debug information, and reflection for Direct3D's interface.
//! `docs/debugging.md` is the manual.

use dxilc_container::debug::{self, Annotated, CarriedDebugInfo, Contents, Lines, Sources, Trace};
use dxilc_container::{Container, PartName, ProgramHeader, shader_hash};
use dxilc_lowering::Described;

use crate::description::Description;
use crate::{DebugLevel, Diagnostic, Error, Options, Result};

/// What an input says beyond its code. It is read only if the options ask for it.
pub(crate) enum Background {
    Spirv(Box<Described>),
    Dxil {
        /// The container's module that has annotations of types, if any does.
        annotated: Option<Box<dxilc_bitcode::Module>>,
        debug_info: Option<Box<CarriedDebugInfo>>,
    },
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Companions {
    /// With its name.
    pub pdb: Option<(String, Vec<u8>)>,
    pub reflection: Option<Vec<u8>>,
    /// The places of patchable constants in the bitcode of the container's ILDB part.
    pub patches: Vec<dxilc_bitcode::Patch>,
}

/// A finished shader.
pub(crate) struct Finished<'a> {
    pub container: Container<'a>,
    pub module: dxilc_bitcode::Module,
    pub description: &'a Description,
    pub traces: Vec<Trace>,
}

type Parts = Vec<(PartName, Vec<u8>)>;

impl Background {
    /// `program` is the container's module. Also gives the traces of its functions.
    pub fn of_container(
        container: &Container<'_>,
        program: &mut dxilc_bitcode::Module,
        options: &Options,
    ) -> (Self, Vec<Trace>) {
        let wanted = Some(container).filter(|_| options.debug_info.level != DebugLevel::None);
        let (debug_info, traces) =
            wanted.and_then(|it| CarriedDebugInfo::read(it, program)).unzip();
        let read = |name| {
            let (_, bitcode) = ProgramHeader::read(container.part(name)?.data).ok()?;
            dxilc_bitcode::read(bitcode).ok().filter(|it| it.named("dx.typeAnnotations").is_some())
        };
        let names = [PartName::STATISTICS, PartName::DEBUG_PROGRAM, PartName::PROGRAM];
        let annotated = names.into_iter().find_map(read).map(Box::new);
        let debug_info = debug_info.map(Box::new);
        (Self::Dxil { annotated, debug_info }, traces.unwrap_or_default())
    }
}

impl Companions {
    /// Also gives the parts that the container gains.
    pub fn make(
        shader: Finished<'_>,
        background: Option<Background>,
        options: &Options,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<(Self, Parts)> {
        let Finished { container, module, description, traces } = shader;
        let (mut described, other, carried) = match background {
            Some(Background::Spirv(described)) => (described, None, None),
            Some(Background::Dxil { annotated, debug_info }) => {
                (Box::default(), annotated, debug_info)
            }
            None => Default::default(),
        };
        if described.map.files.is_empty() {
            described.map.files.push(debug::SourceFile { name: "shader".into(), text: None });
        }
        let Description { program, flags, resource_indices, .. } = description;
        let mut buffers = vec![None; program.resources.len()];
        for (index, number) in resource_indices.iter().zip(0..) {
            if let Some(buffer) = index.map(|index| &mut buffers[index]) {
                *buffer = buffer.or(described.buffers.get(&number).copied());
            }
        }
        let contents = other
            .as_deref()
            .map_or(Contents::Described(&described.types, &buffers), Contents::Carried);
        let annotated = Annotated::new(module, program, *flags, options.ops.table(), contents);

        let (mut made, mut parts, wanted) = (Self::default(), Parts::new(), &options.debug_info);
        if options.direct3d_reflection {
            warnings.extend(annotated.warnings.iter().map(Diagnostic::new));
            let part = annotated.reflection_part().map_err(Error::internal)?;
            let functions = container.part(PartName::RUNTIME_DATA).map(|it| (it.name, it.data));
            let all = [(PartName::STATISTICS, &part[..])].into_iter().chain(functions);
            made.reflection = Some(debug::reflection_file(all));
            parts.extend((!options.strip_reflection).then_some((PartName::STATISTICS, part)));
        }
        if wanted.level == DebugLevel::None {
            return Ok((made, parts));
        }

        let sources = sources(&described, carried.as_deref(), description, options, warnings);
        let mut in_pdb = if wanted.level == DebugLevel::Full {
            let lines = carried.as_deref().map(Lines::Carried);
            let lines = lines.unwrap_or(Lines::Mapped(&described.map, &described.types));
            let (part, patches) =
                annotated.debug_part(&traces, lines, &sources).map_err(Error::internal)?;
            if wanted.embed {
                parts.insert(0, (PartName::DEBUG_PROGRAM, part.clone()));
                made.patches = patches;
            }
            vec![(PartName::DEBUG_PROGRAM, part)]
        } else {
            vec![
                (PartName::SOURCE, sources.to_part().map_err(Error::limit)?),
                (PartName::STATISTICS, annotated.reflection_part().map_err(Error::internal)?),
            ]
        };
        let code = container.required_part(PartName::PROGRAM).map_err(Error::internal)?;
        let hash = shader_hash(ProgramHeader::read(code.data).map_err(Error::internal)?.1);
        let by_hash = || format!("{:032x}.pdb", u128::from_be_bytes(hash));
        let name = wanted.name.clone().unwrap_or_else(by_hash);
        parts.push((PartName::DEBUG_NAME, debug::name_part(&name)));
        in_pdb.push((PartName::DEBUG_NAME, debug::name_part(&name)));
        in_pdb.push((PartName::HASH, [&[0; 4], &hash[..]].concat()));
        let pdb = debug::write_pdb(&hash, in_pdb.iter().map(|it| (it.0, &it.1[..])));
        made.pdb = Some((name, pdb.map_err(Error::limit)?));
        Ok((made, parts))
    }
}

/// The files, and the arguments with which a debugger would have DXC compile them again.
fn sources(
    described: &Described,
    carried: Option<&CarriedDebugInfo>,
    description: &Description,
    options: &Options,
    warnings: &mut Vec<Diagnostic>,
) -> Sources {
    let (map, wanted) = (&described.map, &options.debug_info);
    let mut sources = carried.map(CarriedDebugInfo::sources).unwrap_or_default();
    sources
        .files
        .extend(map.files.iter().filter_map(|it| Some((it.name.clone(), it.text.clone()?))));
    let has_lines = carried.is_some() || map.places.iter().any(|place| place.line > 0);
    let lacking = match (sources.files.is_empty(), !has_lines && wanted.level == DebugLevel::Full) {
        (true, true) => Some("neither its source nor its lines"),
        (true, false) => Some("no source text"),
        (false, true) => Some("no lines"),
        (false, false) => None,
    };
    let warning = |what| format!("the debug information is incomplete: the input has {what}");
    warnings.extend(lacking.map(warning).map(Diagnostic::new));
    if sources.files.is_empty() {
        // DXC opens no PDB without a file.
        sources.files.push((map.files[0].name.clone(), String::new()));
    }

    if !wanted.defines.is_empty() {
        sources.arguments = wanted.defines.iter().map(|it| ("D".into(), it.clone())).collect();
    }
    let program = &description.program;
    let entry = program.entry_points.first().filter(|_| !program.is_library());
    let level = if wanted.level == DebugLevel::Full { "Zi" } else { "Zs" };
    let own = [("T", program.profile()), (level, String::new())];
    let own = entry.map(|it| ("E", it.name.clone())).into_iter().chain(own);
    sources.arguments.splice(..0, own.map(|(flag, value)| (flag.to_owned(), value)));
    sources
}
