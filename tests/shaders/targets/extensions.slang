[require(glsl)] struct Legacy {}
[require(hlsl)] extension Legacy {} // ERROR E36100
extension Legacy
{
    [require(glsl)] void fits() {}
    [require(hlsl)] static void needsNoValue() {}
    [require(hlsl)] void misfit() {} // ERROR E36100
    property int size { [require(hlsl)] get { return 1; } } // ERROR E36100
}

[require(hlsl)] interface INarrow {}
[require(hlsl)] [require(spirv)] struct Wide : INarrow {} // ERROR E36108
