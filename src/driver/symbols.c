// Asks a module which functions and types it declares.
#include "driver/driver.h"

#include <string.h>

typedef struct Listing {
    const Module *module;
    ModuleSymbols symbols;
} Listing;

// False for what is declared inside a function or an extension, and so has no such name.
static bool add_qualified_name(const Pool *pool, Id id, Text *name)
{
    bool is_decl = ir_kind(pool, id) == NODE_DECL;
    Id parent = ir_parent(pool, id);
    if (!parent)
        return !is_decl;
    bool is_in_decl = ir_kind(pool, parent) == NODE_DECL;
    if ((is_in_decl && ir_decl(pool, parent)->kind > DECL_INTERFACE) ||
        !add_qualified_name(pool, parent, name))
        return false;
    text_add(name, name->count ? "." : "");
    text_add(name, ir_chars(pool, is_decl ? ir_decl(pool, id)->name : ir_operand(pool, id, 1)));
    return true;
}

static void list_symbols(Run *run, Symbols *symbols, void *context)
{
    Listing *listing = context;
    Pool *pool = symbols->pool;
    Module alone = {.image = listing->module->image, .path = listing->module->path};
    alone.image.imports.count = 0;
    uint32_t module = loader_add(&symbols->loader, &alone);
    Ids entry_points =
        symbols_find_in(symbols, module, symbols_summary(symbols), ir_name(pool, WORD_shader));
    IR_FOR_EACH (id, ir_items(pool, loader_outer_decls(&symbols->loader, module))) {
        const Decl *decl = ir_decl(pool, id);
        bool is_type = decl->kind <= DECL_INTERFACE || decl->kind == DECL_ALIAS;
        bool is_global = ir_kind(pool, decl->parent) == NODE_NAMESPACE &&
                         (decl->kind == DECL_FUNCTION || decl->kind == DECL_VARIABLE);
        Text name = {.arena = run->arena};
        if ((is_type || is_global) && decl->name && !(decl->modifiers & MODIFIER_SYNTHESIZED) &&
            add_qualified_name(pool, id, &name))
            VEC_PUSH(
                run->arena, &listing->symbols,
                {text_string(&name), decl->kind, decl->modifiers, ids_contain(entry_points, id)});
    }
}

ModuleSymbols driver_module_symbols(Run *run, const Module *module)
{
    Listing listing = {module};
    return driver_run_step(run, list_symbols, &listing) ? listing.symbols : (ModuleSymbols){0};
}

typedef struct Question {
    ModuleList modules;
    const char *name;
    bool is_deep, answer;
} Question;

static void find_name(Run *run, Symbols *symbols, void *context)
{
    Question *question = context;
    Pool *pool = symbols->pool;
    Id owner = pool->known->root_namespace;
    const char *name = question->name;
    (void)run;
    for (size_t length; name[length = strcspn(name, ".")]; name += length + 1)
        owner = ir_intern(pool, NODE_NAMESPACE, 0, IDS(owner, ir_string(pool, name, length)));
    Id key = ir_c_string(pool, name);
    VEC_FOR_EACH (module, &question->modules) {
        uint32_t number = loader_add(&symbols->loader, &(*module)->module);
        question->answer |= symbols_find_in(symbols, number, owner, key).count != 0;
    }
    question->answer |= question->is_deep && symbols_find(symbols, owner, key).count;
}

bool driver_declares(Run *run, ModuleList modules, const char *name, bool is_deep)
{
    Question question = {modules, name, is_deep, false};
    return modules.count && driver_run_step(run, find_name, &question) && question.answer;
}
