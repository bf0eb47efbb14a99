// What each opcode takes and gives: as it is stored, and once it is linked.
#include "ir/typing.h"

typedef struct Signature {
    char form[8], types[8];
} Signature;

// Opcodes that work on each component are not listed.
// clang-format off
static const Signature signatures[IR_OP_COUNT] = {
    [IR_NOP] =                 {"0",      "?"},
    [IR_IF] =                  {"0v|v*",  "0b|o*"},
    [IR_LOOP] =                {"0i|v*",  "0k|o*"},
    [IR_SWITCH] =              {"0v|v*",  "0s|o*"},
    [IR_BLOCK] =               {"0i|v*",  "0k|o*"},
    [IR_ELSE] =                {"0",      "0"},
    [IR_CONTINUING] =          {"0",      "0"},
    [IR_CASE] =                {"0|k*",   "0|k*"},
    [IR_END] =                 {"0",      "0"},
    [IR_RESULT] =              {"ti",     "ok"},
    [IR_BREAK] =               {"0L|v*",  "0o*"},
    [IR_CONTINUE] =            {"0L|v*",  "0o*"},
    [IR_REPEAT] =              {"0L|v*",  "0o*"},
    [IR_FALLTHROUGH] =         {"0L|v*",  "0o*"},
    [IR_RETURN] =              {"0|v",    "0|o"},
    [IR_DISCARD] =             {"0",      "0"},
    [IR_UNREACHABLE] =         {"0",      "0"},
    [IR_PARAMETER] =           {"a",      "o"},
    [IR_CALL] =                {"?ar|v*", "?o*"},
    [IR_VARIABLE] =            {"a",      "a"},
    [IR_GLOBAL] =              {"aR",     "ao"},
    [IR_LOAD] =                {"tv",     "va"},
    [IR_STORE] =               {"0vv",    "0av"},
    [IR_MEMBER] =              {"avv",    "aas"},
    [IR_BUFFER_CONTENTS] =     {"av",     "aC"},
    [IR_BUFFER_ELEMENT] =      {"avv",    "aBs"},
    [IR_BUFFER_LENGTH] =       {"tv",     "iv"},
    [IR_DEREFERENCE] =         {"av",     "aP"},
    [IR_ADDRESS_OF] =          {"tv",     "Pa"},
    [IR_OFFSET] =              {"tvv",    "P=s"},
    [IR_CONSTRUCT] =           {"t|v*",   "v|v*"},
    [IR_EXTRACT] =             {"tvv",    "vvs"},
    [IR_INSERT] =              {"tvvv",   "v=sv"},
    [IR_SWIZZLE] =             {"tvii*",  "VVk*"},
    [IR_SPLAT] =               {"tv",     "ns"},
    [IR_SELECT] =              {"tvvv",   "on=="},
    [IR_BIT_CAST] =            {"tv",     "vv"},
    [IR_DEFAULT] =             {"t|i",    "v|k"},
    [IR_SIZE_OF] =             {"tt|t",   "-"},
    [IR_ALIGN_OF] =            {"tt|t",   "-"},
    [IR_TYPE_IS] =             {"ttt",    "boo"},
    [IR_TARGET_IS] =           {"ts",     "bo"},
    [IR_STATIC_ASSERT] =       {"0vv",    "0bv|?"},
    [IR_COERCE] =              {"tvt",    "vvo"},
    [IR_PACK] =                {"t|v*",   "v|v*"},
    [IR_PACK_PART] =           {"tvi",    "vRk"},
    [IR_PACK_VALUE] =          {"tg",     "-"},
    [IR_EXPAND] =              {"0t",     "0o"},
    [IR_EACH] =                {"av",     "oo"},
    [IR_EXPANDED] =            {"?t|v",   "?|v"},
    [IR_REINTERPRET] =         {"tv",     "vv"},
    [IR_LOAD_BYTES] =          {"tvv|v",  "vWi|i"},
    [IR_STORE_BYTES] =         {"0vvv|v", "0Wiv|i"},
    [IR_BUFFER_STRIDE] =       {"tv",     "iB"},
    [IR_BUFFER_VIEW] =         {"tv",     "OO"},
    [IR_STRING_HASH] =         {"tv",     "iv"},
    [IR_WRAP] =                {"tv",     "Rv"},
    [IR_OPEN] =                {"tv",     "RR"},
    [IR_HOLDS] =               {"tvt",    "bvo"},
    [IR_UNWRAP] =              {"tv",     "vv"},
    [IR_ASSEMBLE] =            {"tv|v",   "vi|v"},
    [IR_LENGTH] =              {"tv",     "sn"},
    [IR_DISTANCE] =            {"tvv",    "snn"},
    [IR_NORMALIZE] =           {"tv",     "n="},
    [IR_CROSS] =               {"tvv",    "V=="},
    [IR_REFLECT] =             {"tvv",    "n=="},
    [IR_REFRACT] =             {"tvvv",   "n==s"},
    [IR_DOT] =                 {"tvv",    "snn"},
    [IR_MATRIX_MULTIPLY] =     {"tvv",    "nnn"},
    [IR_TRANSPOSE] =           {"tv",     "MM"},
    [IR_ANY] =                 {"tv",     "bV"},
    [IR_ALL] =                 {"tv",     "bV"},
    [IR_SPIRV] =               {"?ax|v*", "?o*"},
    [IR_SPIRV_VALUE] =         {"?ax|v*", "?o*"},
    [IR_IMPLICIT_VARIABLE] =   {"ai",     "ak"},
    [IR_TEXEL] =               {"avv|v",  "aTv|o*"},
    [IR_DEMOTE] =              {"0",      "0"},
    [IR_DEBUG_VALUE] =         {"0vxii",  "0ookk"},
    [IR_NON_UNIFORM] =         {"tv",     "v="},
    [IR_DETACH] =              {"tv|v",   "o=|o"},
    [IR_NO_DIFF] =             {"0",      "0|k"},
    [IR_LOOP_BOUND] =          {"0v",     "?|o*"},
    [IR_ATTRIBUTE_AT_VERTEX] = {"tvv",    "v=s"},
    [IR_INPUT_ADDRESS] =       {"avv",    "aov"},
    [IR_TARGET_CASE] =         {"t[u",    "bo"},
    [IR_REQUIRE] =             {"0[A",    "0?"},
    [IR_PRELUDE] =             {"0x",     "0o"},
    [IR_TARGET_TEXT] =         {"?ax|v*", "?o*"},
    [IR_CALL_IMPORTED] =       {"-",      "?o*"},
    [IR_ABORT] =               {"0vv",    "0vR"},
};
// clang-format on

static const Signature *signature_of(IrOp op)
{
    static const Signature arithmetic[] = {{"tv", "nn"}, {"tvv", "nnn"}, {"tvvv", "nnnn"}};
    if (!ir_op_is(op, OP_COMPONENTWISE))
        return &signatures[op];
    bool takes_three = op == IR_FMA || op == IR_CLAMP || op == IR_LERP || op == IR_SMOOTHSTEP;
    bool takes_two = (op >= IR_ADD && op <= IR_MAX && op != IR_NEGATE && op != IR_NOT) ||
                     op == IR_POW || op == IR_ATAN2 || op == IR_STEP;
    return &arithmetic[takes_three ? 2 : takes_two];
}

const char *ir_op_form(IrOp op)
{
    return signature_of(op)->form;
}

const char *ir_op_types(IrOp op)
{
    return signature_of(op)->types;
}
