// The checker turns syntax into types, constants and typed expressions.
//
// Declarations are checked part by part, when something first asks (see symbols/symbols.h). Generic
// code is checked once, against its constraints. After an error, the error type and error
// expression absorb what follows, so one mistake gives one message.
#pragma once

#include "frontend/parse/parser.h"
#include "ir/builder.h"
#include "ir/print.h"

// Whether the module takes part in the process's table of resolutions.
typedef enum Sharing { SHARING_UNDECIDED, SHARING_ALLOWED, SHARING_REFUSED } Sharing;

typedef struct Checker {
    Unit unit;
    Symbols *symbols;
    Pool *pool;
    Map visible_modules;
    uint32_t visible_import_count; // of the imports that `visible_modules` covers
    uint32_t checked_using_count;
    Map buckets; // see narrowing.c; to the end of a pair in `bucket_links`: an item, the next
    WordVec bucket_links;
    Map opened_counts;        // for each declaration, so that an edit to one changes no other
    bool has_all_extensions;  // from here on, lookups can be memoized
    Map builtin_types;        // an owner and a name, to the builtin type that it means there
    Map shortcuts;            // from the attribute that names an opcode
    Map reference_lists;      // from a list of globals
    Map used_namespaces;      // by the list of all `using`s and an owner
    uint64_t plain_operators; // a bit for each that no module declares
    bool has_usings, knows_usings;
    Map members, resolved_calls, started_witnesses, derivatives;
    Map uninitialized_structs;
    bool calls_with_constexpr;
    Map prototypes;   // the first without a body, by a summary of its signature
    Map conformances; // a container and an interface's declaration, to the facets that it declares
    Sharing sharing;
    uint32_t shared_resolution_count; // of those that the table answered
} Checker;

typedef struct Expr Expr;
typedef VEC(Expr *) Exprs;
typedef struct Body Body;
typedef struct Place Place;

typedef struct Local {
    Id name;
    uint32_t shadowed; // 1 + the index of the local that it hides, or 0
    Expr *meaning;
    const Body *owner;
} Local;

struct Locals {
    Map by_name; // to 1 + an index into `items`
    VEC(Local) items;
    uint32_t block_start;
};

// Where a piece of syntax is checked.
typedef struct Scope {
    Checker *checker;
    Pool *pool;
    Symbols *symbols;
    Arena *arena; // expressions live here until the scope is closed
    Id owner;     // the innermost declaration or namespace
    Id environment;
    Locals *locals;
    Body *body;
    bool is_header;         // the owner's members are not in scope
    bool is_in_conversion;  // one constructor at most converts a value
    bool is_quiet;          // errors are only counted
    uint32_t known_element; // inside `expand` of a pack of known types: 1 + the element
    Exprs arguments;        // while the callee of a call is looked up
    uint32_t matrix_order;  // the modifier last met in a type
    Id no_diff_type;        // what the `no_diff` alias last met in a type stands for
    Id *expanded_pack;      // inside `expand`: where to note the pack that `each` goes through
    Id filled_packs;        // those that a `__packBranch` has found not empty
    uint32_t error_count;
    ArenaMark mark;
    Id outer_environment;
} Scope;

// One declaration that a name may mean.
typedef struct Candidate {
    Id reference;      // with the generic arguments of its container only
    Expr *base;        // what it is a member of, or null
    uint32_t distance; // of two that fit equally well, the nearer wins
} Candidate;

typedef VEC(Candidate) Candidates;

