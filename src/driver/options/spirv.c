// The options that only SPIR-V has, and those that turn code into other files.
#include "driver/options/table.h"

#include <string.h>

// The position of the value in a list that ends with null, or -1.
static int choose(const OptionParser *parser, const char *const *names)
{
    for (int i = 0; names[i]; i++) {
        if (strcmp(parser->value, names[i]) == 0)
            return i;
    }
    return -1;
}

#define CHOOSE(parser, ...) choose(parser, (const char *const[]){__VA_ARGS__, NULL})

static bool set_embed_style(OptionParser *parser)
{
    int style = CHOOSE(parser, "none", "default", "text", "binary-text", "u8", "u16", "u32", "u64");
    parser->options->files.embed_style = style < 0 ? EMBED_NONE : (EmbedStyle)style;
    return style >= 0;
}

static bool set_embed_name(OptionParser *parser)
{
    static const char allowed[] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ_abcdefghijklmnopqrstuvwxyz";
    const char *name = parser->options->files.embed_name = parser->value;
    return name[0] > '9' && !name[strspn(name, allowed)];
}

static bool check_embed_language(OptionParser *parser)
{
    return CHOOSE(parser, "c", "C", "cpp", "c++", "C++", "cxx") >= 0;
}

static bool separate_debug_info(OptionParser *parser)
{
    parser->options->files.separates_debug_info = parser->options->frontend.names_variables = true;
    parser->options->spirv.debug_level = 3;
    return true;
}

static bool set_denormals(OptionParser *parser)
{
    int mode = CHOOSE(parser, "any", "preserve", "ftz");
    int width = (parser->name[strlen("-denorm-mode-fp")] - '0') / 3;
    parser->options->spirv.denormals[width] = mode < 0 ? DENORMALS_ANY : (Denormals)mode;
    return mode >= 0;
}

static bool set_line_directives(OptionParser *parser)
{
    int mode = CHOOSE(parser, "default", "none", "standard", "glsl");
    parser->options->files.line_directives =
        mode < 0 || mode > LINES_ALWAYS ? LINES_ALWAYS : (LineDirectives)mode;
    return mode >= 0;
}

const Option spirv_options[] = {
    {"-separate-debug-info", NULL, separate_debug_info, 0,
     "Write NAME.dbg.spv with full debug information, and NAME.spv with none."},
    {"-separate-debug-info-output", "FILE", SETS(files.debug_path), "Write the debug file there.",
     SCOPE_NONE},
    {"-debug-info-include-source", NULL, SETS(spirv.includes_source),
     "With -g1, include the source text."},
    {"-embed-downstream-ir", NULL, SETS(files.embeds_code),
     "Put the SPIR-V of a module's public functions in its file.", SCOPE_NONE},
    {"-incomplete-library", NULL, SETS(link.interface.allows_undefined_functions),
     "Allow `extern` functions that nothing defines."},
    {"-fspv-reflect", NULL, SETS(spirv.reflects),
     "Decorate variables with their semantics and the names of their types."},
    {"-denorm-mode-fp16", "MODE", set_denormals, 0,
     "What 16-bit floats do with denormals: any, preserve or ftz."},
    {"-denorm-mode-fp32", "MODE", set_denormals, 0, "The same for 32 bits."},
    {"-denorm-mode-fp64", "MODE", set_denormals, 0, "The same for 64 bits."},
    {"-source-embed-style", "STYLE", set_embed_style, 0,
     "Write the code as a C array: none, default, text, binary-text, u8, u16, u32 or u64.",
     SCOPE_NONE},
    {"-source-embed-name", "NAME", set_embed_name, 0, "The name of that array.", SCOPE_NONE},
    {"-source-embed-language", "NAME", check_embed_language, 0, "c or cpp, which give the same.",
     SCOPE_NONE},
    {"-line-directive-mode", "MODE", set_line_directives, 0,
     "Whether C and CUDA have #line: none, standard, glsl (the same), or default: with -g."},
    {0},
};
