//! `dx.typeAnnotations` for a library: the direction of each function's parameters, which linkers
//! copy along with the function.

use dxilc_bitcode::{FunctionId, MetadataId, Module};
use rustc_hash::FxHashSet;

use super::TYPE_ANNOTATIONS;

const FUNCTIONS: u32 = 1;

/// Annotates the entry points, and then every other function but ops and LLVM's intrinsics.
pub(crate) fn annotate_functions(module: &mut Module, entry_points: &[FunctionId]) {
    let empty = module.md_tuple::<MetadataId>(&[]);
    let [input, output, both] = [0, 1, 2].map(|direction| {
        let direction = module.md_i32(direction);
        module.md_tuple(&[direction, empty, empty])
    });
    let entries: FxHashSet<_> = entry_points.iter().copied().collect();
    let others = (0..).map(FunctionId).zip(&module.functions).filter_map(|(id, function)| {
        let is_built_in = ["dx.op.", "llvm."].iter().any(|it| function.name.starts_with(it));
        (!is_built_in && !entries.contains(&id)).then_some(id)
    });
    let functions: Vec<_> = entry_points.iter().copied().chain(others).collect();

    let mut list = vec![module.md_i32(FUNCTIONS)];
    for (rank, &function) in functions.iter().enumerate() {
        let parameters = module.signature(module[function].ty).map_or(&[][..], |(_, all)| all);
        let directions = parameters.iter().enumerate().map(|(at, &ty)| {
            // An entry point writes its payload alone; another function may write through any pointer.
            let is_written =
                if rank < entry_points.len() { at == 0 } else { module.pointee(ty).is_some() };
            if is_written { both } else { input }
        });
        let directions: Vec<_> = [output].into_iter().chain(directions).collect();
        list.extend([module.md_function(function), module.md_tuple(&directions)]);
    }
    if !functions.is_empty() {
        let node = module.md_tuple(&list);
        module.add_named_metadata(TYPE_ANNOTATIONS, &[node]);
    }
}
