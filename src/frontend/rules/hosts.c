// The rules of declarations that a host program calls or implements: `[COM]` and `[CudaKernel]`.
#include "frontend/rules/rules.h"

#include <ctype.h>

static bool is_guid(const char *text)
{
    enum { GUID_DIGITS = 32 };
    int count = 0;
    for (; isxdigit((unsigned char)*text) || *text == '-'; text++)
        count += *text != '-';
    return !*text && count == GUID_DIGITS;
}

static void check_com_bases(Scope *scope, Id id)
{
    Pool *pool = scope->pool;
    const Decl *decl = ir_decl(pool, id);
    if (syntax_attribute(pool, &unit_syntax(&scope->checker->unit, id)->declarator.attributes,
                         WORD_class))
        return;
    IR_FOR_EACH (base, ir_items(pool, decl->bases)) {
        if (ir_kind(pool, base) == TYPE_INTERFACE &&
            symbols_attribute(scope->symbols, ir_operand(pool, base, 0), WORD_COM))
            check_error(scope, decl->location, E_BAD_BASE,
                        "only a class or a '[COM]' interface can inherit from '%s'",
                        ir_describe(pool, base));
    }
}

static void check_com_interface(Scope *scope, Id id, const AttributeSyntax *written)
{
    Pool *pool = scope->pool;
    if (!is_guid(ir_chars(
            pool, ir_attribute_string(pool, symbols_attribute(scope->symbols, id, WORD_COM), 0))))
        check_error(scope, written->location, E_BAD_ATTRIBUTE,
                    "'[COM]' takes a GUID of 32 hexadecimal digits");
    VEC_FOR_EACH (child, &unit_syntax(&scope->checker->unit, id)->children) {
        if (ir_is_decl(pool, *child, DECL_ASSOCIATED_TYPE))
            check_error(scope, ir_decl(pool, *child)->location, E_BAD_NESTING,
                        "a '[COM]' interface cannot have associated types");
    }
}

void rules_check_host_decl(Scope *scope, Id id)
{
    Pool *pool = scope->pool;
    const Decl *decl = ir_decl(pool, id);
    const AttributeVec *attributes = &unit_syntax(&scope->checker->unit, id)->declarator.attributes;
    const AttributeSyntax *com = syntax_attribute(pool, attributes, WORD_COM);
    if (com && decl->kind == DECL_INTERFACE)
        check_com_interface(scope, id, com);
    else if (decl->kind == DECL_STRUCT || decl->kind == DECL_INTERFACE)
        check_com_bases(scope, id);
    bool is_kernel = syntax_attribute(pool, attributes, WORD_CudaKernel) ||
                     syntax_attribute(pool, attributes, WORD_CUDAKernel);
    if (is_kernel && decl->kind == DECL_FUNCTION && ir_kind(pool, decl->type) != TYPE_VOID)
        check_error(scope, decl->location, E_BAD_DECLARATION,
                    "a CUDA kernel cannot return a value");
}
