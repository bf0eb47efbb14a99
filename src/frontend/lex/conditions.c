// Evaluates the expression of an `#if`, in 32-bit signed integers as slangc does.
#include "frontend/lex/operators.h"
#include "frontend/lex/preprocessor.h"

typedef struct Evaluator {
    Pool *pool;
    const Token *at, *end;
    Location location;
    uint32_t unevaluated_depth; // inside the side of `&&`, `||` or `?:` that does not count
    bool has_failed;
} Evaluator;

static int64_t fail(Evaluator *evaluator, const char *message)
{
    if (!evaluator->has_failed)
        ir_error(evaluator->pool, evaluator->location, E_PREPROCESSOR_EXPRESSION, "%s", message);
    evaluator->has_failed = true;
    evaluator->at = evaluator->end;
    return 0;
}

static void expect(Evaluator *evaluator, Word word)
{
    if (evaluator->at == evaluator->end || evaluator->at++->word != word)
        fail(evaluator, "the condition is incomplete");
}

static int64_t evaluate(Evaluator *evaluator, Precedence lowest, bool counts);

static int64_t evaluate_atom(Evaluator *evaluator, Token token)
{
    Pool *pool = evaluator->pool;
    if (token.kind == TOKEN_NUMBER) {
        NumberLiteral number = literal_number(pool, token);
        return ir_kind_is_float(number.type) ? fail(evaluator, "a condition takes only integers")
                                             : (int64_t)number.integer;
    }
    if (token.kind == TOKEN_CHARACTER)
        return literal_character(pool, token);
    if (token.kind != TOKEN_NAME)
        return fail(evaluator, "expected a value in the condition");
    if (!evaluator->unevaluated_depth)
        ir_warning(pool, token.location, W_UNDEFINED_IN_CONDITION,
                   "'%s' is not a macro, so it counts as 0", ir_chars(pool, token.text));
    return 0;
}

static int64_t evaluate_unary(Evaluator *evaluator)
{
    if (evaluator->at == evaluator->end)
        return fail(evaluator, "the condition is incomplete");
    Token token = *evaluator->at++;
    Precedence tightest = PRECEDENCE_PRODUCT + 1;
    switch (token.word) {
    case WORD_MINUS:
        return (int64_t)(0 - (uint64_t)evaluate(evaluator, tightest, true));
    case WORD_PLUS:
        return evaluate(evaluator, tightest, true);
    case WORD_BANG:
        return !evaluate(evaluator, tightest, true);
    case WORD_TILDE:
        return ~evaluate(evaluator, tightest, true);
    case WORD_LEFT_PAREN: {
        int64_t value = evaluate(evaluator, PRECEDENCE_CONDITIONAL, true);
        expect(evaluator, WORD_RIGHT_PAREN);
        return value;
    }
    default:
        return evaluate_atom(evaluator, token);
    }
}

static int64_t evaluate_operator(Evaluator *evaluator, Word word, int64_t left)
{
    BinaryOperator binary = binary_operator(word);
    if (word == WORD_QUESTION) {
        int64_t if_true = evaluate(evaluator, PRECEDENCE_CONDITIONAL, left);
        expect(evaluator, WORD_COLON);
        int64_t if_false = evaluate(evaluator, PRECEDENCE_CONDITIONAL, !left);
        return left ? if_true : if_false;
    }
    bool is_logical = word == WORD_AND_AND || word == WORD_OR_OR;
    bool is_decided = is_logical && !left == (word == WORD_AND_AND);
    int64_t right = evaluate(evaluator, binary.precedence + 1, !is_decided);
    if (is_logical)
        return (is_decided ? left : right) != 0;
    int64_t result = 0;
    if (!ir_fold_integers(binary.op, TYPE_INT32, left, right, &result) &&
        !evaluator->unevaluated_depth)
        return fail(evaluator, "the condition divides by zero");
    return result;
}

static int64_t evaluate(Evaluator *evaluator, Precedence lowest, bool counts)
{
    ir_descend(evaluator->pool, evaluator->location);
    evaluator->unevaluated_depth += !counts;
    int64_t value = (int32_t)evaluate_unary(evaluator);
    while (evaluator->at != evaluator->end) {
        uint32_t length;
        const Token *next = evaluator->at + 1;
        Word word = operator_at(evaluator->at, next == evaluator->end ? NULL : next, &length);
        if (binary_operator(word).precedence < lowest)
            break;
        evaluator->at += length;
        value = (int32_t)evaluate_operator(evaluator, word, value);
    }
    evaluator->unevaluated_depth -= !counts;
    ir_ascend(evaluator->pool);
    return value;
}

bool preprocessor_evaluate(Preprocessor *preprocessor, TokenVec tokens, Location location)
{
    tokens = preprocessor_expand(preprocessor, tokens, true);
    Evaluator evaluator = {.pool = preprocessor->pool,
                           .at = tokens.items,
                           .end = tokens.count ? tokens.items + tokens.count : tokens.items,
                           .location = location};
    int64_t value = evaluate(&evaluator, PRECEDENCE_CONDITIONAL, true);
    if (evaluator.at != evaluator.end)
        ir_error(preprocessor->pool, location, E_TOKENS_AFTER_DIRECTIVE,
                 "there is more text after the condition");
    return value;
}
