// Emits inline SPIR-V, each instruction into the section where it belongs.
#include "ir/spirv/assembly.h"

#include "emit/spirv/spirv.h"

typedef struct Block {
    Spirv *spirv;
    Ids quoted;
    Emitted *names;
    uint32_t part_count;
    bool has_ended; // by an instruction that control does not come back from
    // The current instruction
    WordVec words;
    Emitted *defined;
    uint32_t opcode, defined_at, mask_at;
    Id first_type;
    Value first_value;
    bool is_non_uniform, names_entry_point;
} Block;

static _Noreturn void fail(const Block *block, const char *why)
{
    ir_fatal(block->spirv->pool, block->spirv->location, E_TYPE_MISMATCH, "in inline SPIR-V, %s",
             why);
}

static Emitted *name_of(const Block *block, uint32_t number)
{
    if (number > block->part_count)
        fail(block, "an ID is out of range");
    return &block->names[number];
}

static SpvId id_of(const Block *block, Emitted *name)
{
    if (!name->id)
        name->id = spirv_new_id(block->spirv);
    return name->id;
}

static uint32_t quoted_texture(Block *block, AssemblyKind kind, Value value, Id type)
{
    Spirv *spirv = block->spirv;
    if (ir_kind(spirv->pool, type) != TYPE_TEXTURE)
        fail(block, "a texture is expected");
    Emitted texture = spirv_emitted(spirv, value);
    block->is_non_uniform |= kind == ASSEMBLY_IMAGE && texture.is_non_uniform;
    if (kind == ASSEMBLY_IMAGE)
        return spirv_image_of(spirv, type, texture);
    SpvId image = spirv_image_type(spirv, type);
    return kind == ASSEMBLY_IMAGE_TYPE ? image
                                       : spirv_declare(spirv, SpvOpTypeSampledImage, 0, IDS(image));
}

// Adds the right kind of offset to the image operands.
static SpvId quoted_offset(Block *block, Value offset)
{
    Spirv *spirv = block->spirv;
    if (!block->mask_at)
        fail(block, "an offset must follow a mask");
    if (ir_is_local(offset) && !assembly_is_gather(block->opcode))
        ir_fatal(spirv->pool, spirv->location, E_NOT_CONSTANT,
                 "the offset of a sample must be a constant");
    if (ir_is_local(offset))
        spirv_require(spirv, SpvCapabilityImageGatherExtended);
    block->words.items[block->mask_at] |=
        ir_is_local(offset) ? SpvImageOperandsOffsetMask : SpvImageOperandsConstOffsetMask;
    return spirv_value(spirv, offset);
}

// Each element of a pack. A string is passed as itself, and a bool as a number.
static void spread(Block *block, Value pack)
{
    Spirv *spirv = block->spirv;
    Pool *pool = spirv->pool;
    Id type = spirv_type_of(spirv, pack);
    bool is_built = ir_op_of(&spirv->body, pack) == IR_CONSTRUCT;
    bool is_constant = !ir_is_local(pack) && ir_kind(pool, pack) == NODE_COMPOSITE;
    for (uint32_t i = 0; i < ir_element_count(pool, type); i++) {
        Id element = ir_element_type(pool, type, i);
        SpvId id = is_built ? spirv_value(spirv, ir_operands(&spirv->body, ir_index(pack)).items[i])
                   : is_constant ? spirv_value(spirv, ir_arguments(pool, pack).items[i])
                                 : spirv_extract(spirv, type, spirv_value(spirv, pack), i);
        if (ir_scalar_kind(pool, element) == TYPE_BOOL)
            id = spirv_componentwise(
                spirv, IR_CONVERT, ir_with_scalar(pool, element, ir_basic_type(pool, TYPE_UINT32)),
                IDS(element), IDS(id));
        VEC_PUSH(spirv->arena, &block->words, id);
    }
}

static bool is_atomic(uint32_t op)
{
    return (op >= SpvOpAtomicLoad && op <= SpvOpAtomicXor) || op == SpvOpAtomicFMinEXT ||
           op == SpvOpAtomicFMaxEXT || op == SpvOpAtomicFAddEXT;
}

