[shader("compute")]
[numthreads(1, 1, 1)]
void main()
{
    const int fixed = 1;
    spirv_asm { OpInvented }; // ERROR E30015
    spirv_asm { OpMemoryBarrier Everywhere None }; // ERROR E30015
    spirv_asm { result:$$int = OpSNegate %absent }; // ERROR E30015
    spirv_asm { %a:$$int = OpUndef; %a:$$int = OpUndef }; // ERROR E30200
    spirv_asm { result:$$int = OpSNegate }; // ERROR E20001
    spirv_asm { result:$$int = OpSNegate $fixed $fixed }; // ERROR E20001
    spirv_asm { %a = OpStore 1 2 }; // ERROR E20001
    spirv_asm { result:$$int = OpExtInst 7 Invented $fixed }; // ERROR E30015
    spirv_asm { result:$$int = OpUndef; OpNop }; // ERROR E20001
}
