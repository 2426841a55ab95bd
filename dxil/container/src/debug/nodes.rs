//! A source map as LLVM 3.7's nodes: files, functions, blocks, calls and variables.

use dxilc_bitcode::{DebugField, DebugValue, FunctionId, Location, MetadataId, Module, TypeId};
use rustc_hash::FxHashMap;

use super::trace::{Meanings, weave};
use super::type_nodes::TypeNodes;
use super::{DataTypes, Piece, Place, SourceMap, Trace};
use crate::enums::ComponentType;

const PROTOTYPED: u32 = 1 << 8;

struct Nodes<'a> {
    map: &'a SourceMap,
    types: TypeNodes<'a>,
    files: Vec<MetadataId>,
    subprograms: Vec<MetadataId>,
    /// Of the function at hand. All code that is not inlined lies in it, whatever scope it names.
    outermost: Option<MetadataId>,
    /// These three are by position in the map, and by the function for what is not inlined.
    scopes: FxHashMap<(u32, Option<MetadataId>), MetadataId>,
    variables: FxHashMap<(u32, Option<MetadataId>), MetadataId>,
    calls: FxHashMap<(u32, Option<MetadataId>), MetadataId>,
    /// Scopes as seen from another file than their own.
    continued: FxHashMap<(MetadataId, u32), MetadataId>,
}

/// `map` has a file at least.
pub(super) fn add(module: &mut Module, traces: &[Trace], map: &SourceMap, types: &DataTypes) {
    let file = |it: &super::SourceFile| {
        module.md_debug("DIFile", false, &[("filename", it.name.as_str().into())])
    };
    let files: Vec<_> = map.files.iter().map(file).collect();
    let main = files[0];
    let (subprograms, scopes, variables, calls, continued) = Default::default();
    let types = TypeNodes::new(types, main);
    let mut nodes = Nodes {
        map,
        types,
        files,
        subprograms,
        outermost: None,
        scopes,
        variables,
        calls,
        continued,
    };
    weave(module, traces, &mut nodes);
    let fields = [
        ("language", DebugValue::Dwarf("DW_LANG_C_plus_plus")),
        ("file", main.into()),
        ("producer", concat!("dxilc ", env!("CARGO_PKG_VERSION")).into()),
        ("emissionKind", 1.into()),
        ("enums", module.md_tuple::<MetadataId>(&[]).into()),
        ("subprograms", module.md_tuple(&nodes.subprograms).into()),
    ];
    let unit = module.md_debug("DICompileUnit", true, &fields);
    module.add_named_metadata("llvm.dbg.cu", &[unit]);
}

impl Nodes<'_> {
    /// Parameters are known by their variables alone, so every function has the type `void ()`.
    fn subprogram(&mut self, module: &mut Module, name: &str, file: u32, line: u32) -> MetadataId {
        let (file, result) = (self.files[file as usize], module.md_tuple(&[None::<MetadataId>]));
        let fields = [
            ("name", name.into()),
            ("scope", file.into()),
            ("file", file.into()),
            ("line", line.into()),
            (
                "type",
                module.md_debug("DISubroutineType", false, &[("types", result.into())]).into(),
            ),
            ("isDefinition", 1.into()),
            ("scopeLine", line.into()),
            ("flags", PROTOTYPED.into()),
        ];
        *self.subprograms.push_mut(module.md_debug("DISubprogram", true, &fields))
    }

    fn scope(&mut self, module: &mut Module, index: u32, owner: Option<MetadataId>) -> MetadataId {
        if let Some(&known) = self.scopes.get(&(index, owner)) {
            return known;
        }
        let scope = &self.map.scopes[index as usize];
        let node = match (scope.parent, owner) {
            (None, Some(function)) => function,
            (None, None) => self.subprogram(module, &scope.name, scope.file, scope.line),
            (Some(parent), _) => {
                let fields = [
                    ("scope", self.scope(module, parent, owner).into()),
                    ("file", self.files[scope.file as usize].into()),
                    ("line", scope.line.into()),
                ];
                module.md_debug("DILexicalBlock", true, &fields)
            }
        };
        self.scopes.insert((index, owner), node);
        node
    }

    fn owner(&self, inlined_at: Option<u32>) -> Option<MetadataId> {
        self.outermost.filter(|_| inlined_at.is_none())
    }

    fn locate(&mut self, module: &mut Module, place: Place) -> Location {
        let Place { file, line, column, inlined_at, .. } = place;
        let mut scope = self.scope(module, place.scope, self.owner(inlined_at));
        let node = self.files[file as usize];
        if module.debug_field(scope, "file") != Some(DebugField::Node(Some(node))) {
            scope = *self.continued.entry((scope, file)).or_insert_with(|| {
                let fields = [("scope", scope.into()), ("file", node.into())];
                module.md_debug("DILexicalBlockFile", false, &fields)
            });
        }
        // LLVM keeps 16 bits of a column.
        let column = if column > u16::MAX.into() { 0 } else { column };
        let inlined_at = inlined_at.map(|call| self.call(module, call));
        Location { line, column, scope: Some(scope), inlined_at }
    }

    fn call(&mut self, module: &mut Module, place: u32) -> MetadataId {
        if let Some(&known) = self.calls.get(&(place, self.outermost)) {
            return known;
        }
        let at = self.locate(module, self.map.places[place as usize]);
        let fields = [
            ("line", at.line.into()),
            ("column", at.column.into()),
            ("scope", DebugValue::Node(at.scope)),
            ("inlinedAt", DebugValue::Node(at.inlined_at)),
        ];
        let node = module.md_debug("DILocation", true, &fields);
        self.calls.insert((place, self.outermost), node);
        node
    }

    fn variable(
        &mut self,
        module: &mut Module,
        index: u32,
        owner: Option<MetadataId>,
    ) -> MetadataId {
        if let Some(&known) = self.variables.get(&(index, owner)) {
            return known;
        }
        let variable = &self.map.variables[index as usize];
        let tag =
            if variable.parameter > 0 { "DW_TAG_arg_variable" } else { "DW_TAG_auto_variable" };
        let fields = [
            ("tag", DebugValue::Dwarf(tag)),
            ("name", variable.name.as_str().into()),
            ("arg", variable.parameter.into()),
            ("scope", self.scope(module, variable.scope, owner).into()),
            ("file", self.files[variable.file as usize].into()),
            ("line", variable.line.into()),
            ("type", self.types.node(module, variable.ty).into()),
        ];
        let node = module.md_debug("DILocalVariable", false, &fields);
        self.variables.insert((index, owner), node);
        node
    }
}

