// Works out `sizeof` and `alignof` before a link, where the type is plain data.
#include "symbols/symbols.h"

#include "ir/layout.h"

// A walk that gives a type the form in which `sizeof` measures it.
typedef struct Measuring {
    Symbols *symbols;
    bool has_byte_bools;
    bool is_late; // it has met a pointer, or a field of a generic type
    uint32_t part_count;
} Measuring;

static Id measured_form(Measuring *measuring, Id type);

static Id measured_record(Measuring *measuring, Ids types)
{
    Pool *pool = measuring->symbols->pool;
    WordVec fields = {0};
    IR_FOR_EACH (type, types) {
        Id form = measured_form(measuring, type);
        if (!form)
            return 0;
        VEC_PUSH(&pool->arena, &fields, ir_make_field(pool, (IrField){.type = form}));
    }
    Id record = ir_new_record(pool, 0, ir_name(pool, WORD_Tuple));
    ir_set_record_fields(pool, record, IDS_OF(fields));
    return record;
}

static Id measured_struct(Measuring *measuring, Id type)
{
    Symbols *symbols = measuring->symbols;
    Pool *pool = symbols->pool;
    const Decl *decl = symbols_decl_of(symbols, type, PART_MEMBERS);
    // The link has forms of its own for some builtin ones, such as `Optional`.
    bool is_special = decl->module == MODULE_BUILTIN &&
                      (decl->generic_count ||
                       symbols_attribute(symbols, ir_operand(pool, type, 0), WORD___stored_as));
    if (is_special || ir_is_link_time_type(decl) || !(decl->parts_done >> PART_MEMBERS & 1))
        return 0;
    WordVec types = {0};
    IR_FOR_EACH (member, ir_items(pool, decl->members)) {
        if (symbols_attribute(symbols, member, WORD_vk_offset) ||
            symbols_attribute(symbols, member, WORD_packoffset))
            return 0;
        VEC_PUSH(&pool->arena, &types,
                 symbols_type(symbols, symbols_member_reference(symbols, type, member)));
        measuring->is_late |= ir_has(pool, ir_decl(pool, member)->type, NODE_HAS_PARAMETER);
    }
    return measured_record(measuring, IDS_OF(types));
}

// A linked type, or 0 if only a link can tell.
static Id measured_form(Measuring *measuring, Id type)
{
    enum { MAX_PARTS = 1024 };
    Pool *pool = measuring->symbols->pool;
    NodeKind kind = ir_kind(pool, type);
    if (++measuring->part_count > MAX_PARTS ||
        ir_has(pool, type, NODE_HAS_PARAMETER | NODE_HAS_LATE_VALUE))
        return 0;
    if (kind == TYPE_STRUCT)
        return measured_struct(measuring, type);
    if (kind == TYPE_TUPLE && ir_kind(pool, ir_operand(pool, type, 1)) == TYPE_PACK)
        return measured_record(measuring, ir_items(pool, ir_operand(pool, type, 1)));
    if (kind == TYPE_ENUM)
        return measured_form(measuring, symbols_type(measuring->symbols, type));
    if (kind == TYPE_ARRAY) {
        int64_t count = ir_element_count(pool, type);
        Id element = count < 0 ? 0 : measured_form(measuring, ir_operand(pool, type, 1));
        return element ? ir_array_type(pool, element, count) : 0;
    }
    if (ir_scalar_kind(pool, type) == TYPE_BOOL && measuring->has_byte_bools)
        return ir_with_scalar(pool, type, ir_basic_type(pool, TYPE_UINT8));
    measuring->is_late |= kind == TYPE_POINTER;
    return ir_kind_is_scalar(ir_scalar_kind(pool, type)) || kind == TYPE_POINTER ? type : 0;
}

static Id layout_type(Symbols *symbols, Word name)
{
    return ir_reference(symbols->pool, symbols_builtin(symbols, name), (Ids){0});
}

Id symbols_rebuild_size(Symbols *symbols, const Node *node, Ids operands)
{
    Pool *pool = symbols->pool;
    Id type = operands.items[1];
    if (ir_has(pool, type, NODE_HAS_PARAMETER) || !pool->builtins)
        return ir_intern(pool, NODE_EXPRESSION, node->aux, operands);
    Id in_memory = layout_type(symbols, WORD_DefaultDataLayout);
    Id natural = layout_type(symbols, WORD_ScalarDataLayout);
    Id layout = operands.count > 2 ? operands.items[2] : natural;
    if (layout == natural && ir_has(pool, node->operands[1], NODE_HAS_PARAMETER))
        layout = in_memory;
    Measuring measuring = {symbols, layout == natural};
    Id form = layout == natural || layout == in_memory ? measured_form(&measuring, type) : 0;
    if (measuring.has_byte_bools && measuring.is_late) {
        layout = in_memory;
        form = measured_form(&(Measuring){symbols}, type);
    }
    if (!form)
        return ir_intern(pool, NODE_EXPRESSION, node->aux,
                         layout == in_memory ? IDS(operands.items[0], type, layout) : operands);
    IrExtent extent = ir_extent(&(IrLayouts){.pool = pool}, form, (IrPacking){RULE_SCALAR, true});
    return ir_integer(pool, operands.items[0],
                      node->aux == IR_SIZE_OF ? extent.size : extent.alignment);
}
