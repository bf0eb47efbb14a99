// What the checker's own rules for declarations and statements rely on.

// An error on its way from a function to its caller.
struct __Thrown<Error>
{
    static Error value;
    static bool hasValue = false;
}

// What a user's attribute, declared with `[__AttributeUsage(...)]`, can be put on.
enum _AttributeTargets { Struct, Var, Function, Param }
