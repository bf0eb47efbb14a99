// The options of slangc that shc has no need for, and those that it does not implement.
#include "driver/options/table.h"

static bool ignore(OptionParser *parser)
{
    return parser;
}

static bool refuse(OptionParser *parser)
{
    diagnostics_error(parser->diagnostics, E_UNSUPPORTED, "%s is not implemented", parser->name);
    return true;
}

#define SAME(name, value) \
    { \
        name, value, ignore, 0, "The same." \
    }
#define REFUSED(name, value) \
    { \
        name, value, refuse, 0, "Not implemented." \
    }

const Option compatibility_options[] = {
    {"-emit-spirv-directly", NULL, ignore, 0, "No effect: SPIR-V is always emitted directly."},
    {"-skip-spirv-validation", NULL, ignore, 0, "No effect: only -validate-spirv validates."},
    {"-whole-program", NULL, ignore, 0, "No effect: a sole output has all the entry points."},
    {"-emit-ir", NULL, ignore, 0, "No effect: a module file always holds IR."},
    {"-minimum-slang-optimization", NULL, ignore, 0, "No effect: see -O."},
    {"-disable-non-essential-validations", NULL, ignore, 0, "No effect: all checks run."},
    {"-experimental-feature", NULL, ignore, 0, "No effect: no feature is hidden."},
    {"-verbose-paths", NULL, ignore, 0, "No effect: paths are shown as they were found."},
    {"-enable-effect-annotations", NULL, ignore, 0, "No effect: they are always skipped."},
    {"-emit-cpu-via-cpp", NULL, ignore, 0, "No effect: code for the CPU always goes through C."},
    {"-parameter-blocks-use-register-spaces", NULL, ignore, 0, "No effect: they always do."},
    {"-disable-source-map", NULL, ignore, 0, "No effect: there are no source maps."},
    {"-no-mangle", NULL, ignore, 0, "No effect: names are kept where the target allows."},
    {"-gdwarf", NULL, ignore, 0, "No effect: each target has one format of debug information."},
    SAME("-gdefault-format", NULL),
    SAME("-gc7", NULL),
    SAME("-gpdb", NULL),
    SAME("-gstabs", NULL),
    SAME("-gcoff", NULL),
    {"-report-dynamic-dispatch-sites", NULL, ignore, 0,
     "No effect: shc has no such report or check."},
    SAME("-report-downstream-time", NULL),
    SAME("-validate-uniformity", NULL),
    SAME("-validate-ir-detailed", NULL),
    SAME("-verify-debug-serial-ir", NULL),
    SAME("-dump-intermediates", NULL),
    SAME("-dump-intermediate-prefix", "PREFIX"),
    SAME("-dump-ir-ids", NULL),
    {"-enable-experimental-passes", NULL, ignore, 0,
     "No effect: it chooses among the insides of slangc."},
    SAME("-enable-experimental-dynamic-dispatch", NULL),
    SAME("-enable-experimental-rich-diagnostics", NULL),
    SAME("-loop-inversion", NULL),
    SAME("-ir-compression", "TYPE"),
    SAME("-file-system", "TYPE"),
    {"-dxc-path", "FILE", ignore, 0, "No effect: shc never runs that tool."},
    SAME("-fxc-path", "FILE"),
    SAME("-glslang-path", "FILE"),
    SAME("-Xdxc", "ARGUMENT"),
    SAME("-Xfxc", "ARGUMENT"),
    SAME("-Xglslang", "ARGUMENT"),
    SAME("-Xmetal", "ARGUMENT"),
    REFUSED("-obfuscate", NULL),
    REFUSED("-output-includes", NULL),
    REFUSED("-enable-machine-readable-diagnostics", NULL),
    REFUSED("-default-downstream-compiler", "LANGUAGE COMPILER"),
    REFUSED("-emit-spirv-via-glsl", NULL),
    REFUSED("-emit-cpu-via-llvm", NULL),
    REFUSED("-pass-through", "COMPILER"),
    REFUSED("-Xspirv-opt", "ARGUMENT"),
    REFUSED("-spirv-core-grammar", "FILE"),
    REFUSED("-disable-dynamic-dispatch", NULL),
    REFUSED("-disable-specialization", NULL),
    REFUSED("-trace-coverage", NULL),
    REFUSED("-trace-function-coverage", NULL),
    REFUSED("-trace-branch-coverage", NULL),
    {0},
};
