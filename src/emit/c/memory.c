// Prints addresses, loads and stores.
#include "emit/c/printer.h"

// Up to this size, a value in read-only memory is fetched a member at a time.
enum { MAX_FETCHED_SIZE = 256 };

CValue c_dereference(Printer *printer, Id pointee, CValue pointer)
{
    CValue place = c_expression(printer, ir_address_type(printer->pool, pointee), "*%p", pointer);
    place.pointer = place.text + 1;
    place.is_stable = pointer.is_stable;
    return c_derived(place, CVALUES(pointer));
}

CValue c_place_of(Printer *printer, CValue value)
{
    value.type = ir_address_type(printer->pool, value.type);
    value.constant = 0;
    return value;
}

static CValue pointer_to(Printer *printer, CValue address)
{
    CValue pointer = address.pointer ? c_name_value(address.type, address.pointer)
                                     : c_expression(printer, address.type, "&%p", address);
    return c_derived(pointer, CVALUES(address));
}

CValue c_as_operand(Printer *printer, CValue value)
{
    if (ir_kind(printer->pool, value.type) != TYPE_ADDRESS)
        return value;
    if (value.is_transposed)
        c_unsupported(printer, "taking the address of a column-major matrix, or of its row,");
    CValue pointer = pointer_to(printer, value);
    pointer.type = 0;
    return pointer;
}

// A part of what is at the address, in the same memory.
static CValue part_of(Printer *printer, CValue whole, Id type, const char *member)
{
    whole.text = whole.pointer ? c_text(printer, "%s->%s", whole.pointer, member)
                               : c_text(printer, "%p.%s", whole, member);
    whole.type = ir_address_type(printer->pool, type);
    whole.pointer = NULL;
    whole.is_postfix = true;
    return whole;
}

static CValue indexed(Printer *printer, CValue whole, Id type, const char *member, CValue index)
{
    CValue part = part_of(printer, whole, type, c_text(printer, "%s[%v]", member, index));
    part.is_stable &= index.is_stable;
    return c_derived(part, CVALUES(index));
}

static CValue component_of(Printer *printer, CValue vector, CValue index)
{
    static const char names[][2] = {"x", "y", "z", "w"};
    Pool *pool = printer->pool;
    Id type = ir_pointee(pool, vector.type);
    Id scalar = ir_scalar_of(pool, type);
    uint64_t position =
        ir_is_integer(pool, index.constant) ? (uint64_t)ir_integer_value(pool, index.constant) : 4;
    if (position < (uint64_t)ir_element_count(pool, type))
        return part_of(printer, vector, scalar, names[position]);
    COperation step = {"component_in", "\nreturn ($R)((char*)a + b * sizeof a->x);",
                       .is_whole = true};
    CValue place = c_dereference(
        printer, scalar,
        c_apply(printer, step, ir_address_type(pool, scalar), CVALUES(vector, index)));
    place.may_alias = vector.may_alias;
    place.is_read_only = vector.is_read_only;
    return place;
}

// The row is no object, so the text stays that of the matrix.
static CValue transposed_row(Printer *printer, CValue matrix, CValue index)
{
    Pool *pool = printer->pool;
    Id type = ir_pointee(pool, matrix.type);
    CValue row = c_stable(printer, matrix);
    index = c_stable(printer, index);
    row.row = arena_copy(printer->arena, &index, sizeof index);
    row.type = ir_address_type(pool, ir_element_type(pool, type, 0));
    row.column_type = ir_element_type(pool, c_stored_type(printer, type, true), 0);
    return c_derived(row, CVALUES(index));
}

static CValue member_of_row(Printer *printer, CValue row, CValue index)
{
    CValue column = indexed(printer, row, row.column_type, "rows", index);
    column.row = NULL;
    column.is_transposed = false;
    return component_of(printer, column, *row.row);
}

static CValue field_of(Printer *printer, CValue address, Id record, uint32_t index)
{
    const IrField *field = ir_record_field(printer->pool, record, index);
    if (!c_has_data(printer, field->type))
        return c_place_of(printer, c_declare(printer, field->type));
    CValue part = part_of(printer, address, field->type, c_field_name(printer, record, index));
    part.is_transposed = c_is_field_transposed(printer, field);
    part.format = c_field_format(printer, field);
    return part;
}

