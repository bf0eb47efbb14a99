// Emits an operation that mentions opened types once for each type that they may be. Its operands
// are taken out of their boxes on the way in, and its results are put into boxes on the way out.
#include "finallink/dynamic/internal.h"

// Owns the slots of the kept values, as no instruction does.
#define KEPT_OWNER (UINT32_MAX - 1)

typedef struct Dispatch {
    Flow *flow;
    Link *link;
    IrBuilder *builder;
    const Operation *written;
    Value variable, address; // for the result: the second if it is an address
} Dispatch;

static FlowSlot *kept_slot(Flow *flow, Id opened)
{
    return slot_for(flow, KEPT_OWNER, opened, link_concrete(flow->link, opened));
}

void dispatch_declare_kept(Flow *flow)
{
    flow->has_declared_kept = true;
    VEC_FOR_EACH (opened, &flow->kept)
        slot_declare(flow, kept_slot(flow, *opened), IR_VARIABLE);
}

void dispatch_note_opening(Flow *flow, Id opened, Value value)
{
    map_put(&flow->link->pool->arena, &flow->opened, opened, value);
    Value variable =
        ids_contain(IDS_OF(flow->kept), opened) ? kept_slot(flow, opened)->variable : 0;
    if (variable)
        flow_store(flow, variable, value);
}

// The value itself may not be in scope here, so if its tag is needed, it is kept in a variable.
static Value opened_value(Dispatch *dispatch, Id opened)
{
    Flow *flow = dispatch->flow;
    Pool *pool = flow->link->pool;
    Value value = map_get(&flow->opened, opened);
    if (!value)
        ir_fatal(pool, dispatch->builder->location, E_UNRESOLVED_SYMBOL,
                 "which type this '%s' holds is not known here", ir_describe(pool, opened));
    if (box_of(flow->link, ir_value_type(dispatch->builder, value))->alternatives.count < 2)
        return value;
    if (!ids_contain(IDS_OF(flow->kept), opened)) {
        VEC_PUSH(&pool->arena, &flow->kept, opened);
        flow->is_stale = true;
    }
    Value variable = kept_slot(flow, opened)->variable;
    return variable ? ir_emit_load(dispatch->builder, flow_address(flow, variable)) : value;
}

// The first opened type in a node; or with `stops_early`, an associated type of one. Gives 0 if
// there is none, and counts in `other_count` those that differ from it.
static Id find_opened(const Pool *pool, Id id, bool stops_early, Id first, uint32_t *other_count)
{
    const Node *node = ir_node(pool, id);
    if (!(node->flags & NODE_HAS_OPENED))
        return first;
    if (node->kind == TYPE_OPENED || (stops_early && node->kind == TYPE_ASSOCIATED)) {
        *other_count += first && first != id;
        return first ? first : id;
    }
    for (uint32_t i = 0; i < ir_id_operand_count(node); i++)
        first = find_opened(pool, node->operands[i], stops_early, first, other_count);
    return first;
}

static Id replace(Link *link, Id id, Id opened, Id type)
{
    Pool *pool = link->pool;
    const Node *node = ir_node(pool, id);
    if (id == opened || !(node->flags & NODE_HAS_OPENED))
        return id == opened ? type : id;
    Id *operands = arena_copy(&pool->scratch, node->operands, node->count * sizeof(Id));
    for (uint32_t i = 0; i < ir_id_operand_count(node); i++)
        operands[i] = replace(link, operands[i], opened, type);
    return symbols_substitute(
        link->symbols, ir_intern(pool, node->kind, node->aux, (Ids){operands, node->count}), 0);
}

static Id source_part(Link *link, Id aggregate, uint32_t index)
{
    Pool *pool = link->pool;
    Symbols *symbols = link->symbols;
    switch (ir_kind(pool, aggregate)) {
    case TYPE_ARRAY:
        return ir_operand(pool, aggregate, 1);
    case TYPE_TUPLE:
        return source_part(link, ir_operand(pool, aggregate, 1), index);
    case TYPE_PACK:
        return ir_operand(pool, aggregate, index);
    default: {
        Id member =
            ir_operand(pool, symbols_decl_of(symbols, aggregate, PART_MEMBERS)->members, index);
        return symbols_type(symbols, symbols_member_reference(symbols, aggregate, member));
    }
    }
}

