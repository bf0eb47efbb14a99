static float changing = 1;
float read() { return changing; }
static const float indirect = read() * 2; // ERROR E39997
static const float fine = sin(1.0);

[require(fragment)] void shade() {}
void helper() { shade(); }
[shader("vertex")] void misplaced() { helper(); } // ERROR E36100
[shader("compute")] void discards() { discard; } // ERROR E36100
[shader("fragment")] void placed() { helper(); }
[require(hlsl, spirv)] void nowhere() {} // ERROR E36100