static bool is_shared(SpvStorageClass storage)
{
    return storage == SpvStorageClassStorageBuffer || storage == SpvStorageClassWorkgroup ||
           storage == SpvStorageClassImage || storage == SpvStorageClassPhysicalStorageBuffer ||
           storage == SpvStorageClassTaskPayloadWorkgroupEXT;
}

// Only code that never runs can index an array without elements, which is given no memory.
static bool is_in_empty_array(Spirv *spirv, Value address)
{
    while (ir_op_of(&spirv->body, address) == IR_MEMBER) {
        address = ir_operands(&spirv->body, ir_index(address)).items[0];
        if (!ir_element_count(spirv->pool, ir_pointee(spirv->pool, spirv_type_of(spirv, address))))
            return true;
    }
    return false;
}

static Value quoted_value(const Block *block, AssemblyPart part)
{
    if (part.value >= block->quoted.count)
        fail(block, "an operand is out of range");
    return block->quoted.items[part.value];
}

// Elsewhere such a pointer is a number, but instructions need it as SPIR-V's own.
static bool is_device_pointer(const Pool *pool, Id type)
{
    return ir_kind(pool, type) == TYPE_POINTER && !ir_integer_argument(pool, type, 2);
}

static SpvId device_pointer_type(Block *block, Id type)
{
    Spirv *spirv = block->spirv;
    IrLayouts *layouts = &spirv->program->layouts;
    IrPacking packing = ir_buffer_packing(layouts, type, false);
    Id pointee = ir_pointee(spirv->pool, type);
    SpvId id = spirv_pointer_type(spirv, SpvStorageClassPhysicalStorageBuffer,
                                  spirv_packed_type(spirv, pointee, packing));
    spirv->uses_pointers = true;
    if (block->opcode == SpvOpPtrAccessChain)
        SPIRV_DECORATE(spirv, id, SpvDecorationArrayStride, ir_stride(layouts, pointee, packing));
    return id;
}

static uint32_t quoted_word(Block *block, AssemblyPart part)
{
    Spirv *spirv = block->spirv;
    Pool *pool = spirv->pool;
    Value value = quoted_value(block, part);
    Id type = spirv_type_of(spirv, value);
    switch (part.kind) {
    case ASSEMBLY_VALUE: {
        Emitted emitted = spirv_emitted(spirv, value);
        if (is_device_pointer(pool, type) && !emitted.is_pointer)
            emitted.id =
                SPIRV_OP(spirv, SpvOpConvertUToPtr, device_pointer_type(block, type), emitted.id);
        block->is_non_uniform |= emitted.is_non_uniform;
        block->first_value = block->first_value ? block->first_value : value;
        if (is_atomic(block->opcode) && ir_kind(pool, type) == TYPE_ADDRESS &&
            !is_shared(emitted.storage)) {
            if (!is_in_empty_array(spirv, value))
                ir_fatal(pool, spirv->location, E_TYPE_MISMATCH,
                         "an atomic operation needs memory that threads share");
            block->opcode = SpvOpUndef;
        }
        // A ray query that has been used can no longer become another's name.
        if (ir_op_of(&spirv->body, value) == IR_VARIABLE)
            spirv->values[ir_index(value)].source = emitted.id;
        return emitted.id;
    }
    case ASSEMBLY_TYPE:
        block->first_type = block->words.count ? block->first_type : type;
        return is_device_pointer(pool, type) ? device_pointer_type(block, type)
                                             : spirv_type(spirv, type);
    case ASSEMBLY_IMMEDIATE:
    case ASSEMBLY_MASK:
        if (!ir_is_integer(pool, value))
            fail(block, "an operand that must be a constant integer is not");
        return (uint32_t)ir_integer_value(pool, value);
    case ASSEMBLY_SAMPLED_TYPE:
        return spirv_type(spirv, spirv_sampled_type(spirv, type));
    case ASSEMBLY_TEXEL:
        return spirv_widen_texel(spirv, type, spirv_value(spirv, value));
    case ASSEMBLY_OFFSET:
        return quoted_offset(block, value);
    case ASSEMBLY_IMPORT:
        if (ir_is_local(value) || ir_kind(pool, value) != NODE_TEXT)
            fail(block, "an instruction set must be named by a string");
        return spirv_import(spirv, ir_chars(pool, ir_operand(pool, value, 1)));
    default:
        return quoted_texture(block, part.kind, value, type);
    }
}

