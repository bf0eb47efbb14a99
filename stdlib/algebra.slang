// Functions of whole vectors and matrices.

#define Real __BuiltinFloatingPointType
#define Integer __BuiltinIntegerType
#define Number __BuiltinArithmeticType
#define V vector<T, N>
#define M matrix<T, R, C>
#include "smooth.slangh"
#define EACH(i, count) [ForceUnroll] for (int i = 0; i < count; i++)

__intrinsic(any) bool __any<let N : int>(vector<bool, N> x);
__intrinsic(all) bool __all<let N : int>(vector<bool, N> x);

#define REDUCTION(name, start, operator) \
    __intrinsic(convert) bool name<T : __BuiltinType>(T x); \
    __intrinsic(name) bool name<let N : int>(vector<bool, N> x); \
    [ForceInline] bool name<T : __BuiltinType, let N : int>(V x) { return __##name(__convert<bool>(x)); } \
    [ForceInline] bool name<T : __BuiltinType, let R : int, let C : int>(M x) \
    { \
        bool result = start; \
        EACH(row, R) result = result operator name(x[row]); \
        return result; \
    }
REDUCTION(any, false, |)
REDUCTION(all, true, &)

__intrinsic(multiply) T dot<T : Number>(T x, T y);
__intrinsic(dot) T dot<T : Real, let N : int>(V x, V y);

[ForceInline] T dot<T : Integer, let N : int>(V x, V y)
{
    T sum = T(0);
    EACH(i, N) sum += x[i] * y[i];
    return sum;
}

__intrinsic(abs) T length<T : Real>(T x);
SHORTCUT(length) T length<T : Real, let N : int>(V x) { return sqrt(dot(x, x)); }
SMOOTH T normalize<T : Real>(T x) { return x / abs(x); }
SHORTCUT(normalize) V normalize<T : Real, let N : int>(V x) { return x * rsqrt(dot(x, x)); }
SMOOTH V faceforward<T : Real, let N : int>(V n, V i, V ng) { return dot(ng, i) < T(0) ? n : -n; }

SHORTCUT(cross) vector<T, 3> cross<T : Number>(vector<T, 3> left, vector<T, 3> right)
{
    return left.yzx * right.zxy - left.zxy * right.yzx;
}

SMOOTH vector<T, 4> dst<T : Real>(vector<T, 4> x, vector<T, 4> y)
{
    return vector<T, 4>(T(1), x.y * y.y, x.z, y.w);
}

SMOOTH float4 lit(float n_dot_l, float n_dot_h, float m)
{
    return float4(1, max(n_dot_l, 0), n_dot_l < 0 || n_dot_h < 0 ? 0 : pow(n_dot_h, m), 1);
}

__intrinsic(multiply) T mul<T : Number>(T x, T y);
SMOOTH V mul<T : Number, let N : int>(V x, T y) { return x * y; }
SMOOTH V mul<T : Number, let N : int>(T x, V y) { return x * y; }
SMOOTH M mul<T : Number, let R : int, let C : int>(M x, T y) { return x * y; }
SMOOTH M mul<T : Number, let R : int, let C : int>(T x, M y) { return x * y; }

__intrinsic(dot) T mul<T : Real, let N : int>(V x, V y);
__intrinsic(matrix_multiply) vector<T, C> mul<T : Real, let R : int, let C : int>(vector<T, R> left, M right);
__intrinsic(matrix_multiply) vector<T, R> mul<T : Real, let R : int, let C : int>(M left, vector<T, C> right);
__intrinsic(matrix_multiply) M mul<T : Real, let R : int, let N : int, let C : int>(matrix<T, R, N> left, matrix<T, N, C> right);
__intrinsic(transpose) matrix<T, C, R> transpose<T : Real, let R : int, let C : int>(M x);

// For bools these two are `or` and `and`.
__intrinsic(add) T __add<T>(T x, T y);
__intrinsic(multiply) T __multiply<T>(T x, T y);

[ForceInline] T mul<T : Integer, let N : int>(V x, V y) { return dot(x, y); }

[ForceInline] vector<T, C> mul<T : __BuiltinLogicalType, let R : int, let C : int>(vector<T, R> left, M right)
{
    vector<T, C> sum = T(0);
    EACH(row, R) sum = __add(sum, __multiply(vector<T, C>(left[row]), right[row]));
    return sum;
}

[ForceInline] vector<T, R> mul<T : __BuiltinLogicalType, let R : int, let C : int>(M left, vector<T, C> right)
{
    return mul(right, transpose(left));
}

[ForceInline] M mul<T : __BuiltinLogicalType, let R : int, let N : int, let C : int>(matrix<T, R, N> left, matrix<T, N, C> right)
{
    M product;
    EACH(row, R) product[row] = mul(left[row], right);
    return product;
}

[ForceInline] matrix<T, C, R> transpose<T : __BuiltinLogicalType, let R : int, let C : int>(M x)
{
    matrix<T, C, R> result;
    EACH(row, R) EACH(column, C) result[column][row] = x[row][column];
    return result;
}

// The minor of two neighbouring rows and any two columns.
#define MINOR(row, a, b) (m[row][a] * m[row + 1][b] - m[row][b] * m[row + 1][a])

[Differentiable] T determinant<T : Number, let N : int>(matrix<T, N, N> m)
{
    if (N == 1)
        return m[0][0];
    else if (N == 2)
        return MINOR(0, 0, 1);
    else if (N == 3)
        return m[0][0] * MINOR(1, 1, 2) - m[0][1] * MINOR(1, 0, 2) + m[0][2] * MINOR(1, 0, 1);
    else
        return MINOR(0, 0, 1) * MINOR(2, 2, 3) - MINOR(0, 0, 2) * MINOR(2, 1, 3) +
               MINOR(0, 0, 3) * MINOR(2, 1, 2) + MINOR(0, 1, 2) * MINOR(2, 0, 3) -
               MINOR(0, 1, 3) * MINOR(2, 0, 2) + MINOR(0, 2, 3) * MINOR(2, 0, 1);
}
