// Checks and lowers the statements that are about targets.
#include "frontend/targets/targets.h"
#include "ir/target_text.h"

// A run of labels, and the statements up to the next label.
typedef struct Arm {
    Id labels; // a list of names
    uint32_t first, end;
    bool is_portable; // it has no text of a target
} Arm;

static bool is_one_bit(uint32_t bits)
{
    return bits && !(bits & (bits - 1));
}

Id targets_check_label(Scope *scope, const Syntax *label, bool is_stage)
{
    if (!label)
        return ir_name(scope->pool, WORD_default);
    const char *name = label->kind == SYNTAX_NAME ? ir_chars(scope->pool, label->id) : "";
    Requirement meaning = requirement_named(name);
    uint32_t stages = requirement_stages(meaning);
    if (is_stage && !is_one_bit(stages))
        check_error(scope, label->location, E_CAPABILITY, "expected the name of a stage");
    else if (!is_stage && is_one_bit(stages))
        check_error(scope, label->location, E_CAPABILITY,
                    "'%s' is a stage, so it belongs in a '__stage_switch'", name);
    else if (!is_stage && !is_one_bit(requirement_targets(meaning)))
        check_error(scope, label->location, E_CAPABILITY,
                    "expected the name of a target, or of a capability of one target");
    return *name ? label->id : ir_name(scope->pool, WORD_default);
}

static bool is_portable(const Statement *statement)
{
    bool is = statement->kind != STATEMENT_TARGET_TEXT;
    for (uint32_t i = 0; statement->kind == STATEMENT_BLOCK && i < statement->children.count; i++)
        is &= statement->children.items[i]->kind != STATEMENT_TARGET_TEXT;
    return is;
}

static Arm check_arm(Scope *scope, const Statement *statement, uint32_t at)
{
    Statement *const *children = statement->children.items;
    bool is_stage = ir_word(scope->pool, statement->id) == WORD___stage_switch;
    WordVec labels = {0};
    for (; at < statement->children.count && children[at]->kind == STATEMENT_CASE; at++)
        VEC_PUSH(scope->arena, &labels, targets_check_label(scope, children[at]->value, is_stage));
    if (!labels.count)
        check_error(scope, children[at]->location, E_BAD_SWITCH, "expected 'case' or 'default'");
    // The builtin library is written for the code generator, not for what is translated from it.
    Arm arm = {ir_list(scope->pool, IDS_OF(labels)), at, at, scope->pool->builtins != NULL};
    for (; arm.end < statement->children.count && children[arm.end]->kind != STATEMENT_CASE;
         arm.end++)
        arm.is_portable &= is_portable(children[arm.end]);
    return arm;
}

// A chain of `if`s, of which the final link takes one.
void targets_lower_switch(Scope *scope, const Statement *statement)
{
    Pool *pool = scope->pool;
    IrBuilder *builder = &scope->body->builder;
    VEC(Arm) arms = {0};
    WordVec labels = {0};
    WordVec portable = {0};
    for (uint32_t at = 0; at < statement->children.count; at = VEC_LAST(&arms).end) {
        Arm arm = check_arm(scope, statement, at);
        VEC_PUSH(scope->arena, &arms, arm);
        IR_FOR_EACH (label, ir_items(pool, arm.labels)) {
            VEC_PUSH(scope->arena, &labels, label);
            if (arm.is_portable)
                VEC_PUSH(scope->arena, &portable, label);
        }
    }
    Id all_labels = ir_list(pool, IDS_OF(labels));
    Id portable_labels = ir_list(pool, IDS_OF(portable));
    Value block = ir_emit_block(builder);
    lower_push_target(scope, statement, block, IR_NOP, 0);
    VEC_FOR_EACH (arm, &arms) {
        builder->location = statement->location;
        IR_EMIT(builder, IR_IF, 0,
                IR_EMIT(builder, IR_TARGET_CASE, scope_basic_type(scope, TYPE_BOOL),
                        ir_list(pool, IDS(arm->labels, all_labels, portable_labels))));
        BlockMark mark = lower_enter_block(scope);
        for (uint32_t i = arm->first; i < arm->end; i++)
            lower_statement(scope, statement->children.items[i]);
        lower_leave_block(scope, mark);
        IR_EMIT(builder, IR_BREAK, 0, block);
        ir_emit_bare(builder, IR_END, 0);
    }
    lower_refusal(scope, statement, "this switch has no case for the target or the stage");
    ir_emit_bare(builder, IR_END, 0);
    scope->body->targets.count--;
}

