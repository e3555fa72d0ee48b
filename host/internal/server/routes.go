package server

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/neurorule/nrhost/ruleset/eval"
)

// A handler answers with status 200, or writes nothing and returns why not.
type handler func(http.ResponseWriter, *http.Request) *refusal

type route struct {
	path    string
	methods []string
	handle  handler
	public  bool // for probes, which have no token
	latency prometheus.Observer
}

// otherRoute stands for every unknown path in metrics and logs.
const otherRoute = "other"

func (s *Server) newRoutes() map[string]*route {
	get, post := []string{http.MethodGet, http.MethodHead}, []string{http.MethodPost}
	routes := map[string]*route{}
	for _, r := range []*route{
		{path: "/v1/decide", methods: post, handle: s.decide},
		{path: "/v1/explain", methods: post, handle: s.explain},
		{path: "/v1/rules", methods: get, handle: s.describeRules},
		{path: "/healthz", methods: get, handle: health, public: true},
		{path: "/readyz", methods: get, handle: s.readiness, public: true},
		{path: "/metrics", methods: get, handle: s.metrics.serve},
		{path: "/openapi.json", methods: get, handle: s.describeAPI},
		{path: "/", methods: slices.Concat(get, post), handle: s.page},
	} {
		r.latency = s.metrics.latency(r.path, http.StatusOK)
		routes[r.path] = r
	}
	return routes
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	start := time.Now()
	route := s.routes[r.URL.Path]
	refused := s.dispatch(route, w, r)
	path, status := otherRoute, http.StatusOK
	if route != nil {
		path = route.path
	}
	if refused != nil {
		status = refused.status
		if status == http.StatusServiceUnavailable {
			w.Header().Set("Retry-After", "1")
			w.Header().Set("Connection", "close") // or the answer would wait for the rest of the body
		}
		text, _ := json.Marshal(refused) // texts and a number always marshal
		writeJSON(w, status, text)
	}
	elapsed := time.Since(start)
	if refused == nil {
		route.latency.Observe(elapsed.Seconds())
	} else {
		s.metrics.latency(path, status).Observe(elapsed.Seconds())
	}
	if s.config.LogRequests {
		s.config.Log.Info("request", "route", path, "status", status, "seconds", elapsed.Seconds(), "from", r.RemoteAddr)
	}
}

func (s *Server) dispatch(route *route, w http.ResponseWriter, r *http.Request) *refusal {
	if route == nil || !route.public {
		if refused := s.guard.admit(w, r); refused != nil {
			return refused
		}
	}
	if route == nil {
		return refuse(http.StatusNotFound, "there is no such route; /openapi.json lists them")
	}
	if !slices.Contains(route.methods, r.Method) {
		w.Header().Set("Allow", strings.Join(route.methods, ", "))
		return refuse(http.StatusMethodNotAllowed, "%s takes %s", route.path, route.methods[0])
	}
	return s.budget.withinBudget(route.handle, w, r)
}

// A refusal is the body of an error response. It never holds a record's value.
type refusal struct {
	status int

	Error  string `json:"error"`
	Field  string `json:"field,omitempty"`
	Record *int   `json:"record,omitempty"` // its index in a batch
}

func refuse(status int, format string, args ...any) *refusal {
	return &refusal{status: status, Error: fmt.Sprintf(format, args...)}
}

func badRequest(err error) *refusal {
	refused := &refusal{status: http.StatusBadRequest, Error: err.Error()}
	if field, ok := errors.AsType[*eval.FieldError](err); ok {
		refused.Field = field.Column
	}
	return refused
}

var jsonType = []string{"application/json"}

// respond answers with JSON, unless the body has none, as an infinity has not.
func respond(w http.ResponseWriter, body any) *refusal {
	text, err := json.Marshal(body)
	if err != nil {
		return refuse(http.StatusInternalServerError, "the answer cannot be written as JSON: %v", err)
	}
	writeJSON(w, http.StatusOK, text)
	return nil
}

func writeJSON(w http.ResponseWriter, status int, text []byte) {
	w.Header()["Content-Type"] = jsonType
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(status)
	_, _ = w.Write(append(text, '\n')) // fails only when the client has gone
}

func health(w http.ResponseWriter, _ *http.Request) *refusal {
	return respond(w, map[string]string{"status": "alive"})
}

func (s *Server) readiness(w http.ResponseWriter, _ *http.Request) *refusal {
	if s.draining.Load() {
		return refuse(http.StatusServiceUnavailable, "the service is shutting down")
	}
	return respond(w, map[string]any{
		"status": "ready", "version": s.live.model().engine.Version(), "stale": s.live.failure() != "",
	})
}
