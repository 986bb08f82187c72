// modes: uses CPU time in one of the places where Go code changes stacks.
//
//	modes leaf|system|clock|collector|grow
package main

import (
	"os"
	"runtime"
	"time"
)

var sink int

//go:noinline
func leaf() {
	for i := 0; i < 1000000; i++ {
		sink += i
	}
}

func inlined() {
	leaf() // The tests know this line's number.
}

//go:noinline
func middle() {
	inlined()
	sink++
}

//go:noinline
func system() {
	callers := make([]uintptr, 16)
	for i := 0; i < 1000; i++ {
		runtime.Callers(0, callers)
	}
}

//go:noinline
func clock() {
	for i := 0; i < 10000; i++ {
		sink += time.Now().Nanosecond()
	}
}

type node struct{ next *node }

var list *node

//go:noinline
func collector() {
	for ; sink < 500000; sink++ {
		list = &node{list}
	}
	runtime.GC()
}

//go:noinline
func deep(depth int) int {
	var pad [16]int
	pad[depth&15] = depth
	if depth == 0 {
		return 0
	}
	return deep(depth-1) + pad[3]
}

//go:noinline
func grow() {
	result := make(chan int)
	go func() { result <- deep(60) }()
	<-result
}

func main() {
	work := map[string]func(){
		"leaf": middle, "system": system, "clock": clock, "collector": collector, "grow": grow,
	}[os.Args[1]]
	for start := time.Now(); time.Since(start) < 400*time.Millisecond; {
		work()
	}
}
