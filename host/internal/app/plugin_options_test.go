package app_test

import (
	"fmt"
	"testing"

	"github.com/neurorule/nrhost/host/internal/app"
	"github.com/neurorule/nrhost/plugins"
)

func TestShareOptions(t *testing.T) {
	name := plugins.Option{Name: "name", Type: plugins.Text}
	infos := []plugins.Info{
		{Name: "one", Options: []plugins.Option{name, {Name: "depth", Type: plugins.Integer, Default: "3"}}},
		{Name: "two", Options: []plugins.Option{name}},
	}
	for _, test := range []struct {
		given plugins.Values
		want  string
	}{
		{nil, "[map[] map[]] <nil>"},
		{plugins.Values{"name": "a", "depth": "4"}, "[map[depth:4 name:a] map[name:a]] <nil>"},
		{plugins.Values{"name": "a", "two.name": "b"}, "[map[name:a] map[name:b]] <nil>"},
		{plugins.Values{"depth": "x"}, `[] option depth of one must be a whole number, not "x"`},
		{plugins.Values{"deph": "4"}, "[] \"deph\" is not an option of one or two (did you mean \"depth\"?); `nrhost plugins` lists the options"},
	} {
		if shares, err := app.ShareOptions(test.given, infos...); fmt.Sprint(shares, err) != test.want {
			t.Errorf("%v: got %v %v, want %s", test.given, shares, err, test.want)
		}
	}
}
