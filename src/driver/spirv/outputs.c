// Makes the files that the options ask for out of the code of a link.
#include "driver/spirv/spirv.h"

#include "emit/spirv/binary.h"

#include <inttypes.h>
#include <string.h>

enum { LINE_WIDTH = 96 };

static void add_numbers(Text *text, Bytes code, size_t width)
{
    size_t per_line = LINE_WIDTH / (2 * width + strlen(" 0x,"));
    text_add_char(text, '{');
    for (size_t at = 0; at < code.size; at += width) {
        uint64_t number = 0;
        memcpy(&number, code.data + at, code.size - at < width ? code.size - at : width);
        text_format(text, "%s 0x%0*" PRIx64 ",", at / width % per_line ? "" : "\n   ",
                    (int)width * 2, number);
    }
    text_add(text, "\n}");
}

// An escape of three digits cannot run into what follows, and `?` could start a trigraph.
static void add_literal(Text *text, Bytes code)
{
    text_add(text, "    \"");
    for (size_t i = 0, start = text->count; i < code.size; i++) {
        unsigned char byte = (unsigned char)code.data[i];
        if (byte == '\n')
            text_add(text, "\\n");
        else if (byte < ' ' || byte > '~')
            text_format(text, "\\%03o", byte);
        else
            text_format(text, strchr("\"\\?", byte) ? "\\%c" : "%c", byte);
        if (byte == '\n' || text->count - start > LINE_WIDTH) {
            text_add(text, "\"\n    \"");
            start = text->count;
        }
    }
    text_add_char(text, '"');
}

static Bytes as_source(Run *run, Bytes code, bool is_spirv)
{
    static const char *const types[] = {
        [EMBED_TEXT] = "char",    [EMBED_BINARY_TEXT] = "char", [EMBED_U8] = "unsigned char",
        [EMBED_U16] = "uint16_t", [EMBED_U32] = "uint32_t",     [EMBED_U64] = "uint64_t"};
    const FileOptions *options = &run->options.files;
    const char *name = options->embed_name ? options->embed_name : "data";
    EmbedStyle style = options->embed_style;
    if (style <= EMBED_TEXT && memchr(code.data, 0, code.size))
        style = is_spirv ? EMBED_U32 : EMBED_U8;
    else if (style <= EMBED_TEXT)
        style = EMBED_TEXT;
    Text text = {.arena = run->arena};
    text_format(&text, "const %s %s[] =\n", types[style], name);
    if (style < EMBED_U8)
        add_literal(&text, code);
    else
        add_numbers(&text, code, (size_t)1 << (style - EMBED_U8));
    text_format(&text, ";\n\nconst size_t %s_sizeInBytes = %zu;\n", name, code.size);
    return text_bytes(&text);
}

static bool is_file(const char *path)
{
    return path && strcmp(path, "-") != 0 && !string_starts_with(path, "/dev/");
}

static const char *debug_path_of(Run *run, const char *path)
{
    if (run->options.files.debug_path || !is_file(path))
        return run->options.files.debug_path;
    const char *dot = strrchr(path_file_name(path), '.');
    return string_format(run->arena, "%.*s.dbg.spv",
                         (int)(dot ? (size_t)(dot - path) : strlen(path)), path);
}

// Returns the stripped code.
static Bytes add_debug_file(Run *run, Command *command, OutputFiles *files, const Output *output,
                            Bytes code)
{
    const char *path = debug_path_of(run, output->path);
    SpirvHalves halves = {code, code};
    if (output->target != TARGET_SPIRV || !path || (!is_file(path) && !is_file(output->path)))
        diagnostics_error(run->diagnostics, E_BAD_OPTION,
                          "-separate-debug-info needs '-target spirv', and a file for -o or for "
                          "-separate-debug-info-output");
    else if (!spirv_separate_debug_info(run->arena, code, &halves))
        diagnostics_error(run->diagnostics, E_BAD_OPTION,
                          "-separate-debug-info cannot be followed by -g0 or -g1");
    else
        command_add_output(run, command, files, path, halves.debug);
    return halves.stripped;
}

void command_add_code(Run *run, Command *command, OutputFiles *files, const Output *output,
                      Bytes code)
{
    const FileOptions *options = &run->options.files;
    const char *path = output->path;
    if (options->separates_debug_info)
        code = add_debug_file(run, command, files, output, code);
    else if (options->debug_path)
        diagnostics_error(run->diagnostics, E_BAD_OPTION,
                          "-separate-debug-info-output needs -separate-debug-info");
    if (options->embed_style) {
        code = as_source(run, code, output->target == TARGET_SPIRV);
        if (is_file(path) && !string_ends_with(path, ".h") && !string_ends_with(path, ".hpp"))
            path = string_format(run->arena, "%s.h", path);
    }
    command_add_output(run, command, files, path, code);
}
