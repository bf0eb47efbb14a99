// What the files that look names up share.
#pragma once

#include "frontend/check/checker.h"

// Whether the module being checked sees a module, through its imports and what they export.
bool lookup_is_imported(Checker *checker, uint32_t module);
bool lookup_has_usings(Scope *scope);
// What `using` brings into a namespace or a body. Importers see it only inside a namespace.
Ids lookup_used_namespaces(Scope *scope, Id owner);

static inline bool lookup_is_container(const Pool *pool, Id id)
{
    return ir_kind(pool, id) == NODE_DECL && ir_decl(pool, id)->kind <= DECL_EXTENSION;
}

static inline Id lookup_generic_parameter(const Pool *pool, Id owner, Id name)
{
    IR_FOR_EACH (parameter, ir_items(pool, ir_decl(pool, owner)->generics)) {
        if (ir_decl(pool, parameter)->name == name)
            return parameter;
    }
    return 0;
}

static inline const Local *lookup_local(const Locals *locals, Id name)
{
    uint32_t number = locals ? map_get(&locals->by_name, name) : 0;
    return number ? &locals->items.items[number - 1] : NULL;
}
