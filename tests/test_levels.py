"""-O2 leaves alone what SPIRV-Tools' optimizer would get wrong."""

import pytest

CASES = {
    "narrow casts": (
        "result[i] = int(bit_cast<uint>(uint8_t4(1, 2, 3, 4)));",
        [0x04030201] * 2,
    ),
    "halves": ("result[i] = bit_cast<int>(half2(1, 2));", [0x40003C00] * 2),
    "a wave operation before a break": (
        """for (int turn = 0;; turn++) {
            if (turn >= i) { result[i] = WaveActiveSum(1); break; }
            result[i] = WaveActiveSum(5);
        }
        result[i] += 10 * WaveActiveSum(1);""",
        [21, 21],
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_o2_gives_the_same_values(shc, name):
    body, expected = CASES[name]
    source = shc.write(
        "a.slang",
        f"""RWStructuredBuffer<int> result;
        [shader("compute")] [numthreads(2, 1, 1)] void main(int i : SV_GroupIndex) {{ {body} }}""",
    )
    assert shc.results(source, "-O2", count=2) == expected
