// Kept with its SPIR-V embedded.
public int scrambled(int seed) { return seed * 31 + 7; }
