"""Rules that compile Slang with shc. docs/bazel.md describes them.

Each action has the compiler and its plugins among its inputs, and uses no store and no environment,
so it gives the same bytes on any machine.
"""

ShcInfo = provider(
    doc = "What a shader needs to import a library as source.",
    fields = {
        "sources": "depset of the files of the library and of its dependencies",
        "packs": "depset of the packs that those import from",
        "includes": "depset of the folders to search",
        "defines": "depset of macros, as NAME or NAME=VALUE",
    },
)

_COMMON_ATTRIBUTES = {
    "deps": attr.label_list(providers = [ShcInfo], doc = "Libraries that are imported as source."),
    "packs": attr.label_list(allow_files = [".shcpack"], doc = "Libraries that are imported precompiled."),
    "includes": attr.string_list(default = ["."], doc = "Folders to search, from this package."),
    "defines": attr.string_list(doc = "Macros, also for all that depends on this."),
    "flags": attr.string_list(doc = "Other words of the command line, for this target only."),
    "_compiler": attr.label(
        default = Label("//:shc"),
        allow_single_file = True,
        executable = True,
        cfg = "exec",
    ),
    "_plugins": attr.label(default = Label("//:plugin_files"), cfg = "exec"),
}

def _join(*parts):
    return "/".join([part for part in parts if part not in ("", ".")]) or "."

def _gather(ctx, files):
    roots = [""] + ([ctx.bin_dir.path] if any([not file.is_source for file in files]) else [])
    includes = [
        _join(root, ctx.label.workspace_root, ctx.label.package, folder)
        for root in roots
        for folder in ctx.attr.includes
    ]
    deps = [dep[ShcInfo] for dep in ctx.attr.deps]
    return ShcInfo(
        sources = depset(files, transitive = [dep.sources for dep in deps]),
        packs = depset(ctx.files.packs, transitive = [dep.packs for dep in deps]),
        includes = depset(includes, transitive = [dep.includes for dep in deps]),
        defines = depset(ctx.attr.defines, transitive = [dep.defines for dep in deps]),
    )

def _options(ctx, info):
    options = ctx.actions.args()

    # Bazel counts an action as one core.
    options.add_all(["-no-cache", "-j", "1"])
    options.add_all(info.packs)
    options.add_all(info.includes, before_each = "-I")
    options.add_all(info.defines, before_each = "-D")
    options.add_all(ctx.attr.flags)
    return options

def _run(ctx, mnemonic, message, words, options, inputs, output):
    plugins = ctx.files._plugins
    ctx.actions.run(
        executable = ctx.executable._compiler,
        arguments = [ctx.actions.args().add_all(words + ["-o", output.path])] + options,
        inputs = inputs,
        tools = plugins,
        outputs = [output],
        env = {"SHC_PLUGIN_DIR": plugins[0].dirname} if plugins else {},
        mnemonic = mnemonic,
        progress_message = "{} {}".format(message, ctx.label),
    )

def _paths(files):
    return [file.path for file in files]

def _inputs(info):
    return depset(transitive = [info.sources, info.packs])

def _library(ctx):
    info = _gather(ctx, ctx.files.srcs + ctx.files.hdrs)
    pack = ctx.actions.declare_file(ctx.label.name + ".shcpack")
    words = ["precompile"] + _paths(ctx.files.srcs)
    _run(ctx, "ShcPack", "Packing", words, [_options(ctx, info)], _inputs(info), pack)
    packs = depset([pack], transitive = [info.packs])
    return [DefaultInfo(files = packs, runfiles = ctx.runfiles(transitive_files = packs)), info]

shc_library = rule(
    doc = "Makes NAME.shcpack, of some modules and all that they import as source.",
    implementation = _library,
    attrs = dict(
        _COMMON_ATTRIBUTES,
        srcs = attr.label_list(
            allow_files = True,
            allow_empty = False,
            mandatory = True,
            doc = "Modules, or manifests whose macros each get a variant.",
        ),
        hdrs = attr.label_list(allow_files = True, doc = "Other files that those read."),
    ),
)

def _permutations(ctx):
    count = ctx.attr.shards
    if count < 1:
        fail("must be at least 1", attr = "shards")
    info = _gather(ctx, ctx.files.srcs + [ctx.file.manifest])
    inputs = _inputs(info)
    words = ["build", ctx.file.manifest.path]
    options = [_options(ctx, info)]
    folder = ctx.actions.declare_directory(ctx.label.name)
    if count == 1:
        _run(ctx, "ShcShard", "Building", words, options, inputs, folder)
    else:
        shards = []
        for index in range(count):
            shards.append(ctx.actions.declare_directory("{}.shard{}".format(ctx.label.name, index)))
            part = "{}/{}".format(index, count)
            message = "Building shard {} of".format(part)
            _run(ctx, "ShcShard", message, words + ["--shard", part], options, inputs, shards[-1])
        _run(ctx, "ShcMerge", "Merging", ["merge", "-no-cache"] + _paths(shards), [], shards, folder)
    return [DefaultInfo(files = depset([folder]), runfiles = ctx.runfiles([folder]))]

shc_permutations = rule(
    doc = "Makes the folder NAME, with every permutation of a manifest and index.json.",
    implementation = _permutations,
    attrs = dict(
        _COMMON_ATTRIBUTES,
        manifest = attr.label(allow_single_file = [".json"], mandatory = True),
        srcs = attr.label_list(allow_files = True, doc = "The files that the manifest's shaders read."),
        shards = attr.int(default = 1, doc = "The number of actions to share the work between."),
    ),
)
