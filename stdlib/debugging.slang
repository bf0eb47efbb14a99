// What Vulkan's validation layers and debuggers act on.

void printf<each T>(NativeString format, expand each T values)
{
    spirv_asm { %done : $$void = OpExtInst debugPrintf 1 $format __spread(values) };
}

__intrinsic(abort) void abort<each T>(NativeString format, expand each T values);

[ForceInline] void abort() { abort(""); }

void debugBreak()
{
    spirv_asm { %done : $$void = OpExtInst __import("NonSemantic.DebugBreak") 1 };
}