CValue c_member(Printer *printer, CValue address, CValue index)
{
    Pool *pool = printer->pool;
    Id type = ir_pointee(pool, address.type);
    NodeKind kind = ir_kind(pool, type);
    if (address.row)
        return member_of_row(printer, address, index);
    if (kind == TYPE_RECORD)
        return field_of(printer, address, type, (uint32_t)ir_integer_value(pool, index.constant));
    if (kind == TYPE_VECTOR)
        return component_of(printer, address, index);
    if (kind == TYPE_MATRIX && address.is_transposed)
        return transposed_row(printer, address, index);
    return indexed(printer, address, ir_element_type(pool, type, 0),
                   kind == TYPE_MATRIX ? "rows" : "items", index);
}

static CValue load_members(Printer *printer, CValue address, Id type)
{
    uint32_t count = (uint32_t)ir_element_count(printer->pool, type);
    CValue *parts = arena_take(&printer->pool->scratch, count * sizeof(CValue));
    for (uint32_t i = 0; i < count; i++)
        parts[i] = c_load(printer, c_member(printer, address, c_integer(printer, TYPE_INT32, i)));
    return c_construct(printer, type, (CValues){parts, count});
}

// The place as it is stored.
static CValue untransposed(Printer *printer, CValue address)
{
    Pool *pool = printer->pool;
    if (address.is_transposed)
        address.type =
            ir_address_type(pool, c_stored_type(printer, ir_pointee(pool, address.type), true));
    address.is_transposed = false;
    return address;
}

// Through the device's cache for memory that no thread writes.
static CValue fetch(Printer *printer, CValue address, Id type)
{
    Pool *pool = printer->pool;
    NodeKind scalar = ir_scalar_kind(pool, type);
    NodeKind kind = ir_kind(pool, type);
    IrExtent extent = c_extent(printer, type);
    if (ir_kind_is_scalar(scalar) && scalar != TYPE_BOOL && scalar != TYPE_HALF &&
        kind != TYPE_MATRIX && extent.size == extent.alignment && ir_element_count(pool, type) != 1)
        return c_call(printer, "__ldg", type, CVALUES(address));
    if (ir_element_count(pool, type) <= 0 || extent.size > MAX_FETCHED_SIZE)
        return (CValue){0};
    CHelper helper;
    if (c_begin_helper(printer, &helper, "fetch", 0, type, CVALUES(address))) {
        helper.parameters[0].is_read_only = true;
        c_end_helper(printer, &helper, load_members(printer, helper.parameters[0], type));
    }
    return c_call(printer, helper.name, type, CVALUES(address));
}

// Reads or writes memory whatever type it was last given. NVIDIA's compiler would turn `memcpy`
// into single bytes, but it has GCC's attribute.
static COperation copy_bytes(const Printer *printer, bool is_store)
{
#define ANY_TYPE "\nstruct __attribute__((may_alias)) Any { $T value; };"
    const char *code = is_store ? "\nmemcpy(a, &b, sizeof b);"
                                : "\n$R value;\nmemcpy(&value, a, sizeof value);\nreturn value;";
    if (printer->is_cuda)
        code =
            is_store ? ANY_TYPE "\n((Any*)a)->value = b;" : ANY_TYPE "\nreturn ((Any*)a)->value;";
    return (COperation){is_store ? "store" : "load", code, .is_whole = true};
}

CValue c_load(Printer *printer, CValue address)
{
    Pool *pool = printer->pool;
    Id type = ir_pointee(pool, address.type);
    if (!c_has_data(printer, type))
        return c_constant(printer, ir_zero(pool, type));
    if (address.row)
        return load_members(printer, address, type);
    if (address.is_transposed)
        return c_transpose(printer, c_load(printer, untransposed(printer, address)));
    CValue value = {0};
    if (address.may_alias)
        value = c_apply(printer, copy_bytes(printer, false), type, CVALUES(address));
    else if (address.is_read_only && printer->is_cuda)
        value = fetch(printer, address, type);
    if (!value.text)
        value = c_derived(
            (CValue){.text = address.text, .type = type, .is_postfix = address.is_postfix},
            CVALUES(address));
    value.format = address.format;
    return value;
}

void c_store(Printer *printer, CValue address, CValue value)
{
    Pool *pool = printer->pool;
    if (!c_has_data(printer, value.type) || ir_kind(pool, value.constant) == NODE_UNDEFINED)
        return;
    if (address.row) {
        value = c_stable(printer, value);
        for (uint32_t i = 0; i < ir_element_count(pool, value.type); i++)
            c_store(printer, c_member(printer, address, c_integer(printer, TYPE_INT32, i)),
                    c_element(printer, value, i));
    } else if (address.is_transposed) {
        c_store(printer, untransposed(printer, address), c_transpose(printer, value));
    } else if (address.may_alias) {
        c_line(printer, "%v;",
               c_apply(printer, copy_bytes(printer, true), 0, CVALUES(address, value)));
    } else {
        c_line(printer, "%v = %v;", address, value);
    }
}

