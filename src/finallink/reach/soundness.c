// Holds code from a file to the rules of ir/typing.h, where the walk takes an instruction apart
// before the builder, which checks all others, gets to see it.
#include "finallink/reach/specializer.h"
#include "serialize/checks.h"

// Of a pack, or of the pack at an address; negative for anything else.
static int64_t length_of(const IrBuilder *builder, Value pack, bool is_address)
{
    const Pool *pool = builder->pool;
    Id type = ir_value_type(builder, pack);
    if (is_address != (ir_kind(pool, type) == TYPE_ADDRESS))
        return -1;
    type = is_address ? ir_pointee(pool, type) : type;
    return ir_kind(pool, type) == TYPE_RECORD ? ir_element_count(pool, type) : -1;
}

static bool has_packs(const Specializer *specializer, Id type, Ids operands)
{
    const IrBuilder *builder = specializer->copier.builder;
    if (specializer->copier.op == IR_EACH)
        return VEC_LAST(&specializer->expansions).index <
               length_of(builder, operands.items[0], ir_kind(builder->pool, type) == TYPE_ADDRESS);
    for (uint32_t i = 0; specializer->copier.op == IR_PACK && i < operands.count; i += 2) {
        if (ir_integer_value(builder->pool, operands.items[i]) &&
            length_of(builder, operands.items[i + 1], false) < 0)
            return false;
    }
    return true;
}

void link_require_operands(const Specializer *specializer)
{
    const IrCopier *copier = &specializer->copier;
    Ids written = ir_operands(&copier->source, copier->index);
    // Source that imports such a file is trusted, but may have been misled about what it names.
    if (copier->op == IR_CALL || copier->op == IR_GLOBAL)
        ir_require_sound(specializer->link->pool,
                         forms_match_first(specializer->link->pool,
                                           forms_after_first(ir_op_form(copier->op)),
                                           written.items[0]));
    for (uint32_t i = ir_op_is_jump(copier->op); i < written.count; i++) {
        if (ir_is_local(written.items[i]) && !copier->operands.items[i])
            ir_require_sound(specializer->link->pool, false);
    }
}

void link_require_sound(const Specializer *specializer, Id type, Ids operands)
{
    Link *link = specializer->link;
    IrOp op = specializer->copier.op;
    bool is_taken_apart = (op >= IR_BIT_CAST && op <= IR_ASSEMBLE) || op == IR_BUFFER_LENGTH ||
                          op == IR_GLOBAL || op == IR_IMPLICIT_VARIABLE || op == IR_DETACH ||
                          op == IR_TARGET_CASE;
    if (is_taken_apart)
        ir_require_sound(link->pool,
                         ir_is_well_typed(link->pool, &specializer->copier.builder->body, op,
                                          link_value_type(link, type), operands) &&
                             has_packs(specializer, type, operands));
}
