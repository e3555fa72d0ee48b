package server

import (
	"fmt"
	"net"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestSlowClientsCannotHoldMoreThanTheBudget(t *testing.T) {
	const maxBody = 100_000
	s := run(t, Config{MaxBody: maxBody, MaxInFlight: 1})
	held := func(reached func(bytes int64) bool) {
		for deadline := time.Now().Add(time.Minute); !reached(s.budget.held.Load()); time.Sleep(time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatalf("%d bytes are held", s.budget.held.Load())
			}
		}
	}
	var slow []net.Conn
	for range 3 {
		conn, err := net.Dial("tcp", s.listener.Addr().String())
		check(t, err)
		slow = append(slow, conn)
		_, err = fmt.Fprintf(conn, "POST /v1/decide HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%s", maxBody, strings.Repeat(" ", 83_051))
		check(t, err)
	}
	held(func(bytes int64) bool { return bytes >= 2*maxBody })

	largeBody, largeAnswer := strings.Repeat(" ", 20_000)+poorRecord, array(slices.Repeat([]string{poorRecord}, 250)...)
	for _, body := range []string{largeBody, largeAnswer} {
		if got := s.call(http.StatusServiceUnavailable, http.MethodPost, "/v1/decide", body); got.header.Get("Retry-After") == "" {
			t.Error("no Retry-After")
		}
	}
	s.decided(poorRecord)
	s.expectSeries(map[string]float64{`decisions_total{class="declined",rule="low-income"}`: 1})

	for _, conn := range slow {
		check(t, conn.Close())
	}
	held(func(bytes int64) bool { return bytes == 0 })
	s.decided(largeBody)
	s.decided(largeAnswer)
}
