// Package parallel spreads independent jobs over the cores. How work is cut
// into jobs never depends on the number of cores, so neither does a result.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Each calls job for every index below n, and returns when all are done.
func Each(n int, job func(i int)) {
	var next atomic.Int64
	work := func() {
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			job(i)
		}
	}
	var workers sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0)) - 1 {
		workers.Go(work)
	}
	work()
	workers.Wait()
}

// Ranges calls job for consecutive ranges of at most size indexes below n.
func Ranges(n, size int, job func(from, to int)) {
	Each((n+size-1)/size, func(i int) { job(i*size, min(n, (i+1)*size)) })
}
