// The types that the compiler knows, and their usual names.

__magic(void) struct void {}
__magic(bool) struct bool {}
__magic(int8) struct int8_t {}
__magic(int16) struct int16_t {}
__magic(int32) struct int {}
__magic(int64) struct int64_t {}
__magic(intptr) struct intptr_t {}
__magic(uint8) struct uint8_t {}
__magic(uint16) struct uint16_t {}
__magic(uint32) struct uint {}
__magic(uint64) struct uint64_t {}
__magic(uintptr) struct uintptr_t {}
__magic(half) struct half {}
__magic(float) struct float {}
__magic(double) struct double {}
__magic(string_type) struct String {}

__magic(vector) struct vector<T = float, let N : int = 4> { typealias Element = T; }
__magic(matrix) struct matrix<T = float, let R : int = 4, let C : int = 4> {}
__magic(array) struct Array<T, let N : int = -1> {}

typealias int32_t = int;
typealias uint32_t = uint;
typealias float16_t = half;
typealias float32_t = float;
typealias float64_t = double;
typealias size_t = uintptr_t;
typealias usize_t = uintptr_t;
typealias ssize_t = intptr_t;
typealias string = String;
typealias NativeString = String;

#define SHAPES_WITH_ROWS(T, R) \
    typealias T##R = vector<T, R>; \
    typealias T##R##x1 = matrix<T, R, 1>; \
    typealias T##R##x2 = matrix<T, R, 2>; \
    typealias T##R##x3 = matrix<T, R, 3>; \
    typealias T##R##x4 = matrix<T, R, 4>;
#define SHAPES(T) SHAPES_WITH_ROWS(T, 1) SHAPES_WITH_ROWS(T, 2) SHAPES_WITH_ROWS(T, 3) SHAPES_WITH_ROWS(T, 4)

SHAPES(bool)
SHAPES(int8_t) SHAPES(int16_t) SHAPES(int) SHAPES(int32_t) SHAPES(int64_t) SHAPES(intptr_t)
SHAPES(uint8_t) SHAPES(uint16_t) SHAPES(uint) SHAPES(uint32_t) SHAPES(uint64_t) SHAPES(uintptr_t)
SHAPES(half) SHAPES(float16_t) SHAPES(float) SHAPES(float32_t) SHAPES(double) SHAPES(float64_t)

__intrinsic(static_assert) void static_assert(bool condition, String message);