static uint32_t word_of(Block *block, AssemblyPart part)
{
    Spirv *spirv = block->spirv;
    switch (part.kind) {
    case ASSEMBLY_LITERAL:
        block->mask_at = block->words.count;
        return part.value;
    case ASSEMBLY_UINT:
        return spirv_uint(spirv, part.value);
    case ASSEMBLY_NAME:
        block->is_non_uniform |= name_of(block, part.value)->is_non_uniform;
        return id_of(block, name_of(block, part.value));
    case ASSEMBLY_DEFINITION:
        block->defined = name_of(block, part.value);
        block->defined_at = block->words.count;
        return 0;
    case ASSEMBLY_VOID:
        return spirv_type(spirv, 0);
    case ASSEMBLY_GLSL450:
        return spirv_import(spirv, "GLSL.std.450");
    case ASSEMBLY_DEBUG_PRINTF:
        return spirv_import(spirv, "NonSemantic.DebugPrintf");
    case ASSEMBLY_ENTRY_POINT:
        block->names_entry_point = true;
        return 0;
    default:
        return quoted_word(block, part);
    }
}

static Section section_of(SpvOp op, Ids words)
{
    switch (op) {
    case SpvOpExecutionMode:
    case SpvOpExecutionModeId:
        return SECTION_MODES;
    case SpvOpString:
    case SpvOpSource:
    case SpvOpSourceContinued:
    case SpvOpSourceExtension:
        return SECTION_STRINGS;
    case SpvOpName:
    case SpvOpMemberName:
        return SECTION_NAMES;
    case SpvOpDecorate:
    case SpvOpMemberDecorate:
    case SpvOpDecorateId:
    case SpvOpDecorateString:
    case SpvOpMemberDecorateString:
        return SECTION_DECORATIONS;
    case SpvOpVariable:
        return words.count > 2 && words.items[2] == SpvStorageClassFunction ? SECTION_FUNCTIONS
                                                                            : SECTION_GLOBALS;
    default:
        return SECTION_CODE;
    }
}

static const char *string_at(Block *block, uint32_t first)
{
    VEC_PUSH(block->spirv->arena, &block->words, 0);
    return (const char *)(block->words.items + first);
}

// Gives the current instruction's result a value that exists already.
static void define(Block *block, SpvId value)
{
    if (block->defined->id)
        SPIRV_PUT(block->spirv, SECTION_CODE, SpvOpCopyObject, block->words.items[0],
                  block->defined->id, value);
    else
        block->defined->id = value;
}

// Returns whether the instruction is one that the module keeps track of, and so is done.
static bool emit_special(Block *block, uint32_t op)
{
    Spirv *spirv = block->spirv;
    Ids words = IDS_OF(block->words);
    if (op == ASSEMBLY_NEEDS || op == SpvOpCapability) {
        spirv_require_any(spirv, words);
    } else if (op == SpvOpExtension) {
        spirv_require_extension(spirv, string_at(block, 0));
    } else if (op == SpvOpExtInstImport && block->defined) {
        block->defined->id = spirv_import(spirv, string_at(block, 1));
    } else if (op == ASSEMBLY_TRUNCATE) {
        if (!block->first_type || !block->defined || words.count != 4)
            fail(block, "'__truncate' needs a '$$type'");
        define(block, spirv_narrow_texel(spirv, block->first_type, words.items[3]));
    } else if (op == ASSEMBLY_INTERPOLATE) {
        if (!block->first_value || !block->defined || words.count < 4 || words.count > 5)
            fail(block, "'__interpolate' needs a '$value'");
        define(block, spirv_interpolate(spirv, block->first_value, ids_from(words, 3)));
    } else if (block->names_entry_point) {
        spirv_request_mode(spirv, op, ids_from(words, 1));
    } else {
        return op == SpvOpNop;
    }
    return true;
}

static bool is_shared_declaration(uint32_t op)
{
    return op != SpvOpTypeStruct && op != SpvOpTypeArray && op != SpvOpTypeRuntimeArray &&
           (op < SpvOpSpecConstantTrue || op > SpvOpSpecConstantOp);
}