static Id check_text(Scope *scope, const Statement *statement)
{
    const SyntaxVec *arguments = &statement->value->items;
    Expr *text = arguments->count ? check_value(scope, arguments->items[0]) : NULL;
    if (text && text->kind == EXPR_CONSTANT && ir_kind(scope->pool, text->id) == NODE_TEXT)
        return text->id;
    if (!text || text->kind != EXPR_ERROR)
        check_error(scope, statement->location, E_NOT_CONSTANT, "expected a string literal");
    return 0;
}

static void lower_intrinsic_text(Scope *scope, const Statement *statement, Id text)
{
    Pool *pool = scope->pool;
    IrBuilder *builder = &scope->body->builder;
    Id function = scope->body->function;
    Decl *decl = ir_decl(pool, function);
    WordVec parameters = {0};
    for (uint32_t i = 0;
         i < builder->body.count && builder->body.instructions[i].op == IR_PARAMETER; i++)
        VEC_PUSH(scope->arena, &parameters, IR_LOCAL | i);
    WordVec extras = {0};
    for (uint32_t i = 1; i < statement->value->items.count; i++) {
        Expr *extra = check_expr(scope, statement->value->items.items[i]);
        VEC_PUSH(scope->arena, &extras,
                 extra->kind == EXPR_TYPE ? extra->id
                                          : lower_value(scope, expr_as_value(scope, extra)));
    }
    Id result = decl->type ? decl->type : scope_basic_type(scope, TYPE_VOID);
    TargetTextSource source = {ir_chars(pool, ir_operand(pool, text, 1)),
                               result,
                               IDS_OF(parameters),
                               ir_arguments(pool, symbols_own_reference(scope->symbols, function)),
                               IDS_OF(extras),
                               statement->location};
    Value value = ir_emit(builder, IR_TARGET_TEXT, ir_result_type(pool, result),
                          target_text_operands(pool, scope->arena, &source));
    ir_emit(builder, IR_RETURN, 0, (Ids){&value, ir_result_type(pool, result) != 0});
    decl->modifiers |= MODIFIER_INLINE; // the text may need its arguments as they were written
}

void targets_lower_directive(Scope *scope, const Statement *statement)
{
    Pool *pool = scope->pool;
    IrBuilder *builder = &scope->body->builder;
    Word keyword = ir_word(pool, statement->id);
    if (keyword == WORD___requireCapability) {
        Requirement needs =
            targets_check_names(pool, &statement->value->items, statement->location);
        IR_EMIT(builder, IR_REQUIRE, 0, ir_list(pool, IDS(requirement_attribute(pool, needs))));
        return;
    }
    if (keyword == WORD___requireTargetExtension) // the output declares those that its code needs
        return;
    Id text = check_text(scope, statement);
    if (text && keyword == WORD___requirePrelude)
        IR_EMIT(builder, IR_PRELUDE, 0, text);
    else if (text)
        lower_intrinsic_text(scope, statement, text);
}

// The definition of a prototype; else the declaration itself.
static Id definition_of(Checker *checker, Id id)
{
    const Decl *decl = ir_decl(checker->pool, id);
    Id definition = decl->kind == DECL_FUNCTION && !decl->body
                        ? symbols_decl(checker->symbols, id, PART_VALUE)->value
                        : 0;
    return definition ? definition : id;
}

void targets_check_intrinsics(Checker *checker, Id id)
{
    Pool *pool = checker->pool;
    Decl *definition = ir_decl(pool, definition_of(checker, id));
    Id name = ir_name(pool, WORD___target_intrinsic);
    VEC_FOR_EACH (attribute, &unit_syntax(&checker->unit, id)->declarator.attributes) {
        if (attribute->name != name || !attribute->arguments.count)
            continue;
        const Syntax *target = attribute->arguments.items[0];
        if (target->kind != SYNTAX_NAME || !requirement_named(ir_chars(pool, target->id)).count)
            ir_error(pool, attribute->location, E_CAPABILITY, "expected the name of a target");
    }
    // A prototype adds its targets to those of the definition.
    IR_FOR_EACH (added, ir_items(pool, ir_decl(pool, id)->attributes)) {
        if (ir_operand(pool, added, 0) != name || definition == ir_decl(pool, id))
            continue;
        IR_FOR_EACH (other, ir_items(pool, definition->attributes)) {
            if (ir_operand(pool, other, 0) == name && ir_arguments(pool, other).count &&
                ir_arguments(pool, added).count &&
                ir_operand(pool, other, 1) == ir_operand(pool, added, 1))
                ir_error(pool, ir_decl(pool, id)->location, E_REDECLARATION,
                         "'%s' already has a definition for this target",
                         ir_chars(pool, definition->name));
        }
        definition->attributes = ir_list_append(pool, definition->attributes, added);
        definition->modifiers |= MODIFIER_TARGET_DEFINED;
    }
}
