// EXPECT int: 4 -1 107 3 21 9 5
RWStructuredBuffer<int> output;

enum Fault { Small, Large }
struct Detail<T> { T code; }
static int cleanups = 0;

int half_of(int n) throws Fault
{
    defer cleanups++;
    if (n < 0)
        throw Fault.Small;
    return n / 2;
}

func wrapped<T>(code : T) throws Detail<T> -> int
{
    throw Detail<T>(code);
}

interface ISource { int next(int n) throws Fault; }
struct Source : ISource { int next(int n) throws Fault { return try half_of(n); } }

int attempt<S : ISource>(S source, int n)
{
    do {
        if (n == 7)
            return try wrapped(n);
        return try source.next(n);
    } catch (fault : Fault) {
        return fault == Fault.Small ? -1 : -2;
    } catch (Detail<int> detail) {
        return 100 + detail.code;
    }
}

[numthreads(1, 1, 1)]
[shader("compute")]
void main()
{
    Source source;
    output[0] = attempt(source, 8);
    output[1] = attempt(source, -8);
    output[2] = attempt(source, 7);
    output[3] = attempt(source, 6);
    int sum = 0;
    $for (i in Range(1, 7)) {
        int sized[i];
        sum += sizeof(sized) / 4;
    }
    output[4] = sum;
    for (int i = 0;; i++) {
        do {
            if (i < 9)
                continue;
            throw i;
        } catch {
            output[5] = i;
            break;
        }
    }
    output[6] = cleanups + 2;
}
