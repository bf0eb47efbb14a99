// GLSL's name for printing.
namespace __glsl
{
[ForceInline] void debugPrintfEXT<each T>(NativeString format, expand each T values) { printf(format, expand each values); }
}
