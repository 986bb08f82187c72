// probed.go: 2,000 calls of one method, during which the stack has to grow several times.
package main

import "time"

type tree struct{ sum int }

//go:noinline
func (t *tree) descend(depth int) {
	var pad [32]int
	pad[depth%32] = depth
	if depth > 1 {
		t.descend(depth - 1)
	}
	t.sum += pad[t.sum%32]
}

func main() {
	for i := 0; i < 10; i++ {
		done := make(chan bool)
		go func() { new(tree).descend(200); done <- true }()
		<-done
		// The stack copies of all rounds together would not fit in a ring buffer.
		time.Sleep(50 * time.Millisecond)
	}
}