typedef enum ExprKind {
    // These are not values.
    EXPR_ERROR,
    EXPR_TYPE,      // id
    EXPR_NAMESPACE, // id
    EXPR_OVERLOADS, // candidates; id: a list of explicit generic arguments
    EXPR_LIST,      // operands; it gets its type from where it is used
    EXPR_NULL,      // `nullptr`, likewise
    // Values
    EXPR_CONSTANT,    // id
    EXPR_COMPUTED,    // id: a Value that has been emitted already
    EXPR_OP,          // op, operands
    EXPR_CALL,        // id: the callee; operands: `this` if it has one, then every argument
    EXPR_CONDITIONAL, // operands; only the chosen one is evaluated
    EXPR_SEQUENCE,    // operands; the last gives the value
    EXPR_ASSIGN,      // operands: the place, the value
    EXPR_EXPAND,      // operand: evaluated for each element of the pack `id`
    EXPR_ADDRESS,     // operand: a place
    EXPR_ONCE,        // operand: evaluated where this node is first met, and then reused
    // Places, which can be written if `is_assignable`
    EXPR_AT,         // operand: an address
    EXPR_MEMBER,     // operands: an aggregate, an index
    EXPR_SWIZZLE,    // operand; id: a list of indices, for a matrix 4 * row + column
    EXPR_STORAGE,    // id: a property or a subscript; operands as for a call
    EXPR_CONVERTED,  // operand: a place of another scalar type
    EXPR_PACK,       // operands: values, and packs to splice in
    EXPR_EACH,       // operand: a pack
    EXPR_PLACE_ONCE, // as EXPR_ONCE, but it is read anew each time
} ExprKind;

struct Expr {
    uint8_t kind;
    bool is_assignable : 1;
    bool is_gathered : 1; // a list that holds the arguments for a pack
    bool is_literal : 1;  // an integer as written, perhaps with a sign
    bool reads_back : 1;  // an assignment whose value is what the getter then gives
    uint8_t order : 2;    // of a declared matrix, or of explicit generic arguments
    uint16_t op;
    Id type; // 0 unless it is a value
    Id id;
    Location location;
    union {
        Exprs operands;
        Candidates candidates;
    };
    Place *place; // of the two "once" kinds, after their evaluation
};

#define EXPRS(...) \
    ((Exprs){(Expr *[]){__VA_ARGS__}, sizeof((Expr *[]){__VA_ARGS__}) / sizeof(Expr *), 0})

// --- scope.c

void scope_open(Scope *scope, Checker *checker, Id owner);
// For a declaration's constraints and bases, and the type that an extension extends.
void scope_open_header(Scope *scope, Checker *checker, Id owner);
void scope_close(Scope *scope);
// All return the error expression.
Expr *check_error(Scope *scope, Location location, DiagnosticCode code, const char *format, ...)
    PRINTF_LIKE(4);
Expr *check_unsupported(Scope *scope, Location location, const char *what);
Expr *expr_error(Scope *scope);

Expr *expr_new(Scope *scope, ExprKind kind, Id type, Location location, Exprs operands);
Expr *expr_with_id(Scope *scope, ExprKind kind, Id type, Id id, Location location);
Expr *expr_type(Scope *scope, Id type, Location location);
Expr *expr_constant(Scope *scope, Id constant, Location location);
// Folds if the operands are constants.
Expr *expr_op(Scope *scope, IrOp op, Id type, Location location, Exprs operands);
Expr *expr_at(Scope *scope, Expr *address, bool is_assignable);
Expr *expr_member(Scope *scope, Expr *aggregate, Expr *index, Id type);
Expr *expr_element(Scope *scope, Expr *aggregate, uint32_t index, Id type);
Expr *expr_once(Scope *scope, Expr *value);
bool exprs_have_error(Exprs exprs);

static inline NodeKind expr_type_kind(const Scope *scope, const Expr *expr)
{
    return ir_kind(scope->pool, expr->type);
}

static inline bool expr_is_int_constant(const Scope *scope, const Expr *expr)
{
    return expr->kind == EXPR_CONSTANT && expr_type_kind(scope, expr) == TYPE_INT32;
}

static inline Id scope_basic_type(const Scope *scope, NodeKind kind)
{
    return ir_basic_type(scope->pool, kind);
}

// --- lookup.c