impl Meanings for Nodes<'_> {
    fn enter(&mut self, module: &mut Module, function: FunctionId, trace: &Trace) {
        let map = self.map;
        let first = trace.places.iter().find_map(|it| map.numbered(it.1));
        let calls = std::iter::successors(first, |it| Some(&map.places[it.inlined_at? as usize]));
        let innermost = calls.last().map(|it| &map.scopes[it.scope as usize]);
        let scopes = std::iter::successors(innermost, |it| Some(&map.scopes[it.parent? as usize]));
        let (file, line) = scopes.last().map_or((0, 0), |it| (it.file, it.line));
        // A library's functions have names such as `\x01?miss@@YAXXZ`.
        let symbol = module[function].name.clone();
        let name = symbol.strip_prefix("\u{1}?").and_then(|it| it.split('@').next());
        let node = self.subprogram(module, name.unwrap_or(&symbol), file, line);
        let fields = [
            ("linkageName", name.map_or("", |_| &symbol).into()),
            ("function", module.md_function(function).into()),
        ];
        module.set_debug_fields(node, &fields);
        self.outermost = Some(node);
    }

    fn location(&mut self, module: &mut Module, place: u32) -> Option<Location> {
        let place = *self.map.numbered(place).filter(|it| it.line > 0)?;
        Some(self.locate(module, place))
    }

    fn fits(&self, piece: u32, ty: TypeId) -> bool {
        let scalar = self.map.pieces.get(piece as usize).and_then(|piece| {
            self.types.all.scalar_at(self.map.variables[piece.variable as usize].ty, piece.scalar)
        });
        scalar.is_some_and(|(it, _)| {
            it.stored_type() == ty || (it.scalar, ty) == (ComponentType::I1, TypeId::I1)
        })
    }

    fn piece(&mut self, module: &mut Module, piece: u32) -> ([MetadataId; 2], Location) {
        let Piece { variable, inlined_at, scalar } = self.map.pieces[piece as usize];
        let node = self.variable(module, variable, self.owner(inlined_at));
        let super::Variable { ty, scope, line, .. } = self.map.variables[variable as usize];
        let (number, first_bit) = self.types.all.scalar_at(ty, scalar).expect("it fits");
        let is_part = self.types.all.scalars(ty) > 1;
        let expression = module.md_piece(is_part.then_some([first_bit, 8 * number.bytes()]));
        // PIX finds a variable only if this is its very scope, whatever file it lies in.
        let scope = Some(self.scope(module, scope, self.owner(inlined_at)));
        let inlined_at = inlined_at.map(|call| self.call(module, call));
        ([node, expression], Location { line, column: 0, scope, inlined_at })
    }
}
