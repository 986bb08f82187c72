// grid.d: spends its time in a method.
module grid;

struct Grid
{
    ulong sum;

    void shuffle(int rounds)
    {
        foreach (i; 0 .. rounds)
            sum = sum * 3 + i;
    }
}

void main()
{
    Grid grid;
    grid.shuffle(50_000_000);
}
