// EXPECT int: 1 2 3 2 4 5 6 7 8 9 10
RWStructuredBuffer<int> result;

int pick(int) { return 1; }
int pick(float) { return 2; }
int pick(uint3) { return 3; }
int pick<T : IComparable>(T[2] pair) { return 4; }

interface IAnimal {}
interface IBird : IAnimal {}
struct Fish : IAnimal {}
struct Wren : IBird {}
int kind<T : IAnimal>(T) { return 5; }
int kind<T : IBird>(T) { return 6; }
int kind(Fish, int extra) { return 7; }

struct Base { int value; }
struct Derived : Base { int more; }
int valueOf(Base base, int scale = 2) { return base.value * scale; }

struct Money
{
    int cents;
    int operator()(int count) { return cents * count; }
}
Money operator+(Money left, Money right) { return {left.cents + right.cents}; }

[shader("compute")] [numthreads(1, 1, 1)]
void main()
{
    result[0] = pick(int16_t(1));
    result[1] = pick(1.0h);
    result[2] = pick(uint3(1));
    result[3] = pick(0.5);
    int pair[2] = {1, 2};
    result[4] = pick(pair);
    result[5] = kind(Fish());
    result[6] = kind(Wren());
    result[7] = kind(Fish(), 0);
    Derived derived = {4, 0};
    result[8] = valueOf(derived);
    Money price = {3};
    result[9] = price(3);
    result[10] = (price + Money(7)).cents;
}
