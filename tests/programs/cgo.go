// cgo: uses CPU time in C code that Go calls.
package main

/*
static volatile long sink;

__attribute__((noinline)) void c_leaf(void)
{
    for (int i = 0; i < 1000000; i++)
        sink += i;
}

void c_entry(void)
{
    c_leaf();
    sink++;
}
*/
import "C"
import "time"

//go:noinline
func viaC() {
	C.c_entry()
}

func main() {
	for start := time.Now(); time.Since(start) < 300*time.Millisecond; {
		viaC()
	}
}
