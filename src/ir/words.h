// The spellings that the compiler knows by number. Each is interned first, with its number, so the
// lexer classifies a token by the lookup that interns it.
#pragma once

// clang-format off
#define IR_PUNCTUATION(X) \
    X(LEFT_PAREN, "(") X(RIGHT_PAREN, ")") X(LEFT_BRACKET, "[") X(RIGHT_BRACKET, "]") \
    X(LEFT_BRACE, "{") X(RIGHT_BRACE, "}") X(SEMICOLON, ";") X(COMMA, ",") X(DOT, ".") \
    X(DOT_DOT, "..") X(ELLIPSIS, "...") X(COLON, ":") X(SCOPE, "::") X(QUESTION, "?") \
    X(ARROW, "->") X(FAT_ARROW, "=>") X(HASH, "#") X(HASH_HASH, "##") X(DOLLAR, "$") \
    X(DOLLAR_DOLLAR, "$$") X(AT, "@") X(PLUS, "+") X(MINUS, "-") X(STAR, "*") X(SLASH, "/") \
    X(PERCENT, "%") X(AMPERSAND, "&") X(PIPE, "|") X(CARET, "^") X(SHIFT_LEFT, "<<") \
    X(SHIFT_RIGHT, ">>") X(BANG, "!") X(TILDE, "~") X(AND_AND, "&&") X(OR_OR, "||") \
    X(PLUS_PLUS, "++") X(MINUS_MINUS, "--") X(LESS, "<") X(GREATER, ">") X(LESS_EQUAL, "<=") \
    X(GREATER_EQUAL, ">=") X(EQUAL_EQUAL, "==") X(BANG_EQUAL, "!=") X(ASSIGN, "=") \
    X(PLUS_ASSIGN, "+=") X(MINUS_ASSIGN, "-=") X(STAR_ASSIGN, "*=") X(SLASH_ASSIGN, "/=") \
    X(PERCENT_ASSIGN, "%=") X(AMPERSAND_ASSIGN, "&=") X(PIPE_ASSIGN, "|=") X(CARET_ASSIGN, "^=") \
    X(SHIFT_LEFT_ASSIGN, "<<=") X(SHIFT_RIGHT_ASSIGN, ">>=") X(CALL, "()")

#define IR_PREPROCESSOR_NAMES(X) \
    X(define) X(undef) X(include) X(ifdef) X(ifndef) X(elif) X(endif) X(pragma) X(error) \
    X(warning) X(line) X(once) X(defined) X(language) X(lang) X(version) X(extension) X(__LINE__) \
    X(__FILE__) X(__has_include)

#define IR_KEYWORD_NAMES(X) \
    X(if) X(else) X(for) X(while) X(do) X(switch) X(case) X(default) X(break) X(continue) \
    X(return) X(discard) X(defer) X(throw) X(throws) X(try) X(catch) X(struct) X(class) \
    X(interface) X(enum) X(namespace) X(using) X(typedef) X(typealias) X(associatedtype) \
    X(cbuffer) X(tbuffer) X(import) X(module) X(implementing) X(__include) X(__import) \
    X(__generic) X(__extension) X(__init) X(__subscript) X(property) X(func) X(var) X(let) \
    X(operator) X(where) X(optional) X(typename) X(each) X(expand) X(countof) X(sizeof) \
    X(alignof) X(this) X(This) X(true) X(false) X(none) X(nullptr) X(is) X(as) X(get) X(set) \
    X(ref) X(register) X(packoffset) X(layout) X(unsigned) X(__target_switch) X(__stage_switch) \
    X(__intrinsic_asm) X(spirv_asm) X(fwd_diff) X(bwd_diff) X(__fwd_diff) X(__bwd_diff) \
    X(__ignored_block) X(__transparent_block) X(__file_decl) X(__DECL) X(__default) \
    X(__intrinsic) X(__magic) X(functype) \
    X(__first) X(__last) X(__trimFirst) X(__trimLast) X(__packBranch) X(nonempty) X(implicit)

#define IR_MODIFIER_NAMES(X) \
    X(in) X(out) X(inout) X(__ref) X(__constref) X(const) X(static) X(uniform) X(extern) \
    X(export) X(public) X(internal) X(private) X(__exported) X(groupshared) X(no_diff) \
    X(row_major) X(column_major) X(override) X(dyn) X(inline) X(precise) X(volatile) X(shared) \
    X(highp) X(mediump) X(lowp) X(param) X(__extern_cpp) X(__global) X(dynamic_uniform) \
    X(globallycoherent) X(coherent) X(restrict) X(readonly) X(writeonly) X(nointerpolation) \
    X(noperspective) X(linear) X(centroid) X(sample) X(pervertex) X(flat) X(smooth) X(point) \
    X(lineadj) X(triangle) X(triangleadj) X(vertices) X(indices) X(primitives) X(payload) \
    X(snorm) X(unorm) X(__prefix) X(__postfix)

