// Prints a line for each builtin declaration that a module can name: its key, a hash of what else a
// module takes for granted about it, and its name. With an argument, prints the capabilities
// and their positions instead.
#include "base/hash.h"
#include "ir/capabilities/tables.h"
#include "ir/print.h"
#include "serialize/writer.h"

#include <inttypes.h>
#include <stdio.h>

extern const uint64_t shc_builtin_image[];

static bool is_generic_parameter(const Decl *decl)
{
    return decl->kind == DECL_TYPE_PARAMETER || decl->kind == DECL_VALUE_PARAMETER;
}

static bool is_local(const Pool *pool, Id id)
{
    if (ir_kind(pool, id) != NODE_DECL)
        return false;
    const Decl *decl = ir_decl(pool, id);
    bool is_in_code = ir_is_decl(pool, decl->parent, DECL_FUNCTION) ||
                      ir_is_decl(pool, decl->parent, DECL_CONSTRUCTOR) ||
                      ir_is_decl(pool, decl->parent, DECL_ACCESSOR);
    return (is_in_code && !is_generic_parameter(decl)) || is_local(pool, decl->parent);
}

// Stored code has the types of results, the positions of fields and the values of constants. A
// stored type has a witness for each requirement that its interface had then.
static uint64_t hash_of_shape(Keys *keys, const Decl *decl)
{
    uint32_t calling = decl->modifiers & (MODIFIER_STATIC | MODIFIER_MUTATING | MODIFIER_PACK);
    uint64_t hash = hash_combine(map_pair(calling, decl->generic_count), keys_of(keys, decl->type));
    if (decl->kind == DECL_STRUCT)
        hash = hash_combine(hash, decl->intrinsic);
    if (decl->kind == DECL_STRUCT || decl->kind == DECL_INTERFACE)
        hash = hash_combine(hash, keys_of(keys, decl->members));
    if (decl->kind == DECL_INTERFACE)
        hash = hash_combine(hash, keys_of(keys, decl->bases));
    if (decl->kind == DECL_ENUM_CASE || decl->kind == DECL_VARIABLE)
        hash = hash_combine(hash, keys_of(keys, decl->value));
    return is_generic_parameter(decl) ? hash_combine(hash, decl->index) : hash;
}

static void add_name(Text *name, const Pool *pool, Id id)
{
    if (!id || !ir_parent(pool, id))
        return;
    add_name(name, pool, ir_parent(pool, id));
    text_add(name, name->count ? "." : "");
    const Decl *decl = ir_kind(pool, id) == NODE_DECL ? ir_decl(pool, id) : NULL;
    if (decl && decl->kind == DECL_EXTENSION)
        ir_print_node(name, pool, decl->type);
    else
        text_add(name, ir_chars(pool, decl ? decl->name : ir_operand(pool, id, 1)));
    const char *separator = "(";
    IR_FOR_EACH (parameter, ir_items(pool, decl ? decl->parameters : 0)) {
        text_add(name, separator);
        ir_print_node(name, pool, ir_field(pool, parameter)->type);
        separator = ", ";
    }
    text_add(name, decl && decl->parameters ? ")" : "");
}

static int list_declarations(void)
{
    static Escape escape;
    static Pool pool;
    static Diagnostics diagnostics = {.output.arena = &pool.arena};
    if (setjmp(escape.target))
        return 1;
    Builtins builtins = serialize_open_builtins(shc_builtin_image);
    ir_pool_open(&pool, &builtins, &diagnostics, &escape);
    Keys keys = {.pool = &pool};
    for (uint32_t i = 0; i < builtins.decls.capacity; i++) {
        Id decl = builtins.decls.slots[i] & BUILTIN_ID_MASK;
        if (!decl || is_local(&pool, decl))
            continue;
        Text name = {.arena = &pool.arena};
        add_name(&name, &pool, decl);
        printf("%016" PRIx64 " %08" PRIx64 " %s\n", keys_of(&keys, decl),
               hash_of_shape(&keys, ir_decl(&pool, decl)) >> 32, text_string(&name));
    }
    ir_pool_close(&pool);
    return 0;
}

int main(int argument_count, char **arguments)
{
    if (argument_count < 2 || !arguments[1][0])
        return list_declarations();
    for (uint32_t i = 0; i < capability_atom_count; i++) {
        CapabilityAtom atom = capability_atoms[i];
        printf("%s/%s %u\n", ir_target_name(atom.target), capability_text + atom.name, atom.bit);
    }
    return 0;
}
