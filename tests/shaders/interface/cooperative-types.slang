void vectors(CoopVec<float, 4> v) {} // ERROR E30015
