// Goroutines that sleep in a function while their stacks grow and they change threads.
package main

import (
	"fmt"
	"sync"
	"time"
)

//go:noinline
func grow(depth int) int {
	var padding [256]int
	if depth > 0 {
		padding[depth%256] = grow(depth - 1)
	}
	return padding[1]
}

//go:noinline
func handle() {
	grow(100)
	time.Sleep(20 * time.Millisecond)
}

func main() {
	var group sync.WaitGroup
	for i := 0; i < 50; i++ {
		group.Add(1)
		go func() {
			defer group.Done()
			handle()
			handle()
		}()
	}
	group.Wait()
	fmt.Println("done")
}
