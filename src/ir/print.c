// Writes nodes as they would appear in source, and bodies as text.
#include "ir/print.h"

#include "ir/program.h"
#include "ir/resource_names.h"

// The name of a nested generic type doubles with each level, so it is cut off.
enum { MAX_NAME_LENGTH = 400 };

typedef struct Printer {
    Text *text;
    const Pool *pool;
    uint32_t limit;
} Printer;

static void print(Printer *printer, Id id);

static void print_list(Printer *printer, const char *open, Ids items, const char *separator,
                       const char *close)
{
    text_add(printer->text, open);
    for (uint32_t i = 0; i < items.count && printer->text->count < printer->limit; i++) {
        text_add(printer->text, i ? separator : "");
        print(printer, items.items[i]);
    }
    text_add(printer->text, close);
}

static void print_declared(Printer *printer, Id id, Ids arguments)
{
    const Pool *pool = printer->pool;
    const Decl *decl = ir_decl(pool, id);
    uint32_t own = ir_items(pool, decl->generics).count;
    uint32_t outer = decl->generic_count - own;
    if (arguments.count >= outer && ir_is_decl(pool, decl->parent, DECL_INTERFACE)) {
        print(printer, arguments.items[outer - 1]);
        text_add_char(printer->text, '.');
    } else if (ir_kind(pool, decl->parent) == NODE_DECL && ir_decl(pool, decl->parent)->name) {
        print_declared(printer, decl->parent, arguments);
        text_add_char(printer->text, '.');
    }
    print(printer, decl->name);
    if (own && arguments.count >= decl->generic_count)
        print_list(printer, "<", (Ids){arguments.items + outer, own}, ", ", ">");
}

static void print_declared_type(Printer *printer, Id id)
{
    const Pool *pool = printer->pool;
    Ids arguments = ir_arguments(pool, id);
    NodeKind kind = ir_kind(pool, id);
    if (kind == TYPE_ARRAY) {
        print(printer, arguments.items[0]);
        bool is_unsized = ir_kind(pool, arguments.items[1]) == NODE_INTEGER &&
                          ir_element_count(pool, id) == IR_UNSIZED;
        print_list(printer, "[", ids_from(arguments, is_unsized ? 2 : 1), "", "]");
    } else if (ir_add_resource_name(printer->text, pool, id)) {
        if (kind == TYPE_TEXTURE)
            print_list(printer, "<", (Ids){arguments.items, 1}, "", ">");
    } else if (ir_kind_is_shaped(kind) && !ir_node(pool, id)->flags) {
        print(printer, arguments.items[0]);
        print_list(printer, "", ids_from(arguments, 1), "x", "");
    } else {
        print_declared(printer, ir_operand(pool, id, 0), arguments);
    }
}

static void print(Printer *printer, Id id)
{
    const Pool *pool = printer->pool;
    Text *text = printer->text;
    const Node *node = ir_node(pool, id);
    if (text->count >= printer->limit)
        return;
    switch (node->kind) {
    case NODE_NONE:
        return;
    case NODE_STRING:
        text_add(text, ir_chars(pool, id));
        return;
    case NODE_DECL:
        print(printer, ir_decl(pool, id)->name);
        return;
    case NODE_FUNCTION:
        print(printer, ir_function(pool, id)->source ? ir_function(pool, id)->source
                                                     : ir_function(pool, id)->name);
        return;
    case NODE_VARIABLE:
        print(printer, ir_variable(pool, id)->name);
        return;
    case TYPE_RECORD:
        print(printer, ir_record(pool, id)->source ? ir_record(pool, id)->source
                                                   : ir_record(pool, id)->name);
        return;
    case NODE_INTEGER:
        text_format(text, "%lld", (long long)ir_integer_value(pool, id));
        return;
    case NODE_FLOAT:
        text_format(text, "%.9g", ir_float_value(pool, id));
        return;
    case NODE_TEXT:
        print_list(printer, "\"", ir_arguments(pool, id), "", "\"");
        return;
    case NODE_COMPOSITE:
        print_list(printer, "{", ir_arguments(pool, id), ", ", "}");
        return;
    case NODE_NAMESPACE:
    case NODE_FIELD:
    case NODE_SYMBOL:
    case NODE_VALUE_PARAMETER:
        print(printer, node->operands[1]);
        return;
    case TYPE_PARAMETER:
    case TYPE_OPENED:
        print(printer, node->operands[0]);
        return;
    case NODE_LIST:
    case TYPE_PACK:
        print_list(printer, "", ir_items(pool, id), ", ", "");
        return;
    case TYPE_CONJUNCTION:
        print_list(printer, "", ir_items(pool, id), " & ", "");
        return;
    case NODE_EXPRESSION:
        text_add(text, ir_op_name(node->aux));
        print_list(printer, "(", ir_arguments(pool, id), ", ", ")");
        return;
    default:
        if (node->kind == NODE_REFERENCE || ir_kind_is_declared_type(node->kind)) {
            print_declared_type(printer, id);
            return;
        }
        text_add(text, ir_kind_name(node->kind));
        if (node->count && node->kind != NODE_BODY)
            print_list(printer, "(", ir_items(pool, id), ", ", ")");
    }
}

void ir_print_node(Text *text, const Pool *pool, Id node)
{
    Printer printer = {text, pool, text->count + MAX_NAME_LENGTH};
    print(&printer, node);
    if (text->count >= printer.limit)
        text_add(text, "...");
}

const char *ir_describe(Pool *pool, Id node)
{
    Text text = {.arena = &pool->arena};
    ir_print_node(&text, pool, node);
    return text_string(&text);
}

void ir_print_body(Text *text, const Pool *pool, const IrBody *body)
{
    int depth = 1;
    for (uint32_t i = 0; i < body->count; i++) {
        const Instruction *instruction = &body->instructions[i];
        IrOp op = instruction->op;
        bool opens = ir_op_opens_construct(op);
        depth -= ir_op_is(op, OP_STRUCTURE) && !opens;
        text_format(text, "%*s", depth * 2, "");
        if (instruction->type || opens)
            text_format(text, "%%%u = ", i);
        text_add(text, ir_op_name(op));
        const char *separator = " ";
        IR_FOR_EACH (operand, ir_operands(body, i)) {
            text_add(text, separator);
            separator = ", ";
            if (ir_is_local(operand))
                text_format(text, "%%%u", ir_index(operand));
            else
                ir_print_node(text, pool, operand);
        }
        text_add(text, instruction->type ? " : " : "");
        ir_print_node(text, pool, instruction->type);
        text_add_char(text, '\n');
        depth += ir_op_is(op, OP_STRUCTURE) && op != IR_END;
    }
}
