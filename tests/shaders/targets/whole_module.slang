[require(hlsl)] [require(glsl)] module whole_module;

public void both() { __target_switch { case hlsl: case glsl: return; } }
public void one() { __target_switch { case hlsl: return; } } // ERROR E36108
