void labels()
{
    __target_switch
    {
    case sm_6_0: break; // ERROR E36100
    case vertex: break; // ERROR E36100
    case nonesuch: break; // ERROR E36100
    case _sm_6_0: break;
    }
    __stage_switch { case hlsl: break; } // ERROR E36100
    __requireCapability(nonesuch); // ERROR E36105
}

int text(int x) { __intrinsic_asm "f($1)"; } // ERROR E31200
