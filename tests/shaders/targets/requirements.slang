module requirements;

[require(sm_5_0)] public void newer() {}
[require(hlsl)] public void forHlsl() {}
[require(glsl)] public void forGlsl() {}
[require(hlsl)] public struct Special {}

[require(nonesuch)] void unknown() {} // ERROR E36105
[require(hlsl, spirv)] void nowhere() {} // ERROR E36100

// What is public is held to what it declares; the rest only adds to it.
[require(sm_4_0)] void inner() { newer(); }
[require(sm_4_0)] public void outer() { inner(); } // ERROR E36104
[require(sm_6_0)] public void enough() { inner(); }
[require(glsl)] [require(hlsl)] public void wide() { forHlsl(); } // ERROR E36108
[require(glsl)] public void typed(Special value) {} // ERROR E36108
[require(spirv)] public void anyStage() { discard; } // ERROR E36108
[require(spirv)] public uint waves() { return WaveActiveSum(1u); } // ERROR E36104
[require(spirv, subgroup_arithmetic)] public uint declaredWaves() { return WaveActiveSum(1u); }

void mixed()
{
    forHlsl();
    forGlsl(); // ERROR E36100
}

void switched()
{
    __target_switch
    {
    case hlsl: forHlsl();
    default: forGlsl();
    }
}

[require(glsl)] [require(hlsl)] public void both() { switched(); }
[require(spirv)] public void neither() { switched(); } // ERROR E36108

[require(glsl)] public namespace Legacy
{
public void member() { forHlsl(); } // ERROR E36108
}
