package source

import (
	"context"
	"errors"
	"io"
	"runtime"
	"sync"
)

// maxWorkers bounds memory: each worker holds one block.
const maxWorkers = 16

// A Stage is one worker's handling of blocks. Work runs beside other workers'.
// Then runs after it, alone and in the file's order, and may be nil.
type Stage struct {
	Work func(*Block) error
	Then func() error
}

// Read goes over the rows on all cores, with a stage for each worker. Only the
// given columns of a block may be asked for. The error is the earliest block's.
func (t *Table) Read(ctx context.Context, columns []int, newStage func() Stage) error {
	p, err := t.Source.Start(ctx, columns)
	if err != nil {
		return err
	}
	if closer, is := p.(io.Closer); is {
		defer closer.Close()
	}
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	q := &queue{table: t, pass: p, newStage: newStage, last: make(chan struct{})}
	close(q.last)
	var workers sync.WaitGroup
	// One worker more than cores keeps them busy while another waits its turn.
	for range min(runtime.GOMAXPROCS(0)+1, maxWorkers) {
		workers.Go(func() { q.work(ctx, fail) })
	}
	workers.Wait()
	return context.Cause(ctx)
}

// A queue hands out blocks, each with its place in a chain of turns.
type queue struct {
	table    *Table
	pass     Pass
	newStage func() Stage

	mutex sync.Mutex
	ended bool
	last  chan struct{} // closed when the latest block has had its turn
}

// A turn starts when the channel before it is closed, and ends with its own.
type turn struct{ before, own chan struct{} }

func (q *queue) work(ctx context.Context, fail func(error)) {
	var block Block
	var stage Stage
	for ctx.Err() == nil {
		turn, err := q.take(&block, &stage)
		if errors.Is(err, io.EOF) {
			return
		}
		if err == nil {
			err = q.process(&block, stage)
		}
		<-turn.before
		if err == nil && ctx.Err() == nil && stage.Then != nil {
			err = stage.Then()
		}
		if err != nil {
			fail(err)
		}
		close(turn.own)
	}
}

func (q *queue) take(b *Block, stage *Stage) (turn, error) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	if q.ended {
		return turn{}, io.EOF
	}
	err := q.pass.Next(b)
	q.ended = err != nil
	if !q.ended && stage.Work == nil {
		*stage = q.newStage()
	}
	taken := turn{before: q.last, own: make(chan struct{})}
	q.last = taken.own
	return taken, err
}

func (q *queue) process(b *Block, stage Stage) error {
	if err := q.pass.Parse(b); err != nil {
		return err
	}
	b.Skip(q.table.Options.SkipLines)
	return stage.Work(b)
}