static bool ends_block(uint32_t op)
{
    return (op >= SpvOpKill && op <= SpvOpUnreachable) || op == SpvOpTerminateInvocation ||
           op == SpvOpIgnoreIntersectionKHR || op == SpvOpTerminateRayKHR ||
           op == SpvOpEmitMeshTasksEXT;
}

static void emit_words(Block *block, AssemblyPart head)
{
    Spirv *spirv = block->spirv;
    Ids words = IDS_OF(block->words);
    uint32_t op = head.value;
    bool declares = head.kind == ASSEMBLY_DECLARATION;
    Emitted *defined = block->defined;
    if (declares && defined && !defined->id && is_shared_declaration(op)) {
        defined->id = spirv_declare(spirv, op, block->defined_at ? words.items[0] : 0,
                                    ids_from(words, block->defined_at + 1));
        return;
    }
    if (defined)
        block->words.items[block->defined_at] = id_of(block, defined);
    Section section = declares ? SECTION_GLOBALS : section_of(op, words);
    spirv_put(spirv, section, op, words);
    spirv_note_instruction(spirv, op);
    if (section == SECTION_CODE)
        block->has_ended = ends_block(op);
    if (!defined)
        return;
    if (op == SpvOpLabel)
        spirv->label = defined->id;
    if (op == SpvOpVariable && section == SECTION_GLOBALS)
        VEC_PUSH(spirv->arena, &spirv->private_constants, defined->id);
    defined->is_non_uniform = block->is_non_uniform;
    if (op == SpvOpSampledImage || op == SpvOpImage)
        spirv_mark_non_uniform(spirv, *defined);
}

// Emits the instruction that starts at `parts[at]`.
static void emit_instruction(Block *block, const AssemblyPart *parts, uint32_t at)
{
    *block = (Block){block->spirv,
                     block->quoted,
                     block->names,
                     block->part_count,
                     block->has_ended,
                     .words = {block->words.items, 0, block->words.capacity},
                     .opcode = parts[at].value};
    for (uint32_t i = at + 1; i < block->part_count && parts[i].kind > ASSEMBLY_DECLARATION; i++) {
        if (parts[i].kind == ASSEMBLY_SPREAD) {
            spread(block, quoted_value(block, parts[i]));
            continue;
        }
        uint32_t word = word_of(block, parts[i]);
        if (parts[i].kind == ASSEMBLY_MASK && block->words.count)
            VEC_LAST(&block->words) |= word;
        else
            VEC_PUSH(block->spirv->arena, &block->words, word);
    }
    if (block->opcode != parts[at].value) { // an atomic operation on nothing
        if (block->defined)
            SPIRV_PUT(block->spirv, SECTION_CODE, block->opcode, block->words.items[0],
                      id_of(block, block->defined));
    } else if (!emit_special(block, parts[at].value)) {
        emit_words(block, parts[at]);
    }
}

Emitted spirv_emit_assembly(Spirv *spirv, Ids operands)
{
    Pool *pool = spirv->pool;
    uint32_t count;
    const AssemblyPart *parts = assembly_parts(pool, operands.items[0], &count);
    Block block = {spirv, operands, ARENA_ARRAY(&pool->scratch, Emitted, count + 1), count};
    Id type = 0; // of the result
                 // Declarations go first, so that each is shared before anything else names it.
    IR_FOR_EACH (kind, IDS(ASSEMBLY_DECLARATION, ASSEMBLY_INSTRUCTION)) {
        for (uint32_t i = 0; i < count; i++) {
            if (parts[i].kind != kind)
                continue;
            emit_instruction(&block, parts, i);
            type = block.defined == block.names ? block.first_type : type;
        }
    }
    if (is_device_pointer(pool, type))
        block.names[0].id =
            SPIRV_OP(spirv, SpvOpConvertPtrToU, spirv_type(spirv, type), block.names[0].id);
    if (block.has_ended) {
        spirv->label = spirv_new_id(spirv);
        SPIRV_PUT(spirv, SECTION_CODE, SpvOpLabel, spirv->label);
    }
    return block.names[0];
}
