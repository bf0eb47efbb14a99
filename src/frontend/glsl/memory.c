// Checks GLSL's memory qualifiers: `readonly`, `writeonly`, `coherent` and `volatile`.
#include "frontend/glsl/glsl.h"
#include "frontend/lower/lower.h"

// Whether the last step to an address, or to the buffer that it is in, names something `writeonly`.
static bool names_write_only(Checker *checker, const IrBody *body, Value value)
{
    Pool *pool = checker->pool;
    Ids operands = ir_operands(body, ir_index(value));
    if (ir_op_of(body, value) == IR_GLOBAL)
        return symbols_attribute(checker->symbols, ir_operand(pool, operands.items[0], 0),
                                 WORD_writeonly);
    Id whole = ir_op_of(body, value) == IR_MEMBER
                   ? ir_pointee(pool, ir_type_of(pool, body, operands.items[0]))
                   : 0;
    if (ir_kind(pool, whole) != TYPE_STRUCT)
        return false;
    Id fields = symbols_decl_of(checker->symbols, whole, PART_MEMBERS)->members;
    return symbols_attribute(
        checker->symbols,
        ir_operand(pool, fields, (uint32_t)ir_integer_value(pool, operands.items[1])),
        WORD_writeonly);
}

void glsl_check_reads(Checker *checker, Id id)
{
    Pool *pool = checker->pool;
    if (!ir_decl(pool, id)->body)
        return;
    IrBody body = ir_body(pool, ir_decl(pool, id)->body);
    for (uint32_t i = 0; i < body.count; i++) {
        if (body.instructions[i].op != IR_LOAD ||
            ir_has(pool, body.instructions[i].type, NODE_HAS_OPAQUE))
            continue;
        for (Value at = ir_operands(&body, i).items[0];
             ir_is_local(at) && ir_operands(&body, ir_index(at)).count;
             at = ir_operands(&body, ir_index(at)).items[0]) {
            IrOp op = ir_op_of(&body, at);
            if (op != IR_MEMBER && op != IR_BUFFER_CONTENTS && op != IR_LOAD && op != IR_GLOBAL)
                break;
            if (names_write_only(checker, &body, at)) {
                ir_error(pool, body.locations[i], E_BAD_MODIFIER,
                         "this is 'writeonly', so it cannot be read");
                break;
            }
        }
    }
}

// The attributes of the global or the parameter that an image comes from, or 0.
static Id attributes_of(Scope *scope, const Expr *image)
{
    Pool *pool = scope->pool;
    if (expr_type_kind(scope, image) != TYPE_TEXTURE)
        return 0;
    while (image->kind == EXPR_MEMBER)
        image = image->operands.items[0];
    const Expr *address = image->kind == EXPR_AT ? image->operands.items[0] : image;
    if (address->kind == EXPR_OP && address->op == IR_GLOBAL)
        return symbols_decl_of(scope->symbols, address->operands.items[0]->id, PART_ATTRIBUTES)
            ->attributes;
    const Body *body = scope->body;
    for (uint32_t i = 0; body && address->kind == EXPR_COMPUTED && i < body->parameters.count;
         i++) {
        const Expr *parameter = body->parameters.items[i];
        parameter = parameter->kind == EXPR_AT ? parameter->operands.items[0] : parameter;
        if (parameter->id == address->id)
            return ir_field(pool, ir_operand(pool, ir_decl(pool, body->function)->parameters, i))
                ->attributes;
    }
    return 0;
}

static bool allows(const Pool *pool, const Decl *function, uint32_t index, Word qualifier)
{
    if (function->module != MODULE_BUILTIN)
        return ir_find_attribute(
            pool, ir_field(pool, ir_operand(pool, function->parameters, index))->attributes,
            qualifier);
    const char *name = ir_chars(pool, function->name);
    if (qualifier != WORD_readonly && qualifier != WORD_writeonly)
        return true;
    return !string_starts_with(name, "imageAtomic") &&
           !string_starts_with(name, qualifier == WORD_readonly ? "imageStore" : "imageLoad");
}

Expr *glsl_check_images(Scope *scope, const Expr *overloads, Exprs arguments, Location location)
{
    static const Word qualifiers[] = {WORD_readonly, WORD_writeonly, WORD_coherent, WORD_volatile};
    Pool *pool = scope->pool;
    Expr *call = NULL;
    if (ir_decl_of(pool, overloads->candidates.items[0].reference)->kind != DECL_FUNCTION)
        return NULL;
    for (uint32_t i = 0; i < arguments.count; i++) {
        Location place = arguments.items[i]->location;
        Id attributes = attributes_of(scope, arguments.items[i]);
        for (size_t j = 0; attributes && j < COUNT_OF(qualifiers); j++) {
            if (!ir_find_attribute(pool, attributes, qualifiers[j]))
                continue;
            call =
                call ? call : check_overloaded_call(scope, overloads, arguments, location, false);
            const Decl *function = call->kind == EXPR_CALL ? ir_decl_of(pool, call->id) : NULL;
            if (function && i < ir_items(pool, function->parameters).count &&
                !allows(pool, function, i, qualifiers[j]))
                return check_error(scope, place, E_BAD_MODIFIER,
                                   "this image is '%s', but the parameter of '%s' is not",
                                   ir_chars(pool, ir_name(pool, qualifiers[j])),
                                   ir_chars(pool, function->name));
        }
    }
    return call;
}
