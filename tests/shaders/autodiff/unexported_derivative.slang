module unexported_derivative;
import lib.slopes;

[ForwardDerivative(unchanged)] public float shown(float x) { return x; } // ERROR E31149
[ForwardDerivative(unchanged)] float hidden(float x) { return x; }