#define IR_ATTRIBUTE_NAMES(X) \
    X(mutating) X(nonmutating) X(constref) X(ForceInline) X(__unsafeForceInlineEarly) X(noinline) \
    X(Flags) X(UnscopedEnum) X(unroll) X(ForceUnroll) X(loop) X(branch) X(flatten) X(shader) \
    X(numthreads) X(earlydepthstencil) X(Differentiable) X(ForwardDifferentiable) \
    X(BackwardDifferentiable) X(ForwardDerivative) X(BackwardDerivative) X(ForwardDerivativeOf) \
    X(BackwardDerivativeOf) X(TreatAsDifferentiable) X(PrimalSubstitute) X(PrimalSubstituteOf) \
    X(DerivativeMember) X(OverloadRank) X(__implicit_conversion) X(__semantic) X(__bit_width) \
    X(vk_binding) X(vk_push_constant) X(push_constant) X(vk_location) X(vk_index) X(vk_offset) \
    X(vk_constant_id) X(SpecializationConstant) X(vk_specialization_constant) \
    X(vk_input_attachment_index) X(vk_shader_record) X(shader_record) X(format) \
    X(vk_image_format)

#define IR_LIBRARY_NAMES(X) \
    X(ConstantBuffer) X(String) X(Optional) X(Tuple) X(IDifferentiable) X(Differential) X(dzero) \
    X(dadd) X(dmul) X(DifferentialPair) X(IDefaultInitializable) X(__EnumType) X(__Tag) \
    X(__BuiltinType) X(__BuiltinArithmeticType) X(__BuiltinLogicalType) X(__BuiltinIntegerType) \
    X(__BuiltinFloatingPointType) X(IFunc) \
    X(__return_val) X(__NonCopyableType) X(newValue) X(value) X(hasValue) X(Conditional) \
    X(__none_t) X(anyValueSize) X(Specialize)

#define IR_DECLARATIONS_NAMES(X) \
    X(__has_feature) X(constexpr) X(Range) X(NumThreads) X(Shader) X(gl_binding) X(__Thrown) \
    X(__intrinsic_op) X(__AttributeUsage) X(deprecated) X(RemovedSince) X(NoDiscard) \
    X(require) X(type_param) X(__generic_value_param) X(__glsl) X(__by_location) X(precision) \
    X(vk_std140) X(vk_std430) X(vk_scalar) X(raypayload) X(read) X(write) X(__constraint) X(COM) X(CudaKernel) X(CUDAKernel) \
    X(CudaDeviceExport) X(CUDADeviceExport) X(DllExport) \
    X(__requireCapability) X(__requirePrelude) X(__requireTargetExtension) \
    X(SPV_EXT_demote_to_helper_invocation) \
    /* GLSL's modifiers */ \
    X(buffer) X(invariant) X(rayPayloadEXT) X(callableDataEXT) X(hitObjectAttributeNV) \
    X(hitAttributeEXT) X(rayPayloadInEXT) X(callableDataInEXT) X(taskPayloadSharedEXT)

#define IR_INTERFACE_NAMES(X) \
    X(maxvertexcount) X(instance) X(domain) X(partitioning) X(outputtopology) \
    X(outputcontrolpoints) X(patchconstantfunc) X(patch) X(perprimitiveEXT) X(WaveSize) \
    X(DerivativeGroupQuad) X(DerivativeGroupLinear) X(MaximallyReconverges) X(QuadDerivatives) \
    X(RequireFullQuads) X(Shader64BitIndexing) \
    X(__vulkanRayPayload) X(__vulkanCallablePayload) X(__vulkanHitAttributes) \
    X(__vulkanHitObjectAttributes) X(__task_payload) X(__heap) X(__built_in) \
    X(__write_only) X(__workgroupSize) X(__synchronize_patch)

#define IR_AUTODIFF_NAMES(X) \
    X(MaxIters) X(NoDiffThis) X(MaybeDifferentiable) X(PreferRecompute) X(PreferCheckpoint) \
    X(IDifferentiablePtrType) X(DifferentialPtrPair) X(__derivative) X(HasTrivialForwardDerivative)

#define IR_ASSEMBLY_NAMES(X) \
    X(vk_spirv_instruction) X(__stored_as) X(DescriptorHandle) X(__descriptor) \
    X(__execution_mode) X(__requirement) X(__target_intrinsic)

#define IR_BUILTIN_NAMES(X) \
    X(__layout_rule) X(__aliased) X(__opcode) X(__unimplemented) X(IBufferDataLayout) \
    X(__RowMajor) X(__ColumnMajor) X(DefaultDataLayout) X(ScalarDataLayout) X(__InRows) \
    X(__InColumns) X(AppendStructuredBuffer) X(ConsumeStructuredBuffer)

#define IR_NAMES(X) \
    IR_PREPROCESSOR_NAMES(X) IR_KEYWORD_NAMES(X) IR_MODIFIER_NAMES(X) IR_ATTRIBUTE_NAMES(X) \
    IR_LIBRARY_NAMES(X) IR_DECLARATIONS_NAMES(X) IR_INTERFACE_NAMES(X) IR_AUTODIFF_NAMES(X) \
    IR_ASSEMBLY_NAMES(X) IR_BUILTIN_NAMES(X)

typedef enum Word {
    WORD_UNKNOWN,
#define X(name, spelling) WORD_##name,
    IR_PUNCTUATION(X)
#undef X
#define X(name) WORD_##name,
    IR_NAMES(X)
#undef X
    WORD_COUNT
} Word;
// clang-format on