static CValue held_by(Printer *printer, CValue place, Id holder)
{
    Pool *pool = printer->pool;
    place.is_transposed = c_is_pointee_transposed(printer, holder);
    if (ir_kind(pool, holder) == TYPE_POINTER)
        place.may_alias = true;
    else
        place.is_read_only = !ir_is_storage_buffer(pool, holder) ||
                             ir_integer_argument(pool, holder, 2) == ACCESS_READ;
    return place;
}

static CValue element_of(Printer *printer, Id element, CValue buffer, CValue index)
{
    CValue place = indexed(printer, c_place_of(printer, buffer), element, "data", index);
    place.may_alias = buffer.may_alias;
    return held_by(printer, place, buffer.type);
}

static CValue length_of(Printer *printer, Id type, CValue value)
{
    Pool *pool = printer->pool;
    int64_t count = ir_element_count(pool, value.type);
    if (count >= 0)
        return c_constant(printer, ir_integer(pool, type, count));
    bool is_raw = ir_kind(pool, value.type) == TYPE_BUFFER && c_is_raw_buffer(pool, value.type);
    return c_derived(
        c_expression(printer, type, is_raw ? "(%t)(%p.size / 4)" : "(%t)%p.count", type, value),
        CVALUES(value));
}

static CValue view(Printer *printer, Id type, CValue buffer)
{
    Pool *pool = printer->pool;
    if (ir_kind(pool, type) != TYPE_BUFFER || ir_kind(pool, buffer.type) != TYPE_BUFFER ||
        !c_is_raw_buffer(pool, buffer.type))
        c_unsupported(printer, "using a resource as one of another type");
    Id element =
        c_stored_type(printer, ir_pointee(pool, type), c_is_pointee_transposed(printer, type));
    COperation operation = {"view",
                            c_is_raw_buffer(pool, type)
                                ? "\n$R view = {(@0*)a.data, a.size};\nreturn view;"
                                : "\n$R view = {(@0*)a.data, a.size / sizeof(@0)};\nreturn view;",
                            {c_type(printer, element)},
                            .is_whole = true};
    CValue viewed = c_apply(printer, operation, type, CVALUES(buffer));
    viewed.may_alias = true;
    return viewed;
}

static CValue address_of(Printer *printer, Id type, CValue address)
{
    if (address.row || address.is_transposed != c_is_pointee_transposed(printer, type))
        c_unsupported(printer, "a pointer to a matrix that is stored in another order");
    return c_derived(c_expression(printer, type, "(%t)%p", type, pointer_to(printer, address)),
                     CVALUES(address));
}

static CValue offset(Printer *printer, Id type, CValues operands)
{
    bool is_void = ir_kind(printer->pool, ir_pointee(printer->pool, type)) == TYPE_VOID;
    COperation step = {"offset", is_void ? "($R)((char*)$0 + $1)" : "$0 + $1", .is_whole = true};
    return c_apply(printer, step, type, operands);
}

CValue c_memory(Printer *printer, IrOp op, Id type, CValues operands)
{
    Pool *pool = printer->pool;
    const CValue *at = operands.items;
    switch (op) {
    case IR_VARIABLE:
        return c_place_of(printer, c_declare(printer, ir_pointee(pool, type)));
    case IR_LOAD:
        return c_load(printer, at[0]);
    case IR_STORE:
        c_store(printer, at[0], at[1]);
        return (CValue){0};
    case IR_MEMBER:
        return c_member(printer, at[0], at[1]);
    case IR_BUFFER_CONTENTS:
    case IR_DEREFERENCE:
        return held_by(printer, c_dereference(printer, ir_pointee(pool, type), at[0]), at[0].type);
    case IR_BUFFER_ELEMENT:
        return element_of(printer, ir_pointee(pool, type), at[0], at[1]);
    case IR_BUFFER_LENGTH:
        return length_of(printer, type, at[0]);
    case IR_BUFFER_VIEW:
        return view(printer, type, at[0]);
    case IR_ADDRESS_OF:
        return address_of(printer, type, at[0]);
    default:
        return offset(printer, type, operands);
    }
}