// The type that `This` means inside a declaration, or 0.
Id check_this_type(Symbols *symbols, Id decl);
// Whether a function, an accessor, a property or a subscript takes `this`.
bool check_has_this(const Pool *pool, Id decl);
void check_declare_local(Scope *scope, Id name, Location location, Expr *meaning);
void lookup_name(Scope *scope, Id name, Location location, Candidates *found);
void lookup_in_namespace(Scope *scope, Id namespace, Id name, Candidates *found);
void lookup_member(Scope *scope, Id type, Expr *base, Id name, Candidates *found);
// `this`, if it is of that type or derives from it: `Base::method()` is a call on it. Else null.
Expr *scope_self_as(Scope *scope, Id type);
bool check_is_visible(Scope *scope, Id decl);

void check_keep_visible(Scope *scope, Candidates *candidates);
// Whether the module has imported what makes a type conform, where an extension does that.
bool check_sees_conformance(Scope *scope, Id type, Id interface);
Expr *check_name(Scope *scope, const Syntax *name);
NameMeaning check_meaning_of(Unit *unit, Id owner, Locals *locals, const Syntax *name);

// --- narrowing.c

// Of a list node's functions or references, those that the scope's arguments may fit.
Ids narrow_overloads(Scope *scope, Ids all);
// The containers of a type that may have a member of that name, most specific first.
Ids narrow_containers(Scope *scope, Id type, Id name);

// --- members.c

// What a nonempty result of a lookup stands for.
Expr *expr_of_candidates(Scope *scope, Candidates candidates, Id name, Location location);
// Whether two members come from extensions or interfaces of which neither takes precedence.
bool check_are_peers(Scope *scope, Id first, Id second);
// A declaration that has all its generic arguments and is not a function.
Expr *expr_of_reference(Scope *scope, Id reference, Expr *base, Location location);
// The `this` operand for a member: the base, as the type that declares the member.
Expr *check_receiver(Scope *scope, Id member, Expr *base, Location location);
Expr *check_member(Scope *scope, Expr *base, Id name, Location location);
Expr *check_index(Scope *scope, Expr *base, Exprs indices, Location location);
// A property or a subscript, with its operands.
Expr *expr_storage(Scope *scope, Id reference, Exprs operands, Location location);
// The accessor of that name, or 0.
Id check_accessor(Symbols *symbols, Id storage, Word name);
bool check_is_descriptor_handle(const Pool *pool, Id type);
// What a constant buffer, a parameter block, a descriptor handle or a pointer holds. Null for
// anything else.
Expr *check_dereference(Scope *scope, Expr *base);

static inline bool check_is_block(NodeKind kind)
{
    return kind == TYPE_CONSTANT_BUFFER || kind == TYPE_PARAMETER_BLOCK;
}

// What a constant buffer or a parameter block holds; any other value itself.
static inline Expr *check_contents(Scope *scope, Expr *value)
{
    return check_is_block(expr_type_kind(scope, value)) ? check_dereference(scope, value) : value;
}

// --- layouts.c

Expr *check_size(Scope *scope, const Syntax *syntax);

// --- matrix_orders.c

static inline void expr_set_order(Expr *expr, uint32_t modifiers)
{
    expr->order = (modifiers & MODIFIERS_OF_ORDER) / MODIFIER_ROW_MAJOR;
}
Expr *check_refuse_order(Scope *scope, Location location);
// The fourth argument of `matrix`. A generic one matches every matrix, and is then 0.
void check_matrix_layout_argument(Scope *scope, Id layout);
// These two take `scope->matrix_order` for a type whose arguments have just been checked, and for
// the declaration whose type has.
Expr *check_order_of_argument(Scope *scope, Expr *applied);
Id check_order_of_declaration(Scope *scope, Id type, Location location);
// The modifier that the declaration of a matrix, or of an array of them, has.
uint32_t check_order_of_value(const Scope *scope, const Expr *value);
// Makes `Load`, `Store` and `reinterpret` heed the order of the value and of the generic argument.
Expr *check_order_of_bytes(Scope *scope, Expr *call, uint32_t stated);

// --- shortcuts.c

// The opcode that can stand for this call of a builtin function, or IR_NOP.
IrOp check_shortcut(Scope *scope, Id function, Exprs operands);

// --- types.c

