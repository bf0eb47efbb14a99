// Rules that code must keep beyond having types that fit. They run beside ordinary checking, only
// report, and are skipped for the builtin library.
#pragma once

#include "frontend/lower/lower.h"
#include "ir/program.h"

// What a modifier or an attribute is written on.
typedef enum Site {
    SITE_FUNCTION = 1 << 0, // also a constructor, an accessor, a property or a subscript
    SITE_GLOBAL = 1 << 1,
    SITE_FIELD = 1 << 2,
    SITE_PARAMETER = 1 << 3,
    SITE_LOCAL = 1 << 4,
    SITE_STRUCT = 1 << 5,
    SITE_INTERFACE = 1 << 6,
    SITE_ENUM = 1 << 7,
    SITE_ALIAS = 1 << 8,
    SITE_OTHER = 1 << 9,
    SITE_LOOP = 1 << 10,
    SITE_IF = 1 << 11,
    SITE_SWITCH = 1 << 12,
    SITE_STATEMENT = 1 << 13,
    SITES_OF_VARIABLES = SITE_GLOBAL | SITE_FIELD | SITE_PARAMETER | SITE_LOCAL,
    SITES_ALL = (1 << 14) - 1,
} Site;

// declarations.c
// After the signatures and bases of the module have been checked.
void rules_check_decl(Checker *checker, Id decl);
void rules_check_local(Scope *scope, const Declarator *variable, Id type);

// modifiers.c
// Checks its attributes too.
void rules_check_modifiers(Scope *scope, const Declarator *declarator, Site site);

// inheritance.c
void rules_check_bases(Scope *scope, Id decl);
void rules_check_override(Scope *scope, Id function);

// constant_arguments.c
bool rules_is_constexpr(const Pool *pool, const IrField *parameter);
void rules_check_constant_arguments(Checker *checker, Id function);

// attributes.c
void rules_check_attributes(Scope *scope, const AttributeVec *attributes, Site site);
// Whether it is unknown, and so left out of the module. `declared` gets the struct that declares an
// attribute of the user's, or 0.
bool rules_ignores_attribute(Scope *scope, const AttributeSyntax *attribute, Id *declared);

// hosts.c
void rules_check_host_decl(Scope *scope, Id decl);

// visibility.c
void rules_check_visibility(Scope *scope, Id decl);

// storage.c
// Whether a variable, a field or a parameter can have that type.
void rules_check_storage(Scope *scope, Id type, Site site, Location location);
bool rules_holds_resource(Scope *scope, Id type);
bool rules_is_noncopyable(Scope *scope, Id type);
// Whether it has a size, can be copied, and holds no resource.
bool rules_is_plain_data(Scope *scope, Id type);
void rules_check_fields(Scope *scope, Id structure);
// After all bodies.
void rules_check_constants(Checker *checker);

// capabilities.c
// After all bodies.
void rules_check_capabilities(Checker *checker);
// The stage that `[shader(name)]` means: a stage, or a capability that has just one. Else 0.
IrStage rules_stage_of(const char *name);

// uses.c
// For a declaration with MODIFIER_DEPRECATED.
void rules_check_use(Scope *scope, Id decl, Location location);
// For the `this` of a mutating method.
void rules_check_mutation(Scope *scope, const Expr *base, Location location);
// For a parameter that has attributes.
void rules_check_argument(Scope *scope, const Decl *callee, const IrField *parameter,
                          const Expr *argument);
// A call of `__getAddress`, with what makes the link refuse it where the target must.
Expr *rules_check_address(Scope *scope, Expr *call);
// At the end of a body that has returned nothing.
void rules_report_missing_return(Scope *scope, const Decl *function);
// An expression whose value is dropped.
void rules_check_discarded(Scope *scope, const Expr *expr);
// `check_convert`, which warns if it may lose the value.
Expr *rules_convert(Scope *scope, Expr *value, Id to);

// suggestions.c
// "; did you mean 'x'?" or "". `owner` is a type or a namespace, or 0 for the names in scope.
const char *rules_suggest(Scope *scope, Id owner, Id name);
