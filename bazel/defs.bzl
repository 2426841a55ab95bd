"""Compiles shaders to DXIL. docs/bazel.md is the manual."""

_TOOLCHAIN = Label("//:toolchain_type")

DxilcIncludesInfo = provider(
    doc = "What shaders may include.",
    fields = {"files": "A depset of files.", "folders": "A depset of folders to search."},
)

def _toolchain(ctx):
    return [platform_common.ToolchainInfo(dxilc = ctx.executable.dxilc)]

dxilc_toolchain = rule(
    doc = "Names the dxilc that compiles. It is an input of each action, so a worker needs no copy of its own.",
    implementation = _toolchain,
    attrs = {"dxilc": attr.label(mandatory = True, allow_single_file = True, executable = True, cfg = "exec")},
)

def _join(*parts):
    return "/".join([part for part in parts if part not in ("", ".")]) or "."

def _gather_includes(ctx):
    # A generated file lies under a root of its own.
    roots = {file.root.path: None for file in ctx.files.hdrs}
    folders = [
        _join(root, ctx.label.workspace_root, ctx.label.package, folder)
        for folder in ctx.attr.includes
        for root in roots
    ]
    if ctx.attr.includes and not roots:
        fail("`includes` names folders of `hdrs`, and there are none")
    deps = [dep[DxilcIncludesInfo] for dep in ctx.attr.deps]
    return DxilcIncludesInfo(
        files = depset(ctx.files.hdrs, transitive = [dep.files for dep in deps]),
        folders = depset(folders, transitive = [dep.folders for dep in deps], order = "preorder"),
    )

_INCLUDE_ATTRIBUTES = {
    "hdrs": attr.label_list(allow_files = True, doc = "The files that may be included."),
    "includes": attr.string_list(doc = "Folders of `hdrs` to search, relative to the package."),
    "deps": attr.label_list(providers = [DxilcIncludesInfo], doc = "`dxilc_includes` targets."),
}

dxilc_includes = rule(
    doc = "Included files that several targets share.",
    implementation = _gather_includes,
    attrs = _INCLUDE_ATTRIBUTES,
)

def _relative_name(ctx, source):
    # A source outside this package still gets an output inside the target's folder.
    if (source.owner.repo_name, source.owner.package) != (ctx.label.repo_name, ctx.label.package):
        return _join("__", source.owner.repo_name, source.owner.package, _name_in_package(source))
    return _name_in_package(source)

def _name_in_package(file):
    package = _join(file.root.path, file.owner.workspace_root, file.owner.package)
    return file.path.removeprefix(package + "/")

def _identifier(text):
    name = "".join([letter if letter.isalnum() else "_" for letter in text.elems()])
    return "_" + name if name[0].isdigit() else name

def _compile(ctx, includes, source, variant, defines):
    name = _join(variant, _relative_name(ctx, source))
    stem = _join(ctx.label.name, name)
    outputs = [ctx.actions.declare_file(stem + ".dxil")]

    # Each value is joined to its flag, and the source starts with a dot, so that none passes for a flag.
    arguments = ctx.actions.args()
    arguments.add(source, format = "./%s")
    arguments.add(outputs[0], format = "--output=%s")
    if ctx.attr.headers:
        outputs.append(ctx.actions.declare_file(stem + ".h"))
        arguments.add(outputs[1], format = "--header=%s")
        arguments.add(_identifier(name), format = "--header-variable=%s")
    arguments.add_all(includes.folders, format_each = "--include=%s")
    arguments.add_all(ctx.attr.defines + defines, format_each = "--define=%s")
    arguments.add_all(ctx.files.ops, format_each = "--ops=%s")
    arguments.add_all(ctx.attr.options)
    ctx.actions.run(
        executable = ctx.toolchains[_TOOLCHAIN].dxilc,
        arguments = [arguments],
        inputs = depset([source] + ctx.files.ops, transitive = [includes.files]),
        outputs = outputs,
        mnemonic = "Dxilc",
        progress_message = "Compiling %{output}",
        toolchain = _TOOLCHAIN,
    )
    return outputs

def _shaders(ctx):
    includes = _gather_includes(ctx)
    files = [
        file
        for variant, defines in (ctx.attr.variants or {"": []}).items()
        for source in ctx.files.srcs
        for file in _compile(ctx, includes, source, variant, defines)
    ]
    return [DefaultInfo(files = depset(files), runfiles = ctx.runfiles(files))]

dxilc_shaders = rule(
    doc = "Compiles each source, in each variant, to NAME/VARIANT/PATH.dxil by an action of its own.",
    implementation = _shaders,
    attrs = _INCLUDE_ATTRIBUTES | {
        "srcs": attr.label_list(allow_files = True, allow_empty = False, mandatory = True),
        "defines": attr.string_list(doc = "Macros, as NAME or NAME=VALUE."),
        "variants": attr.string_list_dict(doc = "The name of each variant, with its further macros."),
        "ops": attr.label_list(allow_files = [".td"], doc = "Op files."),
        "options": attr.string_list(doc = "Further flags of dxilc."),
        "headers": attr.bool(doc = "Also writes each container as an array in a .h file, named after VARIANT/PATH."),
    },
    toolchains = [_TOOLCHAIN],
)