Id check_type(Scope *scope, const Syntax *syntax);
// What the type that has just been checked passes to its declaration, if an alias named it.
static inline uint32_t check_alias_modifiers(const Scope *scope, Id type)
{
    return type && type == scope->no_diff_type ? MODIFIER_NO_DIFF : 0;
}
// An unsized array gives the function a generic parameter, so that it takes any size.
Id check_parameter_type(Scope *scope, const Declarator *parameter);
Id expr_as_type(Scope *scope, Expr *expr);
Expr *check_generic_application(Scope *scope, Expr *generic, const SyntaxVec *arguments);
Expr *check_array_type(Scope *scope, Id element, Exprs dimensions, Location location);
// A generic argument as its parameter needs it, or 0 if it is of the wrong sort.
Id check_generic_argument(Scope *scope, Id parameter, Id argument);
// Fills in defaults after the last known argument. Returns the reference, or 0 if one is missing.
Id check_complete_arguments(Scope *scope, Id decl, Id *arguments);
// As symbols_broken_constraint, with the constraints on conversions too.
Id check_broken_constraint(Scope *scope, Id reference);
// `T*`
Id check_builtin_type(Scope *scope, Word name, Ids arguments);
Id check_pointer_type(Scope *scope, Id pointee);
const char *check_describe_broken(Scope *scope, Id constraint);
Expr *check_report_constraint(Scope *scope, Location location, Id constraint);

// --- specialized.c

// As a constant, if it is computed from constants and specialization constants; else unchanged.
Expr *check_as_specialized(Scope *scope, Expr *value);

// --- expressions.c

// Anything: a value, a type, a namespace.
Expr *check_expr(Scope *scope, const Syntax *syntax);
// A value, or something that becomes one by conversion.
Expr *check_argument(Scope *scope, const Syntax *syntax);
Expr *check_value(Scope *scope, const Syntax *syntax);
Expr *expr_as_value(Scope *scope, Expr *expr);
Expr *check_as(Scope *scope, const Syntax *syntax, Id type);
// A declaration as it is seen from beside it.
Expr *expr_of_decl(Scope *scope, Id decl, Location location);
// A literal or a symbolic constant of that type; 0 after an error.
Id check_constant(Scope *scope, const Syntax *syntax, Id type);
Expr *check_assignment(Scope *scope, Expr *place, Expr *value, Location location);
bool check_assignable(Scope *scope, const Expr *place);

// --- packs.c

// `each`, `expand`, `countof` and the queries such as `__first`.
Expr *check_pack_operator(Scope *scope, const Syntax *syntax);
// `expand each N + 1` as a generic argument, or 0.
Id check_constant_pack(Scope *scope, const Expr *expr);
// The pack of a pack or a tuple, or 0.
Id check_pack_in(const Pool *pool, Id type);
// Replaces each argument that is a pack of known length by its elements.
Exprs check_spread_packs(Scope *scope, Exprs arguments);
// Gathers arguments into one list for each parameter that is a pack.
Exprs check_gather_packs(Scope *scope, Id reference, Exprs arguments, Location location);
Id check_pack_type_of(Scope *scope, Exprs values);
Expr *check_pack_list(Scope *scope, Expr *list, Id type);
// The same for explicit generic arguments.
Ids check_gather_generic_packs(Scope *scope, Id decl, Ids given);
// `._0` and `._1_0`. Null if the name is no such thing.
Expr *check_tuple_member(Scope *scope, Expr *tuple, const char *name, Location location);
Expr *check_tuple(Scope *scope, Exprs values, Location location);

// --- lambdas.c

Expr *check_lambda(Scope *scope, const Syntax *syntax);
// A variable of an enclosing body, as the lambda being checked sees it. Null outside a lambda.
Expr *check_capture(Scope *scope, Id name, Location location);
// `functype (A, B) -> R` is `IFunc<R, A, B>`.
Expr *check_function_type(Scope *scope, const Syntax *syntax);
// The `IFunc` of a function that is not overloaded, or 0.
Id check_function_interface(Scope *scope, const Expr *overloads);
// The `operator()` of the type of a lambda; 0 for any other type.
Id check_closure_function(Scope *scope, Id type);
// A function's name, or a lambda that captures nothing, where an `IFunc` is wanted. Null if it does
// not fit.
Expr *check_function_value(Scope *scope, const Expr *overloads, Id interface);

