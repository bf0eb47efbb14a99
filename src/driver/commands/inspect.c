// `shc inspect`: lists what a module file or a pack holds.
#include "driver/commands/commands.h"

static const char *kind_of(const ModuleSymbol *symbol)
{
    switch (symbol->kind) {
    case DECL_STRUCT:
        return "struct";
    case DECL_ENUM:
        return "enum";
    case DECL_INTERFACE:
        return "interface";
    case DECL_ALIAS:
        return "typealias";
    case DECL_FUNCTION:
        return symbol->is_entry_point ? "entry point" : "function";
    default:
        if (!(symbol->modifiers & (MODIFIER_STATIC | MODIFIER_GROUPSHARED)))
            return "parameter";
        return symbol->modifiers & MODIFIER_CONST ? "constant" : "variable";
    }
}

// Names are in a module's own records, so its imports need not be there.
static bool list_module(Run *run, const char *path, Bytes bytes, Text *output)
{
    Module module = {.path = path};
    const char *fault = image_open(&module.image, run->arena, bytes, &run->inflater);
    if (!fault &&
        !image_read(&module.image, &run->inflater, 0, module.image.header.sections.stream_size))
        fault = "it is damaged; rebuild it from source";
    if (fault) {
        diagnostics_error(run->diagnostics, E_BAD_MODULE_FILE, "cannot use the module '%s': %s",
                          path, fault);
        return false;
    }
    text_format(output, "module %s (%s, %zu bytes)\n", module.image.name, path, bytes.size);
    VEC_FOR_EACH (import, &module.image.imports) {
        if (!import->importer)
            text_format(output, "  %simport %s\n", import->is_exported ? "exported " : "",
                        import->name);
    }
    ModuleSymbols symbols = driver_module_symbols(run, &module);
    VEC_FOR_EACH (symbol, &symbols)
        text_format(output, "  %s%s%s %s\n", symbol->modifiers & MODIFIER_EXTERN ? "extern " : "",
                    symbol->modifiers & MODIFIER_EXPORT ? "export " : "", kind_of(symbol),
                    symbol->name);
    return !run->diagnostics->error_count;
}

static void list_variants(const PackModule *module, Text *output)
{
    VEC_FOR_EACH (choice, &module->choices) {
        text_add(output, choice->conditions.count ? "  variant" : "");
        VEC_FOR_EACH (condition, &choice->conditions) {
            if (condition->value)
                text_format(output, " -D%s=%s", condition->name, condition->value);
            else
                text_format(output, " (no %s)", condition->name);
        }
        text_add(output, choice->conditions.count ? "\n" : "");
    }
}

static bool list_pack(Run *run, const File *file, Text *output)
{
    PackReader reader = {file->pack, run->arena, &run->inflater, false};
    WordVec modules = pack_all_modules(&reader);
    text_format(output, "pack %s (%u modules, %zu bytes)\n", file->path, modules.count,
                file->contents.size);
    VEC_FOR_EACH (number, &modules) {
        PackModule module = pack_module(&reader, *number);
        PackVariant first = module.choices.count
                                ? pack_variant(&reader, module.choices.items[0].variant)
                                : (PackVariant){0};
        if (reader.is_damaged)
            break;
        if (!list_module(run, module.path, first.image, output))
            return false;
        list_variants(&module, output);
    }
    if (reader.is_damaged)
        diagnostics_error(run->diagnostics, E_BAD_MODULE_FILE,
                          "the pack '%s' is damaged; rebuild it from source", file->path);
    return !reader.is_damaged;
}

bool command_inspect(Run *run, Command *command)
{
    bool is_valid = run->options.inputs.count;
    VEC_FOR_EACH (path, &run->options.inputs)
        is_valid &= driver_is_binary(*path);
    if (!is_valid)
        diagnostics_error(run->diagnostics, E_BAD_OPTION,
                          "`shc inspect` takes .slang-module and .shcpack files");
    if (!is_valid || !driver_enter(run))
        return false;
    VEC_FOR_EACH (path, &run->options.inputs) {
        const File *file = driver_file(run, *path);
        if (!driver_read(run, file) ||
            !(file->pack ? list_pack(run, file, &command->output)
                         : list_module(run, file->path, file->contents, &command->output)))
            return false;
    }
    return true;
}