// A pointer stands for an `Optional` here.
static int64_t parts_in(Link *link, Id type)
{
    if (ir_kind(link->pool, type) == TYPE_POINTER)
        return 2;
    return ir_element_count(link->pool, type);
}

// Between a type that mentions opened types, and what it is in this case.
static Value convert(Dispatch *dispatch, Value value, Id from, Id to)
{
    Link *link = dispatch->link;
    IrBuilder *builder = dispatch->builder;
    Pool *pool = link->pool;
    if (from == to)
        return value;
    if (dynamic_is_boxed(pool, from))
        return unwrap_value(link, builder, value, to);
    if (dynamic_is_boxed(pool, to))
        return wrap_value(link, builder, from, value);
    int64_t count = parts_in(link, ir_value_type(builder, value));
    IR_FOR_EACH (source, IDS(from, to))
        ir_require_sound(pool, parts_in(link, link_concrete(link, source)) == count);
    WordVec parts = {0};
    for (uint32_t i = 0; i < count; i++)
        VEC_PUSH(builder->arena, &parts,
                 convert(dispatch, part_of_value(builder, value, i), source_part(link, from, i),
                         source_part(link, to, i)));
    return dynamic_construct(link, builder, link_concrete(link, to), IDS_OF(parts));
}

static Value load(Dispatch *dispatch, Value address)
{
    return ir_emit_load(dispatch->builder, flow_address(dispatch->flow, address));
}

static Value pass_in(Dispatch *dispatch, uint32_t position, Id source)
{
    Link *link = dispatch->link;
    Pool *pool = link->pool;
    Value operand = dispatch->written->operands[position];
    Id written = dispatch->written->sources[position];
    if (operand == written)
        return ir_kind_is_type(ir_kind(pool, source)) ? source : link_concrete(link, source);
    if (ir_kind(pool, written) != TYPE_ADDRESS || written == source)
        return convert(dispatch, operand, written, source);
    if (ir_kind(pool, dispatch->written->type) == TYPE_ADDRESS)
        ir_fatal(pool, dispatch->builder->location, E_DYNAMIC_RESOURCE,
                 "the inside of an interface value has no address");
    Id stored = ir_pointee(pool, source);
    Value copy = flow_variable(dispatch->flow, ir_list(pool, IDS(ir_int(pool, position), stored)),
                               link_concrete(link, stored));
    flow_store(dispatch->flow, copy,
               convert(dispatch, load(dispatch, operand), ir_pointee(pool, written), stored));
    return copy;
}

static void emit_case(Dispatch *dispatch, Id type, Id *sources)
{
    Pool *pool = dispatch->link->pool;
    const Operation *written = dispatch->written;
    Operation operation = {written->op, type, written->count,
                           ARENA_ARRAY(dispatch->builder->arena, Value, written->count), sources};
    for (uint32_t i = 0; i < written->count; i++)
        operation.operands[i] = pass_in(dispatch, i, sources[i]);
    Value result = flow_emit(dispatch->flow, &operation);
    if (dispatch->builder->is_dead)
        return;
    soundness_require_value(dispatch->flow, result, type);
    for (uint32_t i = 0; i < written->count; i++) {
        if (ir_kind(pool, sources[i]) == TYPE_ADDRESS && sources[i] != written->sources[i])
            flow_store(dispatch->flow, written->operands[i],
                       convert(dispatch, load(dispatch, operation.operands[i]),
                               ir_pointee(pool, sources[i]),
                               ir_pointee(pool, written->sources[i])));
    }
    if (dispatch->variable)
        flow_store(dispatch->flow, dispatch->variable,
                   convert(dispatch, result, type, written->type));
    else
        dispatch->address = result;
}