// --- operators.c

Expr *check_binary(Scope *scope, Word word, Expr *left, Expr *right, Location location);
Expr *check_unary(Scope *scope, Word word, Expr *operand, Location location);
Expr *check_compound_assignment(Scope *scope, Word word, Expr *place, Expr *value,
                                Location location);
Expr *check_increment(Scope *scope, Word word, bool is_postfix, Expr *place, Location location);
Expr *check_conditional(Scope *scope, Expr *condition, Expr *first, Expr *second,
                        Location location);

// --- conversions.c

// What overload resolution adds up. Whole units are slangc's costs. Fractions only settle what it
// would call ambiguous.
typedef enum Cost {
    COST_NONE = 0,
    COST_UNIT = 64,
    COST_FROM_ONE_COMPONENT = 1 * COST_UNIT,
    COST_INHERITED_CONFORMANCE = 1 * COST_UNIT,
    COST_SCALAR_TO_VECTOR = 2 * COST_UNIT,
    COST_SCALAR_TO_MATRIX = 10 * COST_UNIT,
    COST_UNCONSTRAINED_TYPE = 20 * COST_UNIT,
    COST_LITERAL_IN_RANGE = 23 * COST_UNIT,
    COST_LITERAL_TO_UNSIGNED = 32 * COST_UNIT,
    COST_TO_BASE = 50 * COST_UNIT,
    COST_LITERAL_TO_SIGNED = 81 * COST_UNIT,
    COST_BOOL_TO_INT = 120 * COST_UNIT,
    COST_PROMOTION = 150 * COST_UNIT,
    COST_UNSIGNED_TO_WIDER_SIGNED = 200 * COST_UNIT,
    COST_SIGNED_TO_UNSIGNED = 250 * COST_UNIT,
    COST_UNSIGNED_TO_SIGNED = 300 * COST_UNIT,
    COST_INTEGER_TO_FLOAT = 400 * COST_UNIT,
    COST_POINTER_TO_BOOL = 400 * COST_UNIT,
    COST_ENUM_TO_BOOL = 450 * COST_UNIT,
    COST_DEFAULT = 500 * COST_UNIT,
    COST_WRITTEN_BACK = 800 * COST_UNIT, // added for an `out` or `inout` argument of another type
    COST_NARROWING = 900 * COST_UNIT,
    COST_LENIENT =
        10000 * COST_UNIT, // added where slangc needs a cast, so that it is a last resort
    COST_EXPLICIT = 90000 * COST_UNIT, // only a cast does it
    COST_IMPOSSIBLE = 1000000 * COST_UNIT,
} Cost;

typedef enum NumberClass {
    NUMBER_NONE,
    NUMBER_UNKNOWN, // a generic scalar that may be anything builtin
    NUMBER_BOOL,
    NUMBER_LOGICAL,    // generic: a bool or an integer
    NUMBER_ARITHMETIC, // generic: an integer or a float
    NUMBER_INTEGER,
    NUMBER_FLOAT,
} NumberClass;

// Of a scalar, or of the elements of a vector or a matrix. Constraints count.
NumberClass check_number_class(Scope *scope, Id type);
unsigned conversion_cost(Scope *scope, Expr *value, Id to);
// The narrowest of 8, 16, 32 and 64 bits that holds the magnitude of a literal.
unsigned conversion_literal_bits(const Pool *pool, Id literal);
unsigned conversion_cost_of_type(Scope *scope, Id from, Id to);
// An implicit conversion; reports if there is none.
Expr *check_convert(Scope *scope, Expr *value, Id to);
// A conversion by the builtin rules, explicit ones included. Null if there is none.
Expr *check_cast(Scope *scope, Expr *value, Id to);
// The struct that a struct derives from, or 0.
Id check_base_struct(Scope *scope, Id type);
// The type that both convert to, or 0.
Id check_common_type(Scope *scope, Expr *left, Expr *right);
// The same for the two values of `?:`.
Id check_choice_type(Scope *scope, Expr *first, Expr *second, bool is_per_component);
// For the operands of an operator, of which one is an enum and the other has another type. Gives
// the other the enum's tag type; false if it is an enum with another tag.
bool check_enum_operands(Scope *scope, Expr **left, Expr **right);
Id check_join_types(Scope *scope, Id left, Id right);

