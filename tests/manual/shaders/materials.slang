public interface IMaterial { static float shine(float light); }
public struct Gold : IMaterial { public static float shine(float light) { return light * 2; } }
public struct Glass : IMaterial { public static float shine(float light) { return light + 1; } }

public struct Layered<A : IMaterial, B : IMaterial> : IMaterial
{
    public static float shine(float light) { return A.shine(B.shine(light)); }
}