// An operand of just that type has a tag of its own to go by.
static Value operand_of_type(Dispatch *dispatch, const Id *sources, Id type)
{
    Pool *pool = dispatch->link->pool;
    const Operation *written = dispatch->written;
    for (uint32_t i = 0; i < written->count; i++) {
        if (sources[i] == type && written->operands[i] != written->sources[i])
            return written->operands[i];
        if (ir_kind(pool, sources[i]) == TYPE_ADDRESS && ir_pointee(pool, sources[i]) == type)
            return load(dispatch, written->operands[i]);
    }
    return 0;
}

static void check_may_branch(Dispatch *dispatch, const Box *box, Id opened)
{
    Pool *pool = dispatch->link->pool;
    Id interface = ir_kind(pool, opened) == TYPE_OPENED ? ir_operand(pool, opened, 0) : 0;
    if (ir_kind(pool, dispatch->written->type) == TYPE_ADDRESS)
        ir_fatal(pool, dispatch->builder->location, E_DYNAMIC_RESOURCE,
                 "an address cannot depend on the type in an interface value");
    check_declared_size(dispatch->link, box, interface);
    if (ir_kind(pool, interface) == TYPE_INTERFACE &&
        symbols_attribute(dispatch->link->symbols, ir_operand(pool, interface, 0), WORD_Specialize))
        defer_fault(dispatch->link, dispatch->builder->location, E_DYNAMIC_RESOURCE,
                    string_format(&pool->arena,
                                  "'%s' is marked '[Specialize]', but may have several types here",
                                  ir_describe(pool, interface)));
}

static void branch(Dispatch *dispatch, Id type, Id *sources)
{
    Link *link = dispatch->link;
    Pool *pool = link->pool;
    uint32_t count = dispatch->written->count;
    uint32_t other_count = 0;
    // A call's other types all follow from its callee.
    Id all = ir_intern_after(pool, NODE_LIST, 0, type, (Ids){sources, count});
    bool is_call = dispatch->written->op == IR_CALL && ir_has(pool, sources[0], NODE_HAS_OPENED);
    Id opened = find_opened(pool, is_call ? sources[0] : all, true, 0, &other_count);
    if (!opened) {
        emit_case(dispatch, type, sources);
        return;
    }
    Value value = other_count ? 0 : operand_of_type(dispatch, sources, opened);
    if (!value) {
        opened = find_opened(pool, opened, false, 0, &other_count);
        value = operand_of_type(dispatch, sources, opened);
        value = value ? value : opened_value(dispatch, opened);
    }
    const Box *box = box_of(link, ir_value_type(dispatch->builder, value));
    if (box->alternatives.count > 1)
        check_may_branch(dispatch, box, opened);
    for (Cases cases = cases_of(link, dispatch->builder, value); cases_next(&cases);) {
        Id *known = ARENA_ARRAY(dispatch->builder->arena, Id, count);
        for (uint32_t i = 0; i < count; i++)
            known[i] = replace(link, sources[i], opened, cases.current.source);
        ir_descend(pool, link->location);
        branch(dispatch, replace(link, type, opened, cases.current.source), known);
        ir_ascend(pool);
    }
}

Value dispatch_operation(Flow *flow, const Operation *operation)
{
    Link *link = flow->link;
    Pool *pool = link->pool;
    Dispatch dispatch = {flow, link, flow->copier->builder, operation, 0, 0};
    Id type = link_concrete(link, operation->type);
    if (ir_kind(pool, type) == TYPE_ADDRESS && ir_has(pool, operation->type, NODE_HAS_OPENED))
        ir_fatal(pool, dispatch.builder->location, E_DYNAMIC_RESOURCE,
                 "the inside of an interface value has no address");
    if (type && ir_kind(pool, type) != TYPE_ADDRESS)
        dispatch.variable = flow_variable(flow, operation->type, type);
    branch(&dispatch, operation->type, operation->sources);
    if (dispatch.variable)
        return load(&dispatch, dispatch.variable);
    return dispatch.address || !type ? dispatch.address
                                     : ir_emit_variable(dispatch.builder, ir_pointee(pool, type));
}