// --- initializers.c

Expr *check_construction(Scope *scope, Id type, Exprs arguments, Location location);
// `(type)value`
Expr *check_cast_syntax(Scope *scope, Id type, Expr *value, Location location);
Expr *check_list(Scope *scope, Expr *list, Id type);
// The instance fields of a struct, a base struct first; none for any other type.
Ids check_fields_of(Scope *scope, Id type);
// What `{}` makes.
Expr *expr_default(Scope *scope, Id type, Location location);
// Whether a variable of the type is initialized even if its declaration does not say so.
bool check_initializes_itself(Scope *scope, Id type);
// May leave out those that cannot take the arguments, if there are any.
void lookup_constructors(Scope *scope, Id type, Exprs arguments, Candidates *found);

// --- overloads.c

// The call of the candidate that fits best. If none fits and `is_optional`, null.
Expr *check_overloaded_call(Scope *scope, const Expr *overloads, Exprs arguments, Location location,
                            bool is_optional);
// The reference that fits best, and what its arguments cost; or 0.
Id check_best_overload(Scope *scope, Candidates candidates, Exprs arguments, unsigned *cost);
Expr *expr_overloads(Scope *scope, Candidates candidates, Location location);

// --- candidates.c

// After an error, says why each candidate does not fit.
void check_note_candidates(Scope *scope, const Expr *overloads, Exprs arguments);

// --- calls.c

Expr *check_call(Scope *scope, Expr *callee, Exprs arguments, Location location);
// Converts the arguments of a function that is settled, and adds the default ones.
Expr *expr_call(Scope *scope, Id reference, Expr *base, Exprs arguments, Location location);
// Reports a place that only code can read and write.
bool check_has_address(Scope *scope, const Expr *place);
// What can be passed by address without being written back.
Expr *check_referenced(Scope *scope, Expr *value);
// The value of a parameter's or a field's `initial`.
Expr *expr_of_initial(Scope *scope, Id initial, Location location);

// --- declarations.c, variables.c, attributes.c, conformances.c

void check_part(void *checker, Id decl, DeclPart part);
// A function that the checker makes up. Its parts count as checked.
Id check_new_function(Checker *checker, Id parent, Id name, Location location, uint32_t modifiers);
Id check_new_variable(Checker *checker, DeclKind kind, Id parent, Declarator declarator, Id type);
// A constant, or a reference to a new function that computes the value.
Id check_initial(Checker *checker, Id parent, const Syntax *syntax, Id type);
// Settles a declarator's type and initializer together. Returns the initializer, or null.
Expr *check_declarator(Scope *scope, const Declarator *declarator, Id *type);
// Runs the initializers of fields that use other members, on the `this` of a new constructor.
void check_initialize_fields(Scope *scope);
void check_variable_type(Checker *checker, Id decl);
void check_variable_value(Checker *checker, Id decl);
void check_enum_case_value(Checker *checker, Id decl);
bool check_is_shader_parameter(Checker *checker, Id decl);
Id check_attributes(Scope *scope, const AttributeVec *attributes);
void check_witness(void *checker, Id container, Id interface_decl, Id requirement);
void check_generic_rules(Checker *checker, Id decl);
void check_conformances(Checker *checker, Id container);
// Checks every part of a declaration.
void check_whole_decl(Checker *checker, Id decl);
// Enters the `using` declarations that have been parsed since the last call.
void check_usings(Checker *checker);
void check_register_extension(Checker *checker, Id extension);
