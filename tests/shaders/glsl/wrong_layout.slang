#version 460
layout(triangle_strip) in; // ERROR E31201
layout(max_vertices) out; // ERROR E31201
layout(rgba9) uniform image2D picture; // ERROR E31201
